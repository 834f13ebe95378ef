// Control points and their handles. Where they crowd, only some are drawn until a closer zoom.

import { set, svg } from '../../dom.js';
import { isHandle, neighbour, stride } from './point-roles.js';
import { positionOf } from './point-moves.js';
import { pair, pathData } from './polyline.js';
import { onScreen } from './snapping.js';
import { gap, plus } from './vectors.js';

/** @typedef {import('./viewport.js').Viewport} Viewport */
/** @typedef {import('../../messages.js').Spline} Spline */
/** @typedef {import('./point-moves.js').Grip} Grip */

const CROWD = 150;
const MOST_POINTS = 600;
const CELL_PX = 20;
const REACH_PX = 9;
const LIFT_PX = 52;

/**
 * The anchors in view, but at most one in each cell of a grid, and none close behind the last.
 * @param {Viewport} viewport
 * @param {Spline} spline
 * @param {number} cellPx
 */
function thinned(viewport, spline, cellPx) {
  // The cells are fixed to the world, so that a pan keeps much the same points.
  const [left, top] = viewport.project([0]);
  /** @type {Map<number, number>} */
  const cells = new Map();
  let last = [Infinity, Infinity];
  for (let i = 0, step = stride(spline); i < spline.points.length; i += step) {
    const pixel = viewport.project(spline.points[i].position);
    if (Math.abs(pixel[0] - last[0]) + Math.abs(pixel[1] - last[1]) < cellPx) continue;
    if (!viewport.shows(pixel)) continue;
    const column = Math.floor((pixel[0] - left) / cellPx) % 4096;
    const cell = column * 8192 + (Math.floor((pixel[1] - top) / cellPx) % 4096);
    if (cells.has(cell)) continue;
    cells.set(cell, i);
    last = pixel;
  }
  return [...cells.values()];
}

/**
 * The points in view, or if they are a crowd, some of them.
 * @param {Viewport} viewport
 * @param {Spline} spline
 */
function choosePoints(viewport, spline) {
  let indices = [];
  for (let i = 0; i < spline.points.length && indices.length <= CROWD; i++) {
    if (viewport.shows(viewport.project(spline.points[i].position), REACH_PX)) indices.push(i);
  }
  if (indices.length <= CROWD) return { indices, crowded: false };
  indices = thinned(viewport, spline, CELL_PX);
  const excess = indices.length / MOST_POINTS;
  if (excess > 1) indices = thinned(viewport, spline, CELL_PX * Math.sqrt(excess));
  return { indices, crowded: true };
}

/**
 * Of the grips in a layer, the nearest within reach of a pixel. Of equals, the one on top.
 * @param {SVGElement} layer
 * @param {number[]} pixel
 * @returns {Grip | undefined}
 */
export function gripNear(layer, pixel) {
  let reach = REACH_PX;
  let grip;
  for (const { cx, cy, dataset } of /** @type {NodeListOf<SVGCircleElement>} */ (
    layer.querySelectorAll('.grip'))) {
    const pixels = gap(pixel, [cx.baseVal.value, cy.baseVal.value]);
    if (pixels > reach) continue;
    reach = pixels;
    const index = Number(dataset.point ?? dataset.tangent ?? dataset.of);
    const part = /** @type {Grip['part']} */ (dataset.part);
    grip = { index, tangent: Number(dataset.side) || undefined, part };
  }
  return grip;
}

/**
 * @param {Spline} spline
 * @param {number} index
 * @param {number} side
 */
export function tangentTip(spline, index, side) {
  return positionOf(spline, { index, tangent: side });
}

/**
 * The arrow by which the chosen points are raised, over one of them.
 * @param {Viewport} viewport
 * @param {number[]} position
 * @param {number} index
 */
export function drawLift(viewport, position, index) {
  if (Math.hypot(...onScreen(viewport, [0, 1])) < 0.2) return [];
  const foot = viewport.project(position);
  const [cx, cy] = plus(foot, [0, -LIFT_PX]);
  const data = { 'data-of': index, 'data-part': 'lift' };
  return [
    svg('path', { class: 'lift-arrow', d: `M${pair(foot)}V${cy}m-5 5l5 -11l5 11z` }),
    svg('circle', { class: 'grip lift', cx, cy, r: 8, ...data }, svg('title', {}, 'Drag to raise')),
  ];
}

