// Moves, adds and removes control points, so that a spline stays valid for its kind. Its
// junctions must have been given their positions.

import { isHandle, neighbour, stride } from './layout.js';
import { mix, plus } from './vectors.js';

/** @typedef {import('../../messages.js').Spline} Spline */
/** @typedef {import('../../messages.js').SplinePoint} SplinePoint */

/**
 * What can be dragged: a point, or with `tangent` the tip of its tangent, ahead (1) or behind (-1).
 * @typedef {{index: number, tangent?: number}} Grip
 */

/**
 * @typedef {object} Reshaped
 * @property {SplinePoint[]} points
 * @property {(index: number) => number | undefined} renumber The new index of an old point.
 * @property {number} [added] The index of the new point.
 */

export const PROFILES = /** @type {const} */ (['width_left', 'width_right', 'roll']);
// A tangent is drawn at a third of its length, where the equivalent Bézier handle would be.
export const TANGENT_SHARE = 1 / 3;
const MOST_BEZIER_POINTS = 32;

/** @type {(position: number[]) => SplinePoint} */
const pointAt = (position) => ({ position, tangent: [], channels: {} });

/** @type {(point: SplinePoint, channel: string) => boolean} */
const gives = (point, channel) => Object.hasOwn(point.channels, channel);

/**
 * @param {Spline} spline
 * @param {Grip} grip
 * @param {(vector: number[], times: number) => number[]} shift Adds a multiple of the drag.
 * @returns {Spline}
 */
export function moved(spline, { index, tangent }, shift) {
  const points = [...spline.points];
  if (tangent) {
    points[index] = {
      ...points[index],
      tangent: shift(points[index].tangent, tangent / TANGENT_SHARE),
    };
    return { ...spline, points };
  }
  // A quadratic's handle belongs to two anchors, so it stays.
  const carries = spline.kind === 'CUBIC' && !isHandle(spline, index);
  const handles = carries ? [-1, 1].flatMap((side) => neighbour(spline, index, side)) : [];
  for (const i of [index, ...handles]) {
    points[i] = { ...points[i], position: shift(points[i].position, 1) };
  }
  return { ...spline, points };
}

/**
 * @param {SplinePoint[]} points
 * @param {number} at
 * @param {SplinePoint[]} more
 * @param {number} added
 * @returns {Reshaped}
 */
function inserted(points, at, more, added) {
  return {
    points: [...points.slice(0, at), ...more, ...points.slice(at)],
    renumber: (index) => (index < at ? index : index + more.length),
    added,
  };
}

/**
 * Raises the degree of a single Bézier curve, which keeps its shape.
 * @param {Spline} spline
 * @param {number} u
 */
function elevated({ points, closed }, u) {
  if (points.length >= MOST_BEZIER_POINTS) {
    throw new Error(`A BEZIER spline has at most ${MOST_BEZIER_POINTS} points.`);
  }
  const degree = points.length + (closed ? 1 : 0);
  const at = Math.min(Math.max(Math.round(u * degree), 1), degree - 1);
  const result = inserted(points, at, [pointAt([])], at);
  for (let i = 1; i < degree; i++) {
    const position = mix(points[i % points.length].position, points[i - 1].position, i / degree);
    result.points[i] = { ...result.points[i], position };
  }
  return result;
}

/**
 * Adds a point at a place on the curve. Bézier kinds and lines keep their shape.
 * @param {Spline} spline
 * @param {{u: number, value: number[], tangent: number[]} & Partial<SplinePoint>} place As the
 *   server gives it.
 * @returns {Reshaped}
 */
