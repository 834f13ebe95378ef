// The present on an asset's clock, and the asset's value then as the server samples it.

import { clockOf, waitsToPlay } from '../../assets.js';
import { set, svg } from '../../dom.js';
import { timeText } from './axes.js';
import { RULER_BOTTOM, RULER_TOP } from './plot.js';
import { clamp } from './scale.js';

/** @typedef {{timeMs: number, value: number[], done: boolean}} Reading */

/**
 * The times that an asset covers, and how it plays outside them.
 * @typedef {object} Span
 * @property {number} startMs
 * @property {number} endMs
 * @property {import('../../messages.js').Wrap} wrap
 * @property {[number, number]} [unrepeatedMs] How much of the start and of the end a ping-pong
 *   leaves out on its way back.
 */

// While the clock runs, each request samples the near future, so every frame finds a value ready.
const AHEAD = { count: 120, stepMs: 4 };
const PLAYING_POLL_MS = 150;
const SCRUBBING_POLL_MS = 50;

/**
 * The place within the span that is played at a time.
 * @param {Span} span
 * @param {number} timeMs
 */
export function fold({ startMs, endMs, wrap, unrepeatedMs: [head, tail] = [0, 0] }, timeMs) {
  const duration = endMs - startMs;
  if (wrap === 'CLAMP' || duration === 0) return clamp(timeMs, startMs, endMs);
  const period = duration + (wrap === 'LOOP' ? 0 : Math.max(0, duration - head - tail));
  const rest = (timeMs - startMs) % period;
  const played = rest < 0 ? rest + period : rest;
  return played < duration ? startMs + played : endMs - tail - (played - duration);
}

export class Playhead {
  /** @type {Reading[]} */
  #readings = [];
  /** @type {number | undefined} The time of the last request, until the asset changes. */
  #askedMs;
  #askedAt = -Infinity;
  #busy = false;
  #label = svg('text', { y: RULER_TOP + 17, 'text-anchor': 'middle' });
  #tab = svg('rect', { y: RULER_TOP + 4, height: RULER_BOTTOM - RULER_TOP - 8, rx: 4 });
  #line = svg('line', { y1: RULER_BOTTOM - 4 });
  #element = svg('g', { class: 'playhead' }, this.#line, this.#tab, this.#label);
  #context;
  #plot;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {import('./plot.js').Plot} plot
   */
  constructor(context, plot) {
    this.#context = context;
    this.#plot = plot;
    plot.overlay.append(this.#element);
  }

  /** Call it when the asset may have changed. */
  refresh() {
    this.#askedMs = undefined;
  }

  /**
   * Leaves the shared clock for a time within the span.
   * @param {Span} span
   * @param {number} timeMs
   */
  scrub({ startMs, endMs, wrap, unrepeatedMs }, timeMs) {
    const { time } = this.#plot;
    const jumpsAtEnd = wrap === 'LOOP' || (wrap === 'PING_PONG' && unrepeatedMs);
    const lastMs = jumpsAtEnd ? Math.max(startMs, time.tidy(endMs - time.perPixel)) : endMs;
    this.#context.time.scrubTo(clamp(timeMs, startMs, lastMs));
  }

  /**
   * Moves to the present. Call it on each frame.
   * @param {Span} span
   * @returns {Reading | undefined} The sample nearest to the present, with its time folded.
   */
  advance(span) {
    const { catalog, name, time } = this.#context;
    const spec = catalog.get(name)?.spec;
    const clock = spec && clockOf(catalog, spec);
    const rests = spec && waitsToPlay(catalog, spec) && !time.scrubbing();
    const [nowMs, rate] = rests ? [0, 0] : [time.readingMs(clock), time.rate(clock)];
    const waited = performance.now() - this.#askedAt;
    const due = waited >= (rate === 0 ? SCRUBBING_POLL_MS : PLAYING_POLL_MS);
    if (due && !this.#busy && nowMs !== this.#askedMs) this.#sample(nowMs, rate);

    const gap = (/** @type {Reading} */ { timeMs }) => Math.abs(timeMs - nowMs);
    let [reading] = this.#readings;
    for (const other of this.#readings) if (gap(other) < gap(reading)) reading = other;
    const fresh = reading && gap(reading) <= AHEAD.stepMs * Math.abs(rate);
    this.#draw(fold(span, fresh ? reading.timeMs : nowMs), rate !== 0);
    return reading && { ...reading, timeMs: fold(span, reading.timeMs) };
  }

  /**
   * @param {number} timeMs
   * @param {boolean} playing
   */
  #draw(timeMs, playing) {
    const { time, value } = this.#plot;
    const x = time.pixel(timeMs);
    const whole = Math.round(timeMs);
    const running = Math.abs(whole) < 10_000 ? `${whole} ms` : `${(whole / 1000).toFixed(2)} s`;
    const text = playing ? running : timeText(time.tidy(timeMs));
    if (this.#label.textContent !== text) this.#label.textContent = text;
    const width = Math.max(60, text.length * 7 + 10);
    set(this.#tab, { x: -width / 2, width });
    set(this.#line, { y2: value.fromPx });
    const visibility = x >= time.fromPx && x <= time.toPx ? undefined : 'hidden';
    set(this.#element, { transform: `translate(${x} 0)`, visibility });
  }

  /**
   * @param {number} nowMs
   * @param {number} rate
   */
  async #sample(nowMs, rate) {
    const { api, name, catalog, report } = this.#context;
    const length = rate === 0 ? 1 : AHEAD.count;
    const at = Array.from({ length }, (_, i) => nowMs + i * AHEAD.stepMs * rate);
    const columns = catalog.get(name)?.spec.frame_track ? ['VALUE', 'DONE'] : ['VALUE'];
    this.#askedMs = nowMs;
    this.#askedAt = performance.now();
    this.#busy = true;
    try {
      const queries = [{ target: { name }, at, columns }];
      const [{ samples }] = (await api.call('Sample', { queries }, this.#plot.signal)).results;
      // With no samples, the asset has just been deleted, which the page is about to hear.
      const size = samples?.dimensions;
      this.#readings = (samples ? at : []).map((timeMs, i) => ({
        timeMs,
        value: samples.value.slice(i * size, (i + 1) * size),
        done: samples.done[i] ?? false,
      }));
    } catch (error) {
      // Try again, but at leisure: the server is probably away.
      this.#askedAt = performance.now() + 1000;
      this.#askedMs = undefined;
      report(error);
    }
    this.#busy = false;
  }
}
