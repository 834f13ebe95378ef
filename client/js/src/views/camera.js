import { invalid } from '../error.js';
import {
  c, check, f64, IN, OUT, readNumbers, refresh, room, SHORT_BUFFER, u32, writeNumbers,
} from '../wasm/runtime.js';

const MODES = /** @type {const} */ (['FREE', 'X_LOCKED', 'Y_LOCKED', 'PLATFORM_LOCKED']);
const NO_SIZE = [0, 0];
const SUBJECT_BYTES = 48;
const SWITCH_BYTES = 16;

/** @typedef {typeof MODES[number]} CameraMode */

/**
 * @typedef {object} CameraSubject What a camera follows.
 * @property {ArrayLike<number>} position Its centre.
 * @property {ArrayLike<number>} [size] Its width and height. The default is a point.
 * @property {boolean} [airborne]
 * @property {number} [timeMs] By any clock. The default is the view's server time.
 */

/** All that a camera remembers between steps. It is plain data, and needs no closing. */
export class Camera {
  /** The view's corner of least x and y: subtract it to draw. */
  corner = [0, 0];
  /** Where to draw the subject's centre, from `corner`. */
  subjectOnScreen = [0, 0];
  /** The centre of the box. */
  box = [0, 0];
  /** `corner` before snapping. */
  smoothCorner = [0, 0];
  lastDirection = [0, 0];
  /** The view's size, as a multiple of the rig's `viewSize`. It is 1 unless the rig has framing. */
  scale = 1;
  /** The subject at the last step, or the box around the group. */
  subject = { timeMs: NaN, position: [0, 0], size: [0, 0], airborne: false };
  /** @type {CameraMode} You may set this between steps. */
  mode = 'FREE';
  started = false;
  /** @type {{timeMs: number, trigger: number, mode: CameraMode}[]} What the last step crossed. */
  switches = [];

  /** Makes the next step put it at rest on its subject, as on a respawn. */
  cut() {
    this.started = false;
  }
}

/**
 * @param {number} at In `f64`.
 * @param {CameraSubject} subject
 * @param {number} timeMs
 */
function writeSubject(at, subject, timeMs) {
  f64[at] = subject.timeMs ?? timeMs;
  writeNumbers(at + 1, subject.position, 2, 2, 'subject.position');
  writeNumbers(at + 3, subject.size ?? NO_SIZE, 2, 2, 'subject.size');
  u32[2 * at + 10] = subject.airborne ? 1 : 0;
}

/** @param {Camera} camera */
function writeCamera(camera) {
  const at = OUT >>> 3;
  const mode = MODES.indexOf(camera.mode);
  if (mode < 0) throw invalid('camera.mode', `one of ${MODES.join(', ')}`, camera.mode);
  writeNumbers(at, camera.corner, 2, 2, 'camera.corner');
  writeNumbers(at + 2, camera.subjectOnScreen, 2, 2, 'camera.subjectOnScreen');
  writeNumbers(at + 4, camera.box, 2, 2, 'camera.box');
  writeNumbers(at + 6, camera.smoothCorner, 2, 2, 'camera.smoothCorner');
  writeNumbers(at + 8, camera.lastDirection, 2, 2, 'camera.lastDirection');
  writeSubject(at + 10, camera.subject, 0);
  u32[2 * at + 32] = mode;
  u32[2 * at + 33] = camera.started ? 1 : 0;
  f64[at + 17] = camera.scale ?? 1;
}

/** @param {Camera} camera */
function readCamera(camera) {
  const at = OUT >>> 3;
  readNumbers(at, 2, camera.corner);
  readNumbers(at + 2, 2, camera.subjectOnScreen);
  readNumbers(at + 4, 2, camera.box);
  readNumbers(at + 6, 2, camera.smoothCorner);
  readNumbers(at + 8, 2, camera.lastDirection);
  camera.subject.timeMs = f64[at + 10];
  readNumbers(at + 11, 2, camera.subject.position);
  readNumbers(at + 13, 2, camera.subject.size);
  camera.subject.airborne = u32[2 * at + 30] !== 0;
  camera.mode = MODES[u32[2 * at + 32]];
  camera.started = true;
  camera.scale = f64[at + 17];
}

/**
 * @param {number} view
 * @param {number} rig
 * @param {CameraSubject | CameraSubject[]} subject
 * @param {number} serverMs
 * @param {Camera} camera
 */
export function stepCamera(view, rig, subject, serverMs, camera) {
  const countAt = IN;
  const members = Array.isArray(subject) ? subject.length : 1;
  let status = SHORT_BUFFER;
  let count = 16;
  let switches = 0;
  while (status === SHORT_BUFFER) {
    const subjects = room(members * SUBJECT_BYTES + count * SWITCH_BYTES);
    switches = subjects + members * SUBJECT_BYTES;
    for (let i = 0; i < members; ++i) {
      const member = Array.isArray(subject) ? subject[i] : subject;
      writeSubject((subjects + i * SUBJECT_BYTES) >>> 3, member, serverMs);
    }
    writeCamera(camera);
    status = c.curvecast_step_camera_on_group(
      view, rig, subjects, members, OUT, switches, count, countAt);
    refresh();
    count = u32[countAt >>> 2];
  }
  check(status);
  readCamera(camera);
  if (camera.switches.length > 0) camera.switches.length = 0;
  for (let at = switches; at < switches + count * SWITCH_BYTES; at += SWITCH_BYTES) {
    camera.switches.push(
      { timeMs: f64[at >>> 3], trigger: u32[(at + 8) >>> 2], mode: MODES[u32[(at + 12) >>> 2]] });
  }
  return camera;
}
