// Curves as the server bakes them: each once as a whole, and again finely where it is in view.

import { visibleRuns } from './polyline.js';
import { boxAround, gap, unpack } from './vectors.js';

/** @typedef {import('../view.js').Api} Api */
/** @typedef {import('./lens.js').Lens} Lens */
/** @typedef {import('../../messages.js').Spline} Spline */

/**
 * @typedef {object} Line
 * @property {number[][]} positions
 * @property {number[]} distances Along the spline. The end of a closed one is Infinity.
 */

const WHOLE_TOLERANCE = 1 / 8000; // Of the curve's size.
const FINE_TOLERANCE_PX = 0.1;
const COARSEST_PX = 0.25;
// A long spline may wiggle at every point, and is baked less finely to stay quick to send and draw.
const LONG_POINTS = 5000;
const LONG_SLACK = 5;
// Each stretch is a job, and each job of an inline spline carries a copy of it.
const MOST_STRETCHES = 200;
const MOST_INLINE_POINTS = 20000;

export class Curve {
  /** @type {Line | undefined} */
  whole;
  /** @type {Line | undefined} `whole`, with what is in view baked finely. */
  line;
  lensVersion = -1;

  /**
   * @param {Spline} spline
   * @param {string} [name] Its name in the catalog. Without one, it is sent inline.
   * @param {{from: number, to: number}} [range] The part to bake, by `u`.
   */
  constructor(spline, name, range) {
    this.spline = spline;
    this.name = name;
    this.range = range;
    this.target = name === undefined ? { asset: { spline } } : { name };
    const reach = spline.points.map((point) => point.position);
    const { min, max } = boxAround(reach);
    const tangent = spline.points.reduce((most, p) => Math.max(most, Math.hypot(...p.tangent)), 0);
    this.finest = 1e-11 * (Math.max(Math.hypot(...min), Math.hypot(...max), tangent) || 1);
    this.slack = spline.points.length > LONG_POINTS ? LONG_SLACK : 1;
    const size = Math.max(gap(min, max), tangent / 4);
    this.tolerance = Math.max(size * WHOLE_TOLERANCE * this.slack, this.finest);
  }
}

/**
 * @param {Api} api
 * @param {object[]} jobs
 * @returns {Promise<Line[]>}
 */
async function bake(api, jobs) {
  if (jobs.length === 0) return [];
  const columns = ['VALUE', 'DISTANCE'];
  const pieces = await api.collect('Bake', { jobs: jobs.map((job) => ({ ...job, columns })) });
  /** @type {Line[]} */
  const lines = jobs.map(() => ({ positions: [], distances: [] }));
  for (const { job, samples } of pieces) {
    lines[job].positions.push(...unpack(samples.value, samples.dimensions));
    lines[job].distances.push(...samples.distance);
  }
  return lines;
}

/**
 * The stretches of a curve that are too coarse for the view, each with the job that refines it.
 * @param {Curve} curve
 * @param {Line} whole
 * @param {Lens} lens
 */
function coarseStretches(curve, { positions, distances }, lens) {
  const errorPx = curve.tolerance * lens.scale;
  if (errorPx <= COARSEST_PX * curve.slack) return [];
  const runs = visibleRuns(positions, lens, errorPx + 100);
  const sent = curve.name === undefined ? runs.length * curve.spline.points.length : 0;
  if (runs.length > MOST_STRETCHES || sent > MOST_INLINE_POINTS) return [];
  const tolerance = Math.max((FINE_TOLERANCE_PX * curve.slack) / lens.scale, curve.finest);
  return runs.map(({ first, last }) => {
    const to = Number.isFinite(distances[last]) ? distances[last] : undefined;
    return { first, last, job: { target: curve.target, from: distances[first], to, tolerance } };
  });
}

/**
 * @template T
 * @param {T[]} whole
 * @param {{first: number, last: number}[]} stretches In order. Two may share a vertex.
 * @param {T[][]} parts What takes the place of each. The last vertex stays that of `whole`.
 */
function splice(whole, stretches, parts) {
  let next = 0;
  const joined = stretches.flatMap(({ first, last }, i) => {
    const before = whole.slice(next, first);
    next = last;
    return before.concat(parts[i].slice(0, -1));
  });
  return joined.concat(whole.slice(next));
}

/**
 * Gives each curve a `line` that is good for the view, in at most two calls.
 * @param {Api} api
 * @param {Curve[]} curves
 * @param {Lens} lens
 */
export async function bakeCurves(api, curves, lens) {
  const fresh = curves.filter((curve) => !curve.whole);
  const wholes = await bake(
    api,
    fresh.map(({ target, tolerance, range }) => ({ target, tolerance, axis: 'U', ...range })),
  );
  fresh.forEach((curve, i) => {
    const { distances } = wholes[i];
    // The server wraps the distance of a closed spline's end to 0.
    if (curve.spline.closed) distances[distances.length - 1] = Infinity;
    curve.whole = wholes[i];
  });

  const { version } = lens;
  const plans = curves.flatMap((curve) => {
    const { whole } = curve;
    if (!whole || curve.lensVersion === version) return [];
    return [{ curve, whole, stretches: coarseStretches(curve, whole, lens) }];
  });
  const jobs = plans.flatMap((plan) => plan.stretches.map((stretch) => stretch.job));
  const refined = await bake(api, jobs);
  for (const { curve, whole, stretches } of plans) {
    const parts = refined.splice(0, stretches.length);
    const positions = parts.map((part) => part.positions);
    const distances = parts.map((part) => part.distances);
    curve.lensVersion = version;
    curve.line = {
      positions: splice(whole.positions, stretches, positions),
      distances: splice(whole.distances, stretches, distances),
    };
  }
}
