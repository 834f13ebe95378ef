// Binds three.js's objects, cameras and curves to assets. It imports only three.js's types.

import { checkOptions, CurvecastError } from '../error.js';
import { Motion } from '../views/motion.js';
import { Pose } from '../views/pose.js';
import { Shot } from '../views/shot.js';

/** @import {Curve, Object3D, PerspectiveCamera, Vector3} from 'three' */
/** @import {Target, View} from '../api.js' */

/**
 * @typedef {object} ObjectOptions
 * @property {Target} [position] A mover or track. One in 2D moves in the plane z = 0.
 * @property {boolean} [rotate] Turns it with `position`, which must be a mover. In 3D it faces
 *   along the path as after `lookAt`: an object with its +Z, and a camera with its -Z.
 * @property {Target} [rotation] A track of quaternions.
 * @property {Target} [scale] A 1D or 3D track.
 */

/** Sets an object's transform from assets. */
export class ObjectBinding {
  /** With `rotate`, all about the mover at the last update. */
  motion = new Motion();
  /** @type {number[]} */
  #rotation = [];
  /** @type {number[]} */
  #scale = [];

  /**
   * @param {Object3D} object
   * @param {ObjectOptions} options
   */
  constructor(object, options) {
    checkOptions(options, ['position', 'rotate', 'rotation', 'scale']);
    this.object = object;
    /** You may change these. */
    this.options = { ...options };
  }

  /** @param {View} view */
  update(view) {
    const { object, motion } = this;
    const { position, rotate, rotation, scale } = this.options;
    if (position) {
      if (rotate) view.move(position, motion);
      else view.value(position, motion.position);
      setVector(object.position, motion.position);
      if (rotate) this.#turn();
    }
    if (rotation) {
      const q = view.value(rotation, this.#rotation);
      if (q.length !== 4) {
        throw new CurvecastError('INVALID_ARGUMENT', 'rotation: must be a track of quaternions');
      }
      object.quaternion.set(q[0], q[1], q[2], q[3]);
    }
    if (scale) {
      const factors = view.value(scale, this.#scale);
      if (factors.length === 1) object.scale.set(factors[0], factors[0], factors[0]);
      else object.scale.set(factors[0], factors[1], factors.length > 2 ? factors[2] : 1);
    }
  }

  #turn() {
    const { object, motion: { orientation: q, heading } } = this;
    if (q.length === 0) object.rotation.set(0, 0, heading);
    else if ('isCamera' in object) turnCamera(object, q);
    else object.quaternion.set(q[0], q[1], q[2], q[3]);
  }
}

/** Sets a camera's position, rotation and field of view from a dolly. */
export class DollyBinding {
  /** All about the dolly at the last update. */
  shot = new Shot();
  #point = [0, 0, 0];

  /**
   * @param {PerspectiveCamera} camera
   * @param {Target} dolly
   * @param {object} [options]
   * @param {Vector3} [options.lookAt] A point to look at in place of the dolly's own subject. It is
   *   read on each update, so it may be an object's `position`.
   */
  constructor(camera, dolly, options = {}) {
    checkOptions(options, ['lookAt']);
    this.camera = camera;
    /** You may change this and `lookAt`, as to cut to another camera. */
    this.dolly = dolly;
    this.lookAt = options.lookAt;
  }