export function split(spline, place) {
  const { kind, closed } = spline;
  if (kind === 'BEZIER') return elevated(spline, place.u);
  const points = [...spline.points];
  const step = stride(spline);
  const lastSegment = (points.length - (closed ? 0 : kind === 'BSPLINE' ? 3 : 1)) / step - 1;
  const segment = Math.min(Math.floor(place.u), lastSegment);
  const t = place.u - segment;
  const start = kind === 'BSPLINE' ? (segment + 1) % points.length : segment * step;
  const [before, after] = [points[start], points[(start + step) % points.length]];

  const point = pointAt(kind === 'BSPLINE' ? mix(before.position, after.position, t) : place.value);
  // Each half now takes a whole step of u, so the curve passes at half the rate.
  if (kind === 'HERMITE') point.tangent = place.tangent.map((value) => value / 2);
  for (const field of PROFILES) {
    // Beside a point that gives none, giving none leaves the profile as it was.
    if (before[field] !== undefined && after[field] !== undefined) {
      Object.assign(point, { [field]: place[field] });
    }
  }
  // A stepped channel holds its value through a point that gives none.
  point.channels = Object.fromEntries(Object.entries(place.channels ?? {}).filter(([name]) =>
    gives(before, name) && gives(after, name) && !spline.stepped_channels.includes(name)));
  if (step === 1) return inserted(points, start + 1, [point], start + 1);

  const [out, into] = [points[start + 1], points[start + step - 1]];
  const entry = mix(into.position, after.position, t);
  points[start + 1] = { ...out, position: mix(before.position, out.position, t) };
  if (step === 2) return inserted(points, start + 2, [point, pointAt(entry)], start + 2);
  points[start + 2] = { ...into, position: entry };
  /** @param {number} span */
  const handle = (span) => pointAt(plus(place.value, place.tangent, span / 3));
  return inserted(points, start + 2, [handle(-t), point, handle(1 - t)], start + 3);
}

/**
 * Carries an open spline on to a new end point, with its handles on the way there.
 * @param {Spline} spline Not a single BEZIER curve.
 * @param {boolean} atStart
 * @param {number[]} position
 * @returns {Reshaped}
 */
export function extended(spline, atStart, position) {
  const { points } = spline;
  const end = points[atStart ? 0 : points.length - 1];
  const step = stride(spline);
  const more = Array.from({ length: step - 1 }, (_, i) =>
    pointAt(mix(end.position, position, (i + 1) / step)),
  );
  const way = atStart ? plus(end.position, position, -1) : plus(position, end.position, -1);
  more.push({ ...end, on: undefined, position, tangent: spline.kind === 'HERMITE' ? way : [] });
  if (atStart) return inserted(points, 0, more.reverse(), 0);
  return inserted(points, points.length, more, points.length + step - 1);
}

/**
 * Removes a point, and with a Bézier anchor its handles. A handle stands for its anchor.
 * @param {Spline} spline
 * @param {number} index
 * @returns {Reshaped}
 */
export function removed(spline, index) {
  const { points, kind, closed } = spline;
  const step = stride(spline);
  const least = kind === 'BSPLINE' ? 4 : closed ? Math.max(step, 2) : step + 1;
  if (points.length - step < least) {
    throw new Error(`This ${kind} spline needs at least ${least} points.`);
  }
  const anchor = Math.round(index / step) * step;
  let from = anchor - (step === 3 ? 1 : 0);
  if (!closed) from = Math.min(Math.max(from, 0), points.length - step);
  const gone = Array.from({ length: step }, (_, i) => (from + i + points.length) % points.length);
  const kept = points.map((_, i) => i).filter((i) => !gone.includes(i));
  // A closed spline that loses its first anchor must still begin with one.
  if (closed && step === 3 && gone.includes(0)) kept.push(...kept.splice(0, 1));

  const left = kept.map((i) => points[i]);
  const heir = Math.min(Math.max(from, 0), left.length - 1);
  for (const field of PROFILES) {
    const value = gone.map((i) => points[i][field]).find((given) => given !== undefined);
    if (value !== undefined && left.every((point) => point[field] === undefined)) {
      left[heir] = { ...left[heir], [field]: value };
    }
  }
  for (const [name, value] of gone.flatMap((i) => Object.entries(points[i].channels)).reverse()) {
    // A step passes to the next point, so that the stretch beyond that keeps its value.
    const steps = spline.stepped_channels.includes(name) && (closed || from < left.length);
    const at = steps && closed ? Math.max(from, 0) % left.length : heir;
    if (steps ? gives(left[at], name) : left.some((point) => gives(point, name))) continue;
    left[at] = { ...left[at], channels: { ...left[at].channels, [name]: value } };
  }
  return { points: left, renumber: (old) => (gone.includes(old) ? undefined : kept.indexOf(old)) };
}
