// Control points and their handles. Where they crowd, only some are drawn until a closer zoom.

import { svg } from '../../dom.js';
import { isHandle, neighbour, stride } from './layout.js';
import { pathData } from './polyline.js';
import { TANGENT_SHARE } from './reshape.js';
import { plus } from './vectors.js';

/** @typedef {import('./lens.js').Lens} Lens */
/** @typedef {import('../../messages.js').Spline} Spline */

const CROWD = 150;
const MOST_POINTS = 600;
const CELL_PX = 20;

/**
 * The points in view, or if they are a crowd, one anchor from each cell of a grid.
 * @param {Lens} lens
 * @param {Spline} spline
 */
function choosePoints(lens, spline) {
  const at = (/** @type {number} */ index) => lens.project(spline.points[index].position);
  let indices = [];
  for (let i = 0; i < spline.points.length; i++) if (lens.shows(at(i), 10)) indices.push(i);
  const crowded = indices.length > CROWD;
  // The cells are fixed to the world, so that a pan keeps the same points.
  const [left, top] = lens.project([0]);
  for (let cell = CELL_PX; indices.length > (cell === CELL_PX ? CROWD : MOST_POINTS); cell *= 1.5) {
    const taken = new Set();
    let last = [Infinity, Infinity];
    indices = indices.filter((index) => {
      if (index % stride(spline) !== 0) return false;
      const [x, y] = at(index);
      if (Math.abs(x - last[0]) + Math.abs(y - last[1]) < cell) return false;
      const [column, row] = [Math.floor((x - left) / cell), Math.floor((y - top) / cell)];
      const key = (column % 4096) * 8192 + (row % 4096);
      if (taken.has(key)) return false;
      taken.add(key);
      last = [x, y];
      return true;
    });
  }
  return { indices, crowded };
}

/**
 * @param {Spline} spline
 * @param {number} index
 * @param {number} side
 */
export function tangentTip({ points }, index, side) {
  return plus(points[index].position, points[index].tangent, side * TANGENT_SHARE);
}

/**
 * @param {Lens} lens
 * @param {Spline} spline
 * @param {import('./reshape.js').Grip | undefined} selected
 * @returns {SVGElement[]}
 */
export function drawPoints(lens, spline, selected) {
  const { points, kind } = spline;
  const { indices, crowded } = choosePoints(lens, spline);
  const shown = new Set(indices);
  const chosen = selected && points[selected.index] ? [selected.index] : [];
  const around = (/** @type {number} */ index) =>
    [-1, 1].flatMap((side) => neighbour(spline, index, side));
  for (const index of chosen) {
    for (const i of [index, ...around(index).filter((i) => isHandle(spline, i))]) shown.add(i);
  }

  /** @type {(position: number[], role: string, data: Record<string, number>) => SVGElement} */
  const dot = (position, role, data) => {
    const [cx, cy] = lens.project(position);
    const r = role.includes('selected') ? 6 : crowded ? 3.25 : role.includes('handle') ? 3.5 : 4.5;
    return svg('circle', { class: `grip ${role}`, cx, cy, r, ...data });
  };
  /** @type {(index: number, tangent?: number) => string} */
  const mark = (index, tangent) =>
    selected?.index === index && selected.tangent === tangent ? ' selected' : '';

  /** @type {Map<string, number[][]>} */
  const arms = new Map();
  const [handles, anchors] = /** @type {SVGElement[][]} */ ([[], []]);
  for (const index of shown) {
    const { position } = points[index];
    const handle = isHandle(spline, index);
    const role = (handle ? 'handle' : 'anchor') + mark(index);
    (handle ? handles : anchors).push(dot(position, role, { 'data-point': index }));
    if (crowded && index !== selected?.index) continue;
    for (const other of around(index)) {
      const joined = kind === 'CUBIC' ? handle !== isHandle(spline, other) : stride(spline) === 2;
      if (!joined && kind !== 'BEZIER' && kind !== 'BSPLINE') continue;
      const key = [Math.min(index, other), Math.max(index, other)].join();
      arms.set(key, [position, points[other].position]);
    }
    for (const side of kind === 'HERMITE' ? [-1, 1] : []) {
      const tip = tangentTip(spline, index, side);
      arms.set(`${index} ${side}`, [position, tip]);
      const data = { 'data-tangent': index, 'data-side': side };
      handles.push(dot(tip, `handle${mark(index, side)}`, data));
    }
  }
  const d = [...arms.values()].map((arm) => pathData(arm, lens)).join('');
  return [svg('path', { class: 'arm', d }), ...handles, ...anchors];
}
