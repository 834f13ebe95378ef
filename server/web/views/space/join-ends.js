// Makes a junction of an end that was dropped on another spline.

import { partsOf } from '../../assets.js';
import { Clash, merge } from '../../edits/merge.js';
import { referenceTo } from '../../edits/references.js';
import { authored } from './junctions.js';
import { withMoves } from './point-moves.js';
import { dot, plus, unit } from './vectors.js';

/** @import {Asset, Junction, Spline} from '../../messages.js' */
/** @import {Reshaped, Reshaping} from '../reshaping.js' */
/** @import {PointMove} from './point-moves.js' */

// An end that arrives within about 20 degrees of square makes a crossroads, and is not bent.
const SQUARE_COSINE = 0.35;

/**
 * Whether one asset is built on another, directly or not.
 * @param {Reshaping} reshaping
 * @param {string} name
 * @param {string} part
 */
function isBuiltOn(reshaping, name, part) {
  const reached = new Set([name]);
  for (const each of reached) {
    const spec = reshaping.specOf(each);
    for (const next of spec ? partsOf(spec) : []) reached.add(next);
  }
  return reached.has(part);
}

/**
 * @param {Asset} asset
 * @param {number} index
 * @param {Junction} on
 * @returns {Asset}
 */
function tied(asset, index, on, spline = /** @type {Spline} */ (asset.spline)) {
  const points = spline.points.with(index, { ...spline.points[index], on });
  return { ...asset, spline: authored({ ...spline, points }) };
}

/**
 * Ties the host to the end, which stays an ordinary point. The host may get a new point.
 * @param {Reshaping} reshaping
 * @param {PointMove[]} moves
 * @param {number} end
 * @param {{name: string, point?: number}} host
 * @param {number} u The place on the host.
 */
async function tieHost(reshaping, moves, end, { name, point }, u) {
  const own = await reshaping.ask({ move_points: { moves } });
  const stored = /** @type {Asset} */ (reshaping.specOf(name));
  // These two kinds do not pass through a new point of their own.
  if (point === undefined && stored.spline?.kind === 'BEZIER') {
    throw new Error(`${name} is built on this spline, and a BEZIER joins only at its ends.`);
  }
  const split = { u, exact: stored.spline?.kind === 'BSPLINE' };
  /** @type {Reshaped} */
  const other = point === undefined
    ? await reshaping.query('Reshape', { target: { name }, split })
    : { asset: stored, dependents: [], added: point, error: 0 };
  const index = other.added ?? 0;
  if (stored.spline?.points[point ?? -1]?.on) {
    throw new Error(`Point ${index} of ${name} is a junction already.`);
  }

  const specs = new Map(own.dependents.map((spec) => [spec.name, spec]));
  const moved = specs.get(name);
  const host = moved && point === undefined
    ? (await reshaping.query('Reshape', { target: { asset: moved }, split })).asset
    : (moved ?? other.asset);
  const on = { spline: referenceTo(name, own.asset.name), point: end, corner: true };
  specs.set(name, tied(host, index, on));
  for (const spec of other.dependents) {
    const base = reshaping.specOf(spec.name);
    try {
      specs.set(spec.name, merge(base, spec, specs.get(spec.name) ?? base));
    } catch (error) {
      if (!(error instanceof Clash)) throw error;
      throw new Error(`Add a point to ${name} there first, so that ${spec.name} keeps its places.`);
    }
  }
  reshaping.take(own.asset, [...specs.values()]);
}

/**
 * Gives `reshaping` the specs in which the end has moved and is a junction. If the host is itself
 * built on this spline, it is the host that is tied, so that there is no cycle.
 * @param {Reshaping} reshaping
 * @param {Spline} spline With positions for its junctions.
 * @param {PointMove[]} moves They take the end onto the host.
 * @param {number} end
 * @param {{name: string, point?: number}} host
 */
export async function tie(reshaping, spline, moves, end, host) {
  const { base } = reshaping;
  const moved = withMoves(spline, moves);
  const { position } = moved.points[end];
  const { samples } = await reshaping.query('Nearest',
    { target: { name: host.name }, points: position, all_columns: true });
  if (isBuiltOn(reshaping, host.name, base.name)) {
    return tieHost(reshaping, moves, end, host, samples.u[0]);
  }
  const inwards = unit(plus(moved.points[end === 0 ? 1 : end - 1].position, position, -1));
  const on = {
    spline: referenceTo(base.name, host.name),
    ...(host.point === undefined ? { distance: samples.distance[0] } : { point: host.point }),
    corner: Math.abs(dot(inwards, samples.direction)) < SQUARE_COSINE,
  };
  await reshaping.ask({ become: { asset: tied(base, end, on, moved) } });
}
