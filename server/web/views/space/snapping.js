// Where the pointer puts a point: in the plane of the view or along an axis, and freely or on the
// grid, a point or another spline.

import { roundStep } from '../../numbers.js';
import { snaps } from '../snap-button.js';
import { SPACING_PX } from './draw-grid.js';
import { isHandle } from './point-roles.js';
import { placeUnder } from './polyline.js';
import { dot, gap, plus } from './vectors.js';

/** @import {Spline} from '../../messages.js' */
/** @import {Curve} from './curve.js' */
/** @import {Keys} from './gestures.js' */
/** @import {Viewport} from './viewport.js' */

/**
 * @typedef {object} Aim
 * @property {number[]} position
 * @property {number} [axis] The one that it is locked to.
 * @property {boolean} [snapped] Whether it lies on a point or a spline.
 * @property {{name: string, point?: number}} [host] The other spline that it lies on.
 */

const REACH_PX = 9;
const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
// An axis that is drawn shorter than this share of its length points into the screen.
const LEAST_SHOWN = 0.15;

/**
 * Rounds what has changed to a tenth of a pixel or finer, so that files stay readable.
 * @param {Viewport} viewport
 * @param {number[]} vector
 * @param {number[]} [old]
 */
export function tidy(viewport, vector, old = []) {
  const digits = Math.min(Math.max(Math.ceil(Math.log10(viewport.scale)) + 1, 0), 100);
  return vector.map((value, i) => (value === old[i] ? value : Number(value.toFixed(digits)) + 0));
}

/**
 * How far a direction reaches on screen, in pixels for each pixel of its length.
 * @param {Viewport} viewport
 * @param {number[]} direction
 */
export const onScreen = (viewport, direction) =>
  [dot(viewport.right, direction), -dot(viewport.up, direction)];

/**
 * How far along a direction a drag by so many pixels leads. 0 if it points into the screen.
 * @param {Viewport} viewport
 * @param {number[]} direction A unit vector.
 * @param {number[]} pixels
 */
export function draggedAlong(viewport, direction, pixels) {
  const way = onScreen(viewport, direction);
  return Math.hypot(...way) < LEAST_SHOWN ? 0 : dot(pixels, way) / dot(way, way) / viewport.scale;
}

/**
 * The axis that is drawn most nearly along a drag.
 * @param {Viewport} viewport
 * @param {number[]} pixels
 * @param {number} dimensions
 */
function axisAlong(viewport, pixels, dimensions) {
  const fits = AXES.slice(0, dimensions).map((axis) => onScreen(viewport, axis)).map((way) =>
    (Math.hypot(...way) < LEAST_SHOWN ? -1 : Math.abs(dot(way, pixels)) / Math.hypot(...way)));
  return fits.indexOf(Math.max(...fits));
}

/**
 * `position`, with the numbers that differ from `old` on the lines of the grid.
 * @param {Viewport} viewport
 * @param {number[]} position
 * @param {number[]} [old]
 */
export function onGrid(viewport, position, old = []) {
  const step = roundStep(SPACING_PX / viewport.scale);
  return position.map((value, i) =>
    (value === old[i] ? value : Number((Math.round(value / step) * step).toPrecision(15)) + 0));
}

/**
 * The point that is drawn nearest to a pixel, if one is within reach. Handles do not count.
 * @param {Viewport} viewport
 * @param {number[]} pixel
 * @param {{spline?: Spline, name?: string, skipped?: Set<number>}[]} splines
 * @returns {Aim | undefined}
 */
export function pointNear(viewport, pixel, splines) {
  let reach = REACH_PX;
  let found;
  for (const { spline, name, skipped } of splines) {
    for (let point = 0; spline && point < spline.points.length; point++) {
      const { position } = spline.points[point];
      const [x, y] = viewport.project(position);
      const pixels = Math.hypot(x - pixel[0], y - pixel[1]);
      if (pixels >= reach || skipped?.has(point) || isHandle(spline, point)) continue;
      reach = pixels;
      // A B-spline does not pass through its points.
      const host = name && spline.kind !== 'BSPLINE' ? { name, point } : undefined;
      found = { position, snapped: true, host };
    }
  }
  return found;
}

/**
 * The place on some splines that is drawn nearest to a pixel, if one is within reach.
 * @param {Viewport} viewport
 * @param {number[]} pixel
 * @param {Curve[]} curves
 * @returns {Aim | undefined}
 */
export function curveNear(viewport, pixel, curves) {
  let reach = REACH_PX;
  let found;
  for (const { name, line } of curves) {
    if (!name || !line) continue;
    const position = placeUnder(line.positions, viewport, pixel);
    const pixels = gap(pixel, viewport.project(position));
    if (pixels >= reach) continue;
    reach = pixels;
    found = { position, snapped: true, host: { name } };
  }
  return found;
}

/**
 * Where a drag takes something.
 * @param {Viewport} viewport
 * @param {number[]} origin
 * @param {{pixels: number[], keys: Keys}} pointer
 * @param {(pixel: number[]) => Aim | undefined} near What there is to snap to.
 * @returns {Aim}
 */
export function aimOf(viewport, origin, { pixels, keys }, near) {
  const asked = keys.axis ?? (keys.shift ? axisAlong(viewport, pixels, origin.length) : undefined);
  const axis = asked !== undefined && asked < origin.length ? asked : undefined;
  const free = axis === undefined
    ? viewport.shifted(origin, pixels)
    : plus(origin, AXES[axis], draggedAlong(viewport, AXES[axis], pixels));
  if (!snaps(keys)) return { position: tidy(viewport, free, origin), axis };
  const found = near(viewport.project(free));
  if (!found) return { position: onGrid(viewport, free, origin), axis };
  return axis === undefined ? found : { position: origin.with(axis, found.position[axis]), axis };
}
