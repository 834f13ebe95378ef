// A track's curve, baked for the part that is in view.

import { endsOf, excerpt, keysBetween, valueRange } from './keys.js';
import { clamp } from './scale.js';
import { trace } from './samples-path.js';

/** @typedef {import('../../messages.js').Track} Track */
/** @typedef {import('./plot.js').Plot} Plot */
/** @typedef {import('./samples-path.js').Vertex} Vertex */
/** @typedef {{track: Track, from: number, to: number, perMs: number, perValue: number}} Order */

// With more keys than this in a bake, there is about one to a pixel or more.
const MOST_KEYS = 2000;
// About how many samples one bake may take, however far the values are magnified.
const MOST_SAMPLES = 40_000;

export class Curve {
  /** @type {Vertex[]} */
  #vertices = [];
  /** @type {Order | undefined} What the vertices were asked for with. */
  #order;
  #busy = false;
  #failed = false;
  #context;
  #plot;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {Plot} plot
   */
  constructor(context, plot) {
    this.#context = context;
    this.#plot = plot;
  }

  /**
   * A path for each series, from the last bake. If that no longer suits, it asks for another.
   * @param {Track | undefined} track A changed track must be a new object.
   * @param {string} className
   * @param {Set<number>} hidden The series to leave out.
   */
  paths(track, className, hidden) {
    if (!track) {
      this.#vertices = [];
      this.#order = undefined;
      return [];
    }
    if (!this.#busy && !this.#suits(track)) this.#renew(track);
    return [...(this.#vertices[0]?.value.keys() ?? [])]
      .filter((series) => !hidden.has(series))
      .map((series) => trace(this.#plot, this.#vertices, series, className));
  }

  /** Lets a bake that failed be asked for again. */
  retry() {
    if (this.#failed) this.#order = undefined;
    this.#failed = false;
  }

  /** @param {Track} track */
  #suits(track) {
    const { time, value } = this.#plot;
    const order = this.#order;
    if (order?.track !== track || order.from > time.from || order.to < time.to) return false;
    return order.perMs < 1.5 * time.perPixel && order.perValue < 2 * value.perPixel;
  }

  /** @param {Track} track */
  async #renew(track) {
    const { time, value } = this.#plot;
    const margin = (time.to - time.from) / 2;
    const range = { from: time.from - margin, to: time.to + margin };
    this.#order = { track, ...range, perMs: time.perPixel, perValue: value.perPixel };
    this.#busy = true;
    try {
      this.#vertices = await this.#bake(this.#order);
    } catch (error) {
      this.#failed = true;
      this.#context.report(error);
    }
    this.#busy = false;
    this.#plot.stale = true;
  }

  /**
   * @param {Order} order
   * @returns {Promise<Vertex[]>}
   */
  async #bake({ track, from, to, perValue }) {
    const { name, catalog } = this.#context;
    const ends = endsOf(track);
    // Only a track that holds its ends is drawn beyond them.
    if (track.wrap !== 'CLAMP' && ends[0] < ends[1]) {
      [from, to] = [clamp(from, ...ends), clamp(to, ...ends)];
    }
    const [first, end] = keysBetween(track, from, to);
    const keys = track.keys.slice(Math.max(0, first - 1), end + 1);
    const stored = catalog.get(name)?.spec.track === track;
    if (keys.length <= MOST_KEYS) {
      const target = stored ? { name } : { asset: { track: excerpt(track, from, to) } };
      const tolerance = Math.max(perValue / 5, finestTolerance({ ...track, keys }));
      return this.#samples({ target, from, to, tolerance });
    }
    // The keys themselves show every spike, and even samples fill any wide gaps between them.
    const even = stored ? await this.#samples({ target: { name }, from, to, count: 4000 }) : [];
    if (stored && track.rotation) return even; // Its keys are not normalised, so not on the curve.
    const atKeys = keys.map((key) => ({ timeMs: key.time_ms, value: key.value }));
    return atKeys.concat(even).sort((a, b) => a.timeMs - b.timeMs);
  }

  /**
   * @param {object} job
   * @returns {Promise<Vertex[]>}
   */
  async #samples(job) {
    const jobs = [{ ...job, wrap: 'CLAMP', columns: ['TIME_MS', 'VALUE'] }];
    const pieces = await this.#context.api.collect('Bake', { jobs }, this.#plot.signal);
    return pieces.flatMap(({ samples: { time_ms, value, dimensions } }) =>
      time_ms.map((/** @type {number} */ timeMs, /** @type {number} */ i) => ({
        timeMs,
        value: value.slice(i * dimensions, (i + 1) * dimensions),
      })),
    );
  }
}

/**
 * A bend takes about the square root of its height over the tolerance in samples, and the server
 * refuses a tolerance that rounding would swamp.
 * @param {Track} track With only the keys that are baked.
 */
function finestTolerance(track) {
  const [least, most] = track.rotation ? [-1, 1] : valueRange(track, new Set());
  const forCount = (most - least) * (track.keys.length / MOST_SAMPLES) ** 2;
  return Math.max(forCount, 1e-10 * Math.max(-least, most));
}
