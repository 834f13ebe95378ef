// The present on an asset's clock, and the asset's value then as the page's replica samples it.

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

/**
 * A track whose value is the place within a span that is played. Sampling it leaves the wrapping
 * of time to the evaluator.
 * @param {Span} span
 */
function placeTrack({ startMs, endMs, wrap, unrepeatedMs: [head, tail] = [0, 0] }) {
  const key = (/** @type {number} */ time_ms, place = time_ms) => ({ time_ms, value: [place] });
  const keys = [key(startMs), key(endMs)];
  if (wrap !== 'PING_PONG' || head + tail === 0) return { wrap, keys };
  const backMs = endMs - startMs - head - tail;
  if (backMs > 0) keys.push(key(endMs, endMs - tail), key(endMs + backMs, startMs + head));
  return { wrap: 'LOOP', keys };
}

export class Playhead {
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
   * @returns {Reading | undefined} The present sample, and its place within the span.
   */
  advance(span) {
    const { catalog, name, time } = this.#context;
    const spec = catalog.get(name)?.spec;
    const clock = time.chosenClock() ?? (spec && clockOf(catalog, spec));
    const rests = spec && waitsToPlay(catalog, spec) && !time.scrubbing();
    const [nowMs, rate] = rests ? [0, 0] : [time.readingMs(clock), time.rate(clock)];
    const at = [nowMs];
    const queries = [
      { target: { name }, at, columns: spec?.frame_track ? ['VALUE', 'DONE'] : ['VALUE'] },
      { target: { asset: { track: placeTrack(span) } }, at },
    ];
    const [{ samples }, place] = this.#context.evaluator().call('Sample', { queries }).results;
    const timeMs = place.samples?.value[0] ?? span.startMs;
    this.#draw(timeMs, rate !== 0);
    return samples && { timeMs, value: samples.value, done: samples.done[0] ?? false };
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
}