/**
 * The axis that a drag is locked to, and a ring round what it has snapped to.
 * @param {Viewport} viewport
 * @param {import('./snapping.js').Aim} aim
 */
export function drawAim(viewport, { position, axis, snapped }) {
  const [cx, cy] = viewport.project(position);
  if (snapped) return [svg('circle', { class: 'snapped', cx, cy, r: 11 })];
  if (axis === undefined) return [];
  const way = onScreen(viewport, [0, 0, 0].with(axis, 1));
  const [from, to] = [-1e4, 1e4].map((pixels) => pair(plus([cx, cy], way, pixels)));
  return [svg('path', { class: 'locked-axis', d: `M${from}L${to}` })];
}

/** The points as circles. A drag then costs only as much as the points that it moves. */
export class PointGrips {
  /** @type {Map<string, {element: SVGElement, cx: number, cy: number, r: number, role: string}>} */
  #dots = new Map();
  /** @type {ReturnType<typeof choosePoints> & {spline: Spline, version: number} | undefined} */
  #chosen;

  /**
   * @param {Viewport} viewport
   * @param {Spline} spline
   * @param {boolean} dragging The points that were chosen when it began then stay.
   */
  #choose(viewport, spline, dragging) {
    const [known, { version }] = [this.#chosen, viewport];
    const asMany = known?.spline.points.length === spline.points.length;
    const holds = known?.version === version && (known.spline === spline || (dragging && asMany));
    return (this.#chosen = holds ? known : { ...choosePoints(viewport, spline), spline, version });
  }

  /**
   * @param {Viewport} viewport
   * @param {Spline} spline
   * @param {{selected?: Grip, selection: Set<number>, draft?: Spline}} editor
   * @returns {SVGElement[]} Those that it gave last time, where it can.
   */
  draw(viewport, spline, { selected, selection, draft }) {
    const { points, kind } = spline;
    const { indices, crowded } = this.#choose(viewport, spline, Boolean(draft));
    const shown = new Set(indices);
    const chosen = selected && points[selected.index] ? [selected.index] : [];
    const around = (/** @type {number} */ index) =>
      [-1, 1].flatMap((side) => neighbour(spline, index, side));
    for (const index of chosen) {
      for (const i of [index, ...around(index).filter((i) => isHandle(spline, i))]) shown.add(i);
    }

    const old = this.#dots;
    this.#dots = new Map();
    /** @type {(position: number[], role: string, data: Record<string, number>) => SVGElement} */
    const dot = (position, role, data) => {
      const [cx, cy] = viewport.project(position);
      const large = role.includes('selected') || role.includes('junction');
      const r = large ? 6 : crowded ? 3.25 : role.includes('handle') ? 3.5 : 4.5;
      const id = Object.values(data).join();
      const known = old.get(id);
      const same = known?.cx === cx && known.cy === cy && known.r === r && known.role === role;
      const element = known?.element ?? svg('circle', data);
      if (!same) set(element, { class: `grip ${role}`, cx, cy, r });
      this.#dots.set(id, { element, cx, cy, r, role });
      return element;
    };
    /** @type {(index: number, tangent?: number) => string} */
    const mark = (index, tangent) =>
      selection.has(index) && selected?.tangent === tangent ? ' selected' : '';

    /** @type {Map<string, number[][]>} */
    const arms = new Map();
    const [handles, anchors] = /** @type {SVGElement[][]} */ ([[], []]);
    for (const index of shown) {
      const { position } = points[index];
      const handle = isHandle(spline, index);
      const role = (handle ? 'handle' : points[index].on ? 'junction' : 'anchor') + mark(index);
      (handle ? handles : anchors).push(dot(position, role, { 'data-point': index }));
      if (crowded && index !== selected?.index) continue;
      for (const other of around(index)) {
        const joined =
          kind === 'CUBIC' ? handle !== isHandle(spline, other) : stride(spline) === 2;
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
    const d = [...arms.values()].map((arm) => pathData(arm, viewport)).join('');
    return [svg('path', { class: 'arm', d }), ...handles, ...anchors];
  }
}
