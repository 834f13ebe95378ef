// Binds three.js's objects, cameras and curves to assets. It imports only three.js's types.

import { checkOptions, CurvecastError } from '../error.js';
import { Motion } from '../views/motion.js';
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
    const degrees = shot.fov * 180 / Math.PI;
    if (camera.fov === degrees) return;
    camera.fov = degrees;
    camera.updateProjectionMatrix();
  }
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
