// The grid and its coordinates: flat behind a view along an axis, and a floor in an orbit view.

import { svg } from '../../dom.js';
import { brief, multiples, roundStep } from '../../numbers.js';
import { pathData } from './polyline.js';
import { gap } from './vectors.js';

/** @typedef {import('./viewport.js').Viewport} Viewport */

const AXES = ['x', 'y', 'z'];
export const SPACING_PX = 70;
const LETTER_PX = 7;
// A floor's labels keep this far from so many places on the curve, which has labels of its own.
const CURVE_ROOM_PX = 40;
const MOST_AVOIDED = 500;
// The toolbar and the hint lie over the top and the bottom of the view.
const TOP_PX = 52;
const BOTTOM_PX = 30;

/**
 * @param {Viewport} viewport
 * @param {number} dimensions
 * @returns {SVGElement[]}
 */
export function drawFlatGrid(viewport, dimensions) {
  const step = roundStep(SPACING_PX / viewport.scale);
  const corners = [viewport.lift([0, 0]), viewport.lift([viewport.width, viewport.height])];
  const lines = { grid: '', 'grid strong': '' };
  const labels = [];
  for (const [side, way] of [viewport.right, viewport.up].entries()) {
    const axis = way.findIndex((value) => value !== 0);
    if (axis >= dimensions) continue;
    const ends = corners.map((corner) => corner[axis]);
    for (const value of multiples(Math.min(...ends), Math.max(...ends), step)) {
      const at = viewport.project(AXES.map((_, i) => (i === axis ? value : 0)))[side];
      const line = side === 0 ? `M${at} 0V${viewport.height}` : `M0 ${at}H${viewport.width}`;
      lines[value === 0 ? 'grid strong' : 'grid'] += line;
      const [x, y] = side === 0 ? [at + 4, viewport.height - BOTTOM_PX] : [6, at - 4];
      const text = `${AXES[axis]} ${brief(value, 12)}`;
      // A label that the edge cut short would read as another number.
      const clear = side === 0
        ? x > 50 && x + text.length * LETTER_PX < viewport.width
        : y > TOP_PX && y < viewport.height - BOTTOM_PX - 14;
      if (clear) labels.push(svg('text', { class: 'coordinate', x, y }, text));
    }
  }
  return [...Object.entries(lines).map(([name, d]) => svg('path', { class: name, d })), ...labels];
}

/**
 * A floor under a box, with the shadow of a curve on it.
 * @param {Viewport} viewport
 * @param {{min: number[], max: number[]}} box
 * @param {number[][]} curve
 * @param {number[][]} posts Places to join to their shadows.
 * @returns {SVGElement[]}
 */
export function drawFloor(viewport, { min, max }, curve, posts) {
  const size = Math.max(max[0] - min[0], max[2] - min[2]);
  const step = roundStep(Math.max(SPACING_PX / viewport.scale, size / 100));
  const low = min.map((value) => Math.floor(value / step) * step);
  const high = max.map((value) => (Math.floor(value / step) + 1) * step);
  const level = min[1] > 0 && min[1] < size ? 0 : min[1];
  const dropped = (/** @type {number[]} */ [x, , z]) => [x, level, z];
  const every = Math.ceil(curve.length / MOST_AVOIDED);
  const taken = curve.filter((_, i) => i % every === 0)
    .map((position) => viewport.project(position));
  let d = '';
  const labels = [];
  for (const axis of [0, 2]) {
    for (const value of multiples(low[axis] - step / 2, high[axis] + step / 2, step)) {
      const ends = [low, high].map((end) => dropped(end.map((v, i) => (i === axis ? value : v))));
      d += pathData(ends, viewport);
      if (value > high[axis] - step / 2 || value < low[axis] + step / 2) continue;
      const [x, y] = ends.map((end) => viewport.project(end)).sort((a, b) => b[1] - a[1])[0];
      const text = `${AXES[axis]} ${brief(value, 12)}`;
      if (!viewport.shows([x, y + 14], (-text.length * LETTER_PX) / 2)) continue;
      if (taken.some((pixel) => gap(pixel, [x, y + 10]) < CURVE_ROOM_PX)) continue;
      labels.push(svg('text', { class: 'coordinate centred', x, y: y + 14 }, text));
    }
  }
  const uprights = posts.map((post) => pathData([post, dropped(post)], viewport));
  return [
    svg('path', { class: 'grid strong', d }),
    svg('path', { class: 'shadow', d: pathData(curve.map(dropped), viewport) }),
    svg('path', { class: 'post', d: uprights.join('') }),
    ...labels,
  ];
}
