// Turns baked samples into a path whose cost depends on the plot's size, and not on their number.

import { svg } from '../../dom.js';
import { clamp, firstWhere } from './scale.js';

/** @typedef {{timeMs: number, value: number[]}} Vertex */
/** @typedef {[timeMs: number, value: number]} Point */
/** @typedef {import('./scale.js').Scale} Scale */

// How far outside the plot a line is cut off, so that its stroke does not show there.
const MARGIN_PX = 8;

/**
 * @param {import('./plot.js').Plot} plot
 * @param {Vertex[]} vertices In order of time, and not empty.
 * @param {number} series
 * @param {string} className
 */
export function trace({ time, value }, vertices, series, className) {
  const points = confine(confine(thin(time, vertices, series), 0, time), 1, value);
  const pairs = points.map(
    ([timeMs, height]) => `${time.pixel(timeMs).toFixed(1)} ${value.pixel(height).toFixed(1)}`,
  );
  const path = svg('path', { class: `${className} series-${series}`, d: `M${pairs.join('L')}` });
  path.classList.toggle('dense', points.length > (time.toPx - time.fromPx) / 2);
  return path;
}

/**
 * The vertices in view and the one to either side. Of those in one column of pixels, it keeps the
 * first, the highest, the lowest and the last.
 * @param {Scale} time
 * @param {Vertex[]} vertices
 * @param {number} series
 */
function thin(time, vertices, series) {
  /** @type {Point[]} */
  const points = [];
  const height = (/** @type {number} */ i) => vertices[i].value[series];
  const start = firstWhere(vertices.length - 1, (i) => vertices[i + 1].timeMs >= time.from);
  const end = firstWhere(vertices.length - 1, (i) => vertices[i].timeMs > time.to) + 1;
  for (let first = start, last = start; first < end; first = ++last) {
    const columnEndMs = time.at(Math.floor(time.pixel(vertices[first].timeMs)) + 1);
    let [lowest, highest] = [first, first];
    while (last + 1 < end && vertices[last + 1].timeMs < columnEndMs) {
      last++;
      if (height(last) < height(lowest)) lowest = last;
      if (height(last) > height(highest)) highest = last;
    }
    for (const i of new Set([first, Math.min(lowest, highest), Math.max(lowest, highest), last])) {
      points.push([vertices[i].timeMs, height(i)]);
    }
  }
  return points;
}

/**
 * Presses what lies beyond a scale's range flat against it, and leaves the rest as it is.
 * @param {Point[]} points
 * @param {0 | 1} axis
 * @param {Scale} scale
 */
function confine(points, axis, { from, to, perPixel }) {
  const [least, most] = [from - MARGIN_PX * perPixel, to + MARGIN_PX * perPixel];
  return points.flatMap((point, i) => {
    const before = points[i - 1] ?? point;
    const crossings = (before[axis] < point[axis] ? [least, most] : [most, least])
      .map((edge) => (edge - before[axis]) / (point[axis] - before[axis]))
      .filter((share) => share > 0 && share < 1)
      .map((share) => before.map((start, k) => start + (point[k] - start) * share));
    const pressed = point.map((at, k) => (k === axis ? clamp(at, least, most) : at));
    return /** @type {Point[]} */ ([...crossings, pressed]);
  });
}
