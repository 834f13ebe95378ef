// Baked curves: each once as a whole, and again finely where it is in view.

import { authored, junctionsOf, placeJunctions } from './junctions.js';
import { visibleRuns } from './polyline.js';
import { boxAround, gap, unpack } from './vectors.js';

/** @typedef {import('../view.js').Api} Api */
/** @typedef {import('./viewport.js').Viewport} Viewport */
/** @typedef {import('../../messages.js').Spline} Spline */
/** @typedef {import('../../messages.js').Asset} Asset */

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
const SIZING_SAMPLES = 62; // 61 steps, a prime, so that they spread round a route of many laps.

export class Curve {
  /** @type {Line | undefined} */
  whole;
  /** @type {Line | undefined} `whole`, with what is in view baked finely. */
  line;
  /** @type {Spline | undefined} The spline with a position for each junction, once it is baked. */
  placed;
  viewportVersion = -1;
  /** 0 until the curve's size is known. */
  tolerance = 0;
  finest = 0;

  /**
   * @param {Asset} path A spline or a route.
   * @param {object} [options]
   * @param {boolean} [options.inline] Whether it is sent whole, and not by its name.
   * @param {{from: number, to: number}} [options.range] The part to bake, by `u`.
   * @param {number} [options.start] For an excerpt, the whole spline's `u` where its own is 0.
   */
  constructor(path, { inline = false, range, start = 0 } = {}) {
    const { name, spline, route } = path;
    this.path = path;
    /** Its name in the catalog, unless it is sent inline. */
    this.name = inline ? undefined : name;
    this.range = range;
    this.start = start;
    const asset = inline && { name, route, spline: spline && authored(spline) };
    this.target = asset ? { asset } : { name };
    this.closed = Boolean((spline ?? route)?.closed);
    this.pointCount = (spline?.points ?? route?.legs ?? []).length;
    this.junctions = spline ? junctionsOf(spline) : [];
    this.slack = this.pointCount > LONG_POINTS ? LONG_SLACK : 1;
    if (spline?.points.every((point) => point.position.length > 0)) {
      this.placed = spline;
      this.setSize(spline.points.map((point) => point.position));
    }
  }

  /** @param {number[][]} reach Some places that span the curve. */
  setSize(reach) {
    const { min, max } = boxAround(reach);
    const points = this.path.spline?.points ?? [];
    const tangent = points.reduce((most, p) => Math.max(most, Math.hypot(...p.tangent)), 0);
    this.finest = 1e-11 * (Math.max(Math.hypot(...min), Math.hypot(...max), tangent) || 1);
    const size = Math.max(gap(min, max), tangent / 4);
    this.tolerance = Math.max(size * WHOLE_TOLERANCE * this.slack, this.finest);
  }
}

/**
 * @param {Api} api
 * @param {object[]} jobs
 * @param {object} [moment]
 * @returns {Promise<Line[]>}
 */
export async function bake(api, jobs, moment) {
  if (jobs.length === 0) return [];
  const columns = ['VALUE', 'DISTANCE'];
  const request = { jobs: jobs.map((job) => ({ ...job, columns })), moment };
  /** @type {Line[]} */
  const lines = jobs.map(() => ({ positions: [], distances: [] }));
  for (const { job, samples } of await api.collect('Bake', request)) {
    lines[job].positions.push(...unpack(samples.value, samples.dimensions));
    lines[job].distances.push(...samples.distance);
  }
  return lines;
}

/**
 * Asks for what the specs of routes and of splines with junctions leave open: where they are.
 * @param {Api} api
 * @param {Curve[]} curves
 * @param {object} [moment]
 */
async function locate(api, curves, moment) {
  const jobs = curves.map(({ target }) => ({ target, count: SIZING_SAMPLES }));
  const splines = curves.map(({ target, path }) => ({ target, spline: path.spline }));
  const [lines, placed] =
    await Promise.all([bake(api, jobs, moment), placeJunctions(api, splines, moment)]);
  curves.forEach((curve, i) => {
    curve.placed = placed[i];
    curve.setSize(lines[i].positions);
  });
}

/**
 * The stretches of a curve that are too coarse for the view, each with the job that refines it.
 * @param {Curve} curve
 * @param {Line} whole
 * @param {Viewport} viewport
 */
function coarseStretches(curve, { positions, distances }, viewport) {
  const errorPx = curve.tolerance * viewport.scale;
  if (errorPx <= COARSEST_PX * curve.slack) return [];
  const runs = visibleRuns(positions, viewport, errorPx + 100);
  const sent = curve.name === undefined ? runs.length * curve.pointCount : 0;
  if (runs.length > MOST_STRETCHES || sent > MOST_INLINE_POINTS) return [];
  const tolerance = Math.max((FINE_TOLERANCE_PX * curve.slack) / viewport.scale, curve.finest);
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
 * Gives each curve a `line` that is good for the view, in a few calls for all.
 * @param {Api} api
 * @param {Curve[]} curves
 * @param {Viewport} viewport
 * @param {object} [moment] The revision to bake. Unset means the newest.
 */
export async function bakeCurves(api, curves, viewport, moment) {
  const fresh = curves.filter((curve) => !curve.whole);
  await locate(api, fresh.filter((curve) => curve.tolerance === 0), moment);
  const wholes = await bake(
    api,
    fresh.map(({ target, tolerance, range }) => ({ target, tolerance, axis: 'U', ...range })),
    moment,
  );
  fresh.forEach((curve, i) => {
    const { distances } = wholes[i];
    // The server wraps the distance of a closed spline's end to 0.
    if (curve.closed) distances[distances.length - 1] = Infinity;
    curve.whole = wholes[i];
  });

  const { version } = viewport;
  const plans = curves.flatMap((curve) => {
    const { whole } = curve;
    if (!whole || curve.viewportVersion === version) return [];
    return [{ curve, whole, stretches: coarseStretches(curve, whole, viewport) }];
  });
  const jobs = plans.flatMap((plan) => plan.stretches.map((stretch) => stretch.job));
  const refined = await bake(api, jobs, moment);
  for (const { curve, whole, stretches } of plans) {
    const parts = refined.splice(0, stretches.length);
    const positions = parts.map((part) => part.positions);
    const distances = parts.map((part) => part.distances);
    curve.viewportVersion = version;
    curve.line = {
      positions: splice(whole.positions, stretches, positions),
      distances: splice(whole.distances, stretches, distances),
    };
  }
}
