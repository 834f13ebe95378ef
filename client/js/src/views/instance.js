import { checkOptions, CurvecastError, invalid } from '../error.js';
import { asBytes } from '../messages/wire.js';
import { destroyWith } from '../wasm/lifetime.js';
import {
  c, f64, IN, OUT, result, withTexts, writeBytes, writeNumbers,
} from '../wasm/runtime.js';

/** @typedef {string | Instance} Target An asset's name, or an instance. */

/**
 * @typedef {object} InstanceOptions It is scaled, then turned, then moved.
 * @property {number} [delayMs] How long after the view's instant it sets off. May be negative.
 * @property {number} [rate] How fast it plays, over 0 and up to 1e6.
 * @property {number} [scale]
 * @property {number | ArrayLike<number>} [rotation] In 2D an angle in radians, and in 3D a
 *   quaternion (x, y, z, w).
 * @property {ArrayLike<number>} [translation]
 */

/** @type {(instance: Instance) => import('./viewpoint.js').Hold} For views only. */
export let holdOf;

/** One playing of a mover, track or frame track. Give it to a view in place of a name. */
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

/**
 * @param {number} view
 * @param {string} name
 * @param {InstanceOptions} options
 */
export function startInstance(view, name, options) {
  checkOptions(options, ['delayMs', 'rate', 'scale', 'rotation', 'translation']);
  const { delayMs = 0, rate, scale, rotation = [], translation = [] } = options;
  // The runtime would read 0 as 1.
  if (rate === 0) throw invalid('rate', 'over 0', rate);
  if (scale === 0) throw invalid('scale', 'over 0', scale);
  return withTexts((copy) => {
    const text = copy(name ?? null, 'name');
    const at = IN >>> 3;
    f64.fill(0, at, at + 11).set([delayMs, rate ?? 0, scale ?? 0], at);
    writeNumbers(at + 3, typeof rotation === 'number' ? [rotation] : rotation, 0, 4, 'rotation');
    writeNumbers(at + 7, translation, 0, 4, 'translation');
    return new Instance(result(c.curvecast_start_instance(view, text, IN, OUT)));
  });
}
