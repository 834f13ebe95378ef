import { checkOptions, CurvecastError, invalid } from '../error.js';
import { encode } from '../messages/binary.js';
import { asBytes } from '../messages/wire.js';
import { destroyWith } from '../wasm/lifetime.js';
import {
  c, check, f64, IN, OUT, result, u32, withTexts, writeBytes, writeNumbers,
} from '../wasm/runtime.js';

/** @typedef {string | Instance} Target An asset's name, or an instance. */

/**
 * @typedef {object} InstanceOptions It is scaled, then turned, then moved.
 * @property {number} [delayMs] How long after the view's instant it sets off. May be negative.
 * @property {number} [rate] How fast it plays, from -1e6 to 1e6. 0 waits to be steered. Negative
 *   plays backwards, from the end unless one of the next three is given.
 * @property {number} [startDistance] Where a mover starts, along its spline.
 * @property {string} [startMarker] The same, as a marker's name.
 * @property {number} [fromMs] Where it starts, as a time on the asset's own axis.
 * @property {number} [scale]
 * @property {number | ArrayLike<number>} [rotation] In 2D an angle in radians, and in 3D or
 *   for a sequence a quaternion (x, y, z, w).
 * @property {ArrayLike<number>} [translation]
 */

/**
 * @typedef {object} Steering A new rate, a switch, or both.
 * @property {number} [rate] From -1e6 to 1e6. 0 pauses. Negative plays backwards.
 * @property {number} [rampMs] How long it takes to get to `rate` evenly.
 * @property {import('../generated/messages.js').RouteInit} [route] A mover switches to it at the
 *   next junction with it, if one is left. `findRoute` gives one.
 * @property {string} [spline] The same for the spline or route of this name.
 * @property {number} [timeMs] What the instance's clock reads when it takes effect. The default is
 *   the view's instant.
 * @property {number} [keepMs] Changes older than this are folded into a few, and the instance then
 *   knows nothing of the time before that. The default is 2,000.
 */

/** @type {(instance: Instance) => import('./viewpoint.js').Hold} For views only. */
export let holdOf;

/** One playing of anything timed. Give it to a view in place of a name. */
export class Instance {
  #hold;
  #free;

  static {
    holdOf = (instance) => instance.#hold;
  }

  /**
   * The reverse of `view.save`. It takes any curvecast.v1.Instance message.
   * @param {ArrayBuffer | ArrayBufferView} saved
   */
  static load(saved) {
    if (!c) {
      throw new CurvecastError('FAILED_PRECONDITION', 'open a replica, or await loadRuntime()');
    }
    const bytes = asBytes(saved);
    return new Instance(result(c.curvecast_load_instance(writeBytes(bytes), bytes.length, OUT)));
  }

  /**
   * Use `view.start` or `Instance.load`.
   * @param {number} id
   */
  constructor(id) {
    this.#hold = { id, dimensions: 0 };
    this.#free = destroyWith(this, id);
  }

  get closed() {
    return this.#hold.id === 0;
  }

  /** Frees it now, instead of when it is collected. */
  close() {
    this.#hold.id = 0;
    this.#free();
  }
}

/** In the order of the CURVECAST_FROM_ values, from 1. */
const STARTS = /** @type {const} */ (['startDistance', 'startMarker', 'fromMs']);

/**
 * @param {number} view
 * @param {string} name
 * @param {InstanceOptions} options
 */
export function startInstance(view, name, options) {
  checkOptions(options, ['delayMs', 'rate', 'scale', 'rotation', 'translation', ...STARTS]);
  const { delayMs = 0, rate, scale, rotation = [], translation = [] } = options;
  // The runtime would read 0 as 1.
  if (scale === 0) throw invalid('scale', 'over 0', scale);
  const [start, rival] = STARTS.filter((key) => options[key] !== undefined);
  if (rival) throw new CurvecastError('INVALID_ARGUMENT', `${rival}: cannot go with ${start}`);
  checkNumbers(options, ['startDistance', 'fromMs']);
  return withTexts((copy) => {
    const text = copy(name ?? null, 'name');
    const marker = copy(options.startMarker, 'startMarker');
    const at = IN >>> 3;
    f64.fill(0, at, at + 11).set([delayMs, rate ?? 0, scale ?? 0], at);
    writeNumbers(at + 3, typeof rotation === 'number' ? [rotation] : rotation, 0, 4, 'rotation');
    writeNumbers(at + 7, translation, 0, 4, 'translation');
    f64[at + 11] = options.startDistance ?? options.fromMs ?? 0;
    u32.set([STARTS.indexOf(start) + 1, rate === 0 ? 1 : 0, marker], (IN + 96) >>> 2);
    return new Instance(result(c.curvecast_start_instance(view, text, IN, OUT)));
  });
}

/**
 * @param {number} view
 * @param {number} instance
 * @param {Steering} steering
 */
export function steerInstance(view, instance, steering) {
  checkOptions(steering, ['rate', 'rampMs', 'route', 'spline', 'timeMs', 'keepMs']);
  checkNumbers(steering, ['rate', 'rampMs', 'timeMs', 'keepMs']);
  const { rate, rampMs = 0, timeMs, keepMs } = steering;
  const route = steering.route === undefined ? undefined : encode('Route', steering.route);
  const given = (rate === undefined ? 0 : 1) | (timeMs === undefined ? 0 : 2) |
    (keepMs === undefined ? 0 : 4);
  withTexts((copy) => {
    const spline = copy(steering.spline, 'spline');
    const legs = route ? writeBytes(route) : 0;
    f64.set([rate ?? 0, rampMs, timeMs ?? 0, keepMs ?? 0], IN >>> 3);
    u32.set([given, route?.length ?? 0, legs, spline], (IN + 32) >>> 2);
    check(c.curvecast_steer_instance(view, instance, IN));
  });
}

/**
 * A typed array would take null for 0.
 * @param {Record<string, any>} options
 * @param {string[]} keys
 */
function checkNumbers(options, keys) {
  for (const key of keys) {
    const value = options[key];
    if (value !== undefined && typeof value !== 'number') throw invalid(key, 'a number', value);
  }
}
