// The grid, the ruler, the value axis and the markers of a plot.

import { svg } from '../../dom.js';
import { brief } from '../../numbers.js';
import { RULER_BOTTOM, RULER_TOP } from './plot.js';
import { clamp } from './scale.js';

/** @typedef {import('./plot.js').Plot} Plot */

// About the width of a character of a label.
const LETTER_PX = 6.6;

/**
 * @param {number} timeMs
 * @param {boolean} [inSeconds]
 */
export function timeText(timeMs, inSeconds = Math.abs(timeMs) >= 10_000) {
  return inSeconds ? `${brief(timeMs / 1000, 13)} s` : `${brief(timeMs, 13)} ms`;
}

/**
 * Draws the ruler and the vertical lines, and dims what lies outside the asset's times.
 * @param {Plot} plot
 * @param {number} startMs
 * @param {number} endMs
 */
export function drawTimeAxis(plot, startMs, endMs) {
  const { time } = plot;
  const bottom = plot.value.fromPx;
  // Far into a long track, and magnified, the labels are long.
  const ticks = time.ticks(Math.max(90, timeText(time.tidy(time.to)).length * LETTER_PX + 24));
  const inSeconds = ticks[1] - ticks[0] >= 1000;
  /** @type {(times: number[], from: number, to: number) => string} */
  const uprights = (times, from, to) =>
    times.map((at) => `M${Math.round(time.pixel(at)) + 0.5} ${from}V${to}`).join('');
  /** @type {(name: string, from: number, to: number, y: number, height: number) => Element} */
  const band = (name, from, to, y, height) =>
    svg('rect', { class: name, x: from, width: to - from, y, height });
  const [start, end] = [startMs, endMs].map((at) => clamp(time.pixel(at), time.fromPx, time.toPx));

  plot.grid.replaceChildren(svg('path', { class: 'rule', d: uprights(ticks, 0, bottom) }));
  plot.shade.replaceChildren(
    band('outside', time.fromPx, start, 0, bottom),
    band('outside', end, time.toPx, 0, bottom),
  );
  plot.axes.replaceChildren(
    band('ruler', 0, time.toPx, RULER_TOP, RULER_BOTTOM - RULER_TOP),
    band('covered', start, end, RULER_BOTTOM - 2, 2),
    svg('path', { class: 'tick', d: uprights(ticks, RULER_TOP + 8, RULER_BOTTOM) }),
    svg('path', { class: 'edge', d: `M0 ${bottom + 0.5}H${time.toPx}` }),
  );
  for (const at of ticks) {
    const [x, text] = [time.pixel(at) + 5, timeText(at, inSeconds)];
    if (x + text.length * LETTER_PX > time.toPx) continue;
    plot.axes.append(svg('text', { x, y: RULER_TOP + 17 }, text));
  }
}

/**
 * Adds the horizontal lines and their labels. Call it after `drawTimeAxis`.
 * @param {Plot} plot
 */
export function drawValueAxis({ time, value, grid, axes }) {
  for (const at of value.ticks(44)) {
    const y = Math.round(value.pixel(at)) + 0.5;
    grid.append(svg('path', { class: at === 0 ? 'rule zero' : 'rule', d: `M0 ${y}H${time.toPx}` }));
    if (y < RULER_BOTTOM + 8) continue;
    const plain = brief(at, 13);
    const short = Number(plain).toExponential();
    const text = plain.length > 8 && short.length < plain.length ? short : plain;
    // A label that is too long for the margin runs on into the plot.
    const x = Math.max(time.fromPx - 8, text.length * LETTER_PX + 2);
    axes.append(svg('text', { x, y: y + 4, 'text-anchor': 'end' }, text));
  }
}

/**
 * A line for each marker in view, with its name where there is room.
 * @param {Plot} plot
 * @param {import('../../messages.js').Marker[]} markers
 */
export function markerMarks({ time, value }, markers) {
  const inView = markers.filter(({ time_ms }) => time_ms >= time.from && time_ms <= time.to);
  const group = svg('g');
  const rowEnds = [-Infinity, -Infinity];
  let lastX = -Infinity;
  let lines = '';
  for (const { name, time_ms } of inView.sort((a, b) => a.time_ms - b.time_ms)) {
    const x = Math.round(time.pixel(time_ms)) + 0.5;
    if (x - lastX >= 4) {
      lines += `M${x} ${RULER_BOTTOM}V${value.fromPx}`;
      lastX = x;
    }
    const width = name.length * LETTER_PX + 10;
    const left = x + width > time.toPx ? x - width : x;
    const row = rowEnds.findIndex((end) => end <= left);
    if (row < 0) continue;
    rowEnds[row] = left + width;
    const place = left < x ? { x: x - 5, 'text-anchor': 'end' } : { x: x + 5 };
    const y = RULER_BOTTOM + 16 + 15 * row;
    group.append(svg('text', { class: 'marker-name', ...place, y }, name));
  }
  group.prepend(svg('path', { class: 'marker-line', d: lines }));
  return group;
}
