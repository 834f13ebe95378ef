// Points that lie on another spline. Their specs have no position, so the replica is asked for it.

import { resolve } from '../../assets.js';
import { brief } from '../../numbers.js';
import { uOfPoint } from './point-roles.js';
import { unpack } from './vectors.js';

/** @typedef {import('../../messages.js').Spline} Spline */

/**
 * The indices of the points that are junctions.
 * @param {Spline} spline
 */
export function junctionsOf({ points }) {
  /** @type {number[]} */
  const indices = [];
  points.forEach(({ on }, i) => on && indices.push(i));
  return indices;
}

/**
 * Each spline with a position for each of its junctions.
 * @param {import('../view.js').Api} api
 * @param {{target: object, spline: Spline | undefined}[]} splines
 * @param {object} [moment]
 */
export async function placeJunctions(api, splines, moment) {
  const tied = splines.flatMap(({ target, spline }) => {
    const indices = spline ? junctionsOf(spline) : [];
    return spline && indices.length > 0 ? [{ target, spline, indices }] : [];
  });
  const queries = tied.map(({ target, spline, indices }) =>
    ({ target, axis: 'U', at: indices.map((index) => uOfPoint(spline, index)) }));
  const reply = tied.length > 0 && (await api.call('Sample', { queries, moment }));
  const placed = new Map(tied.map(({ spline, indices }, i) => {
    const { samples, problem } = reply.results[i];
    if (problem) throw Object.assign(new Error(problem.message), { code: problem.code });
    const points = [...spline.points];
    unpack(samples.value, samples.dimensions).forEach((position, j) => {
      points[indices[j]] = { ...points[indices[j]], position };
    });
    return [spline, { ...spline, points }];
  }));
  return splines.map(({ spline }) => spline && (placed.get(spline) ?? spline));
}

/**
 * The spline as the server takes it, with no positions for its junctions.
 * @param {Spline} spline
 * @returns {Spline}
 */
export function authored(spline) {
  const points = spline.points.map((point) => (point.on ? { ...point, position: [] } : point));
  return { ...spline, points };
}

/**
 * Such as `yard/main at the marker “exit”`.
 * @param {string} owner The name of the spline that has the junction.
 * @param {import('../../messages.js').Junction} junction
 */
export function tieText(owner, { spline, marker, point, distance = 0 }) {
  const number = point === undefined ? `distance ${brief(distance)}` : `point ${point}`;
  return `${resolve(owner, spline)} at ${marker === undefined ? number : `the marker “${marker}”`}`;
}
