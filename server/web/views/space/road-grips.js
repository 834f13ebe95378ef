// The grips of a point's widths and roll: where they are, and what dragging them does.

import { svg } from '../../dom.js';
import { snaps } from '../snap-button.js';
import { isHandle, neighbour, stride, uOfPoint } from './point-roles.js';
import { pair } from './polyline.js';
import { draggedAlong, onScreen, tidy } from './snapping.js';
import { cross, dot, plus } from './vectors.js';

/** @import {Spline} from '../../messages.js' */
/** @import {Api} from '../view.js' */
/** @import {Keys} from './gestures.js' */
/** @import {Viewport} from './viewport.js' */
/** @import {Profile} from './point-moves.js' */

/**
 * The cross-section of a path at a point's place.
 * @typedef {{index: number, position: number[], left: number[], up?: number[],
 *   direction: number[]} & Record<Profile, number>} Section
 */

// A width's grip lies this far outside its edge, so that it is clear of the point at a width of 0.
const CLEAR_PX = 18;
// The roll's grip lies this far beyond the left one.
const ROLL_ARM_PX = 26;
const ROLL_PX_PER_RADIAN = 100;
const ROLL_STEP = Math.PI / 12;

/**
 * Nothing for a handle, or outside 2D and 3D.
 * @param {Api['call']} call
 * @param {string} name
 * @param {Spline} spline
 * @param {number} index
 * @returns {Promise<Section | undefined>}
 */
export async function sectionAt(call, name, spline, index) {
  const query = { target: { name }, axis: 'U', at: [uOfPoint(spline, index)], all_columns: true };
  const { samples } = (await call('Sample', { queries: [query] })).results[0];
  if (![2, 3].includes(samples?.dimensions) || isHandle(spline, index)) return undefined;
  const { value, direction, width_left, width_right, roll } = samples;
  const up = samples.dimensions === 3 ? samples.up : undefined;
  return {
    index,
    position: value,
    direction,
    up,
    left: up ? cross(up, direction) : [-direction[1], direction[0]],
    width_left: width_left[0] ?? 0,
    width_right: width_right[0] ?? 0,
    roll: roll[0] ?? 0,
  };
}

/**
 * @param {Viewport} viewport
 * @param {Section} section
 * @returns {SVGElement[]}
 */
export function drawRoadGrips(viewport, section) {
  const { index, position, left } = section;
  const way = onScreen(viewport, left);
  const shown = Math.hypot(...way);
  // Seen from the side, they would all lie on the point.
  if (shown < 0.2) return [];
  /** @type {(width: number, pixels: number) => number[]} */
  const at = (width, pixels) =>
    plus(viewport.project(plus(position, left, width)), way, pixels / shown);
  /** @type {[Profile, number[], string][]} */
  const grips = [
    ['width_left', at(section.width_left, CLEAR_PX), 'Drag to set the left width'],
    ['width_right', at(-section.width_right, -CLEAR_PX), 'Drag to set the right width'],
  ];
  if (section.up) {
    grips.push(['roll', at(section.width_left, CLEAR_PX + ROLL_ARM_PX), 'Drag up or down to roll']);
  }
  const d = `M${pair(grips[1][1])}L${pair(grips[section.up ? 2 : 0][1])}`;
  return [svg('path', { class: 'section', d }), ...grips.map(([part, [cx, cy], title]) =>
    svg('circle', { class: `grip ${part}`, cx, cy, r: 4, 'data-of': index, 'data-part': part },
      svg('title', {}, title)))];
}

/**
 * The value that a drag gives a width or the roll.
 * @param {Viewport} viewport
 * @param {Section} section As it was when the drag began.
 * @param {Profile} part
 * @param {{pixels: number[], keys: Keys}} pointer
 */
export function draggedValue(viewport, section, part, { pixels, keys }) {
  if (part === 'roll') {
    // A positive roll lifts the left edge. From above, the screen's own up stands in for that.
    const lift = onScreen(viewport, section.up ?? []);
    const shown = Math.hypot(...lift);
    const roll = section.roll +
      (shown < 0.2 ? -pixels[1] : dot(pixels, lift) / shown) / ROLL_PX_PER_RADIAN;
    return snaps(keys) ? Math.round(roll / ROLL_STEP) * ROLL_STEP : Number(roll.toFixed(3));
  }
  const outwards = draggedAlong(viewport, section.left, pixels) * (part === 'width_left' ? 1 : -1);
  return tidy(viewport, [Math.max(section[part] + outwards, 0)])[0];
}

/**
 * The spline with a value at one point. With Shift, both widths get it. The first roll of a spline
 * would turn all of it, so the points on both sides are then held level.
 * @param {Spline} spline
 * @param {number} index
 * @param {Profile} part
 * @param {number} value
 * @param {Keys} keys
 * @returns {Spline}
 */
export function withProfile(spline, index, part, value, { shift }) {
  const points = [...spline.points];
  if (part === 'roll' && points.every(({ roll }) => roll === undefined)) {
    for (const i of [-1, 1].flatMap((side) => neighbour(spline, index, side * stride(spline)))) {
      points[i] = { ...points[i], roll: 0 };
    }
  }
  const both = shift && part !== 'roll' && { width_left: value, width_right: value };
  points[index] = { ...points[index], [part]: value, ...both };
  return { ...spline, points };
}

/**
 * A section as it is drawn while one of its grips is dragged.
 * @param {Section} section
 * @param {import('../../messages.js').SplinePoint} point
 * @returns {Section}
 */
export function sectionWith(section, point) {
  const { width_left = section.width_left, width_right = section.width_right } = point;
  const turn = (point.roll ?? section.roll) - section.roll;
  const left = plus(section.left.map((each) => each * Math.cos(turn)), section.up ?? [],
    Math.sin(turn));
  return { ...section, width_left, width_right, left };
}
