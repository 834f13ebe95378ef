// A road as a solid in an orbit view: lit by its slope and bank, and hiding what passes behind it.

import { svg } from '../../dom.js';
import { pair, visibleRuns } from './polyline.js';
import { cross, dot, gap, plus, unit } from './vectors.js';

const MOST_SLABS = 300;
const TO_LIGHT = unit([0.45, 1, 0.3]);
/** Hue and chroma. The underside differs, so that a twist or a loop can be read. */
const [TOP, UNDERSIDE] = [[250, 0.06], [40, 0.04]];

/**
 * @param {import('./viewport.js').Viewport} viewport
 * @param {{left: number[][], right: number[][]}} ribbon In 3D.
 */
export function drawRoad(viewport, { left, right }) {
  const toViewer = cross(viewport.right, viewport.up);
  const widest = left.reduce((most, edge, i) => Math.max(most, gap(edge, right[i])), 0);
  const runs = visibleRuns(left, viewport, widest * viewport.scale + 100);
  const sections = runs.reduce((sum, { first, last }) => sum + last - first, 0);
  const step = Math.ceil(sections / MOST_SLABS);
  const slabs = runs.flatMap(({ first, last }) =>
    Array.from({ length: Math.ceil((last - first) / step) }, (_, i) => {
      const [from, to] = [first + i * step, Math.min(first + (i + 1) * step, last)];
      const corners = [left[from], right[from], left[to], right[to]];
      return { from, to, nearness: corners.reduce((sum, at) => sum + dot(at, toViewer), 0) };
    }));

  const outline = (/** @type {number[][]} */ edge) =>
    edge.map((position) => pair(viewport.project(position))).join('L');
  const shapes = slabs.sort((a, b) => a.nearness - b.nearness).flatMap(({ from, to }) => {
    const [port, starboard] = [left, right].map((edge) => edge.slice(from, to + 1));
    // The diagonals, since one side may have no length where the road narrows to nothing.
    const up = unit(cross(plus(right[to], left[from], -1), plus(left[to], right[from], -1)));
    const fromAbove = dot(up, toViewer) >= 0;
    const light = Math.max(dot(up, TO_LIGHT) * (fromAbove ? 1 : -1), 0);
    const [hue, chroma] = fromAbove ? TOP : UNDERSIDE;
    const colour = `oklch(${(0.27 + 0.2 * light ** 2).toFixed(3)} ${chroma} ${hue})`;
    const [a, b] = [outline(port), outline(starboard.reverse())];
    const slab = svg('path', { class: fromAbove ? 'slab' : 'slab underside', d: `M${a}L${b}Z` });
    // The stroke closes the hairlines between slabs.
    Object.assign(slab.style, { fill: colour, stroke: colour });
    return [slab, svg('path', { class: 'edge', d: `M${a}M${b}` })];
  });
  return svg('g', { class: 'solid-road' }, ...shapes);
}
