// What a drag does to control points, as the moves of a Reshape. Junctions must have been given
// their positions.

import { isHandle, neighbour } from './point-roles.js';
import { dot, gap, plus, unit } from './vectors.js';

/** @import {Spline} from '../../messages.js' */

/**
 * What can be dragged: a point, or with `tangent` the tip of its tangent, ahead (1) or behind (-1).
 * With `part` it is the point's lifting arrow, or the grip of a width or of its roll.
 * @typedef {{index: number, tangent?: number, part?: 'lift' | Profile}} Grip
 * @typedef {'width_left' | 'width_right' | 'roll'} Profile
 * @typedef {{point: number, position?: number[], tangent?: number[]}} PointMove
 */

// A tangent is drawn at a third of its length, where the equivalent Bézier handle would be.
export const TANGENT_SHARE = 1 / 3;
// Two handles within about a degree of a straight line make a smooth anchor.
const SMOOTH_COSINE = -0.9998;

/**
 * Where a point, or the tip of its tangent, is.
 * @param {Spline} spline
 * @param {Grip} grip
 */
export function positionOf({ points }, { index, tangent = 0 }) {
  return plus(points[index].position, points[index].tangent, tangent * TANGENT_SHARE);
}

/**
 * The points that go along with some: a CUBIC anchor's handles do, and junctions never move. A
 * quadratic's handle belongs to two anchors, so it goes only with both.
 * @param {Spline} spline
 * @param {number[]} indices
 */
export function movingWith(spline, indices) {
  const chosen = new Set(indices.filter((index) => !spline.points[index].on));
  const moving = new Set(chosen);
  for (const index of chosen) {
    if (isHandle(spline, index)) continue;
    for (const side of [-1, 1]) {
      const goes = spline.kind === 'CUBIC' || (spline.kind === 'QUADRATIC' &&
        neighbour(spline, index, 2 * side).some((other) => chosen.has(other)));
      for (const handle of goes ? neighbour(spline, index, side) : []) moving.add(handle);
    }
  }
  return moving;
}

/**
 * The move that keeps a smooth CUBIC anchor smooth when one of its handles goes to `position`.
 * @param {Spline} spline
 * @param {number} index
 * @param {number[]} position
 * @returns {{point: number, position: number[]}[]}
 */
export function oppositeMove(spline, index, position) {
  if (spline.kind !== 'CUBIC' || !isHandle(spline, index)) return [];
  const side = index % 3 === 1 ? -1 : 1;
  const anchor = spline.points[neighbour(spline, index, side)[0]].position;
  const way = (/** @type {number[]} */ to) => unit(plus(to, anchor, -1));
  return neighbour(spline, index, 2 * side).flatMap((point) => {
    const other = spline.points[point].position;
    const smooth = dot(way(spline.points[index].position), way(other)) < SMOOTH_COSINE;
    if (!smooth || gap(position, anchor) === 0) return [];
    return { point, position: plus(anchor, way(position), -gap(other, anchor)) };
  });
}

/**
 * @param {Spline} spline
 * @param {PointMove[]} moves
 * @returns {Spline}
 */
export function withMoves(spline, moves) {
  const points = [...spline.points];
  for (const { point, ...fields } of moves) points[point] = { ...points[point], ...fields };
  return { ...spline, points };
}
