// Which spline or route an asset travels on, and what that is made of.

import { leaderOf, named } from '../../assets.js';

/** @typedef {import('../../messages.js').Asset} Asset */
/** @typedef {import('../view.js').Catalog} Catalog */

/** @type {WeakMap<Asset, Asset>} For each mover that has a route of its own, that route. */
const inlineRoutes = new WeakMap();

/**
 * Whether a path is a mover's own route, which has that mover's name and must be sent whole.
 * @param {Asset} path
 */
export const isInline = (path) => Boolean(path.mover);

/**
 * The spline or route that an asset is, or that it travels on.
 * @param {Catalog} catalog
 * @param {Asset | undefined} asset
 * @returns {Asset | undefined}
 */
export function pathOf(catalog, asset) {
  if (!asset || asset.spline || asset.route) return asset;
  const { dolly } = asset;
  if (dolly) return pathOf(catalog, named(catalog, asset, dolly.mover ?? dolly.spline));
  const head = leaderOf(catalog, asset);
  const route = head.mover?.route;
  if (!route) return named(catalog, head, head.mover?.spline);
  if (!inlineRoutes.has(head)) inlineRoutes.set(head, { ...head, route });
  return inlineRoutes.get(head);
}

/**
 * A path, and the routes and splines that it is made of, each once.
 * @param {Catalog} catalog
 * @param {Asset | undefined} path
 */
export function pathsUnder(catalog, path) {
  const found = new Set([path]);
  for (const part of found) {
    if (!part?.route) continue;
    for (const leg of part.route.legs) found.add(named(catalog, part, leg.spline));
  }
  return [...found].filter((part) => part !== undefined);
}

/**
 * What a running order on a path is counted on: the closed spline that a route sets off along, or
 * else the path itself. Cars that pit on different laps then have the same.
 * @param {Catalog} catalog
 * @param {Asset} path
 */
export function courseOf(catalog, path) {
  /** @type {Asset | undefined} */
  let first = path;
  while (first?.route && !first.route.legs[0].reverse) {
    first = named(catalog, first, first.route.legs[0].spline);
  }
  return first?.spline?.closed ? first : path;
}

/**
 * @param {Catalog} catalog
 * @param {Asset | undefined} asset
 * @returns {number | undefined} Unset for an asset that has no path.
 */
export function dimensionsOf(catalog, asset) {
  for (let path = pathOf(catalog, asset); path;) {
    const { position, on } = path.spline?.points[0] ?? {};
    if (position && !on) return position.length;
    path = named(catalog, path, (on ?? path.route?.legs[0])?.spline);
  }
  return undefined;
}