  /** @param {View} view */
  update(view) {
    const { camera } = this;
    const shot = view.shot(this.dolly, this.lookAt?.toArray(this.#point), this.shot);
    setVector(camera.position, shot.position);
    turnCamera(camera, shot.orientation);
    setFov(camera, shot);
  }
}

/** Moves the objects of a scene, and a camera, as a sequence moves its nodes of the same names. */
export class SequenceBinding {
  /** All about the sequence at the last update, with places relative to parents. */
  pose = new Pose();
  /** @type {readonly (Object3D | undefined)[]} The object that was found for each node. */
  objects = [];
  #inWorld = new Pose({ world: true });
  /** @type {Pose['nodes'] | undefined} Those that `objects` were found for. */
  #nodes;
  /** @type {boolean[]} For each node, whether its object lacks the node's parents. */
  #isLoose = [];

  /**
   * @param {Object3D} root It holds the objects, and is itself the node with no name.
   * @param {Target} sequence
   * @param {object} [options]
   * @param {PerspectiveCamera} [options.camera] It takes the place and the field of view of
   *   whichever camera is live. If `root` is moved, make this its child.
   */
  constructor(root, sequence, options = {}) {
    checkOptions(options, ['camera']);
    this.root = root;
    /** You may change this and `camera`. */
    this.sequence = sequence;
    this.camera = options.camera;
  }

  /** Has the next update look for the objects again. Call it after adding or moving some. */
  rebind() {
    this.#nodes = undefined;
  }

  /** @param {View} view */
  update(view) {
    const pose = view.pose(this.sequence, this.pose);
    if (pose.nodes !== this.#nodes) this.#findObjects();
    const camera = pose.camera >= 0 ? this.camera : undefined;
    if (camera || this.#isLoose.includes(true)) view.pose(this.sequence, this.#inWorld);
    for (let row = 0; row < this.objects.length; ++row) {
      const object = this.objects[row];
      if (!object) continue;
      const from = this.#isLoose[row] ? this.#inWorld : pose;
      placeAtNode(object, from, row);
      object.scale.fromArray(from.scale, 3 * row);
    }
    if (pose.camera < 0) return;
    const live = /** @type {PerspectiveCamera | undefined} */ (this.objects[pose.camera]);
    if (live?.isPerspectiveCamera) setFov(live, pose);
    if (!camera) return;
    if (camera !== live) placeAtNode(camera, this.#inWorld, pose.camera);
    setFov(camera, pose);
  }

  #findObjects() {
    const { root, pose: { nodes } } = this;
    const named = new Map([['', root]]);
    // GLTFLoader takes spaces and dots out of a name, and keeps the file's own in `userData`.
    root.traverse((object) => {
      for (const name of [object.userData.name, object.name]) {
        if (!named.has(name)) named.set(name, object);
      }
    });
    const objects = this.objects = nodes.map(({ name }) => named.get(name));
    this.#isLoose = nodes.map(({ parent }, row) =>
      parent >= 0 && objects[row]?.parent === root && objects[parent] !== root);
    this.#nodes = nodes;
  }
}

/**
 * @param {Object3D} object
 * @param {Pose} pose
 * @param {number} row
 */
function placeAtNode(object, { translation, rotation: q }, row) {
  object.position.fromArray(translation, 3 * row);
  object.quaternion.set(q[4 * row], q[4 * row + 1], q[4 * row + 2], q[4 * row + 3]);
}

/**
 * @param {PerspectiveCamera} camera
 * @param {{fov: number}} shown In radians.
 */
function setFov(camera, { fov }) {
  const degrees = fov * 180 / Math.PI;
  if (camera.fov === degrees) return;
  camera.fov = degrees;
  camera.updateProjectionMatrix();
}

/**
 * A camera looks along its -Z, so it takes half a turn about its own Y first.
 * @param {Object3D} camera
 * @param {number[]} q
 */
function turnCamera(camera, q) {
  camera.quaternion.set(-q[2], q[3], q[0], -q[1]);
}

/**
 * @param {Vector3} vector
 * @param {ArrayLike<number>} numbers
 */
function setVector(vector, numbers) {
  const { length } = numbers;
  vector.set(numbers[0], length > 1 ? numbers[1] : 0, length > 2 ? numbers[2] : 0);
  return vector;
}

/**
 * A spline or a route as a THREE.Curve, for TubeGeometry and the like. Its parameter is the
 * fraction of its length, so `getPoint` and `getPointAt` are the same.
 * @param {{Curve: Function, Vector3: new () => Vector3}} three The three.js module.
 * @param {View} view Which is kept.
 * @param {string} spline
 * @returns {Curve<Vector3> & {update(view: View): void}} `update` shows another view's spline.
 */
export function splineCurve({ Curve, Vector3 }, view, spline) {
  let shown = view;
  let length = 0;
  const place = new Float64Array(1);
  /** @type {number[]} */
  const point = [];
  const columns = { direction: new Float64Array(4) };

  /** @param {View} next */
  function update(next) {
    const { kind, to } = next.describe(spline);
    if (kind !== 'spline' && kind !== 'route') {
      throw new CurvecastError('INVALID_ARGUMENT', `"${spline}" is a ${kind}, not a spline`);
    }
    shown = next.keep();
    length = to;
  }
  /** @param {number} fraction */
  const getPoint = (fraction, out = new Vector3()) =>
    setVector(out, shown.valueAt(spline, fraction * length, point));
  /** @param {number} fraction */
  function getTangent(fraction, out = new Vector3()) {
    place[0] = fraction * length;
    columns.direction.fill(0);
    return setVector(out, shown.sampleAt(spline, place, columns).direction);
  }

  update(view);
  return Object.assign(Reflect.construct(Curve, []), {
    update,
    getPoint,
    getPointAt: getPoint,
    getTangent,
    getTangentAt: getTangent,
    getLength: () => length,
    getLengths: (divisions = 200) =>
      Array.from({ length: divisions + 1 }, (_, i) => length * i / divisions),
    /** @type {(fraction: number, distance?: number) => number} */
    getUtoTmapping: (fraction, distance) => distance ? distance / length : fraction,
  });
}
