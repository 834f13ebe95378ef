// The named places of a path: its markers, the legs of a route, and a mover's stops and range.

import { resolve } from '../../assets.js';
import { brief } from '../../numbers.js';
import { bake } from './curve.js';
import { uOfPoint } from './point-roles.js';
import { unpack } from './vectors.js';

/** @typedef {import('../view.js').Api} Api */
/** @typedef {import('../../messages.js').Asset} Asset */
/** @typedef {{position: number[], direction: number[], distance: number}} Place */
/** @typedef {Place & {name: string}} NamedPlace */

const MOST_PLACES = 1000;
const COLUMNS = ['VALUE', 'DIRECTION', 'DISTANCE'];
// A marker this near to a route, as a share of the route's length, is on it.
const ON_ROUTE = 1e-6;

/**
 * @param {{value: number[], direction: number[], distance: number[], dimensions: number}} samples
 * @returns {Place[]}
 */
function placesIn({ value, direction, distance, dimensions }) {
  const directions = unpack(direction, dimensions);
  return unpack(value, dimensions)
    .map((position, i) => ({ position, direction: directions[i], distance: distance[i] }));
}

/**
 * @param {Api} api
 * @param {{target: object, axis?: string, at: number[]}[]} lists
 * @returns {Promise<Place[][]>}
 */
export async function samplePlaces(api, lists) {
  const wanted = lists.filter(({ at }) => at.length > 0);
  const queries = wanted.map((list) => ({ ...list, columns: COLUMNS }));
  const { results } = queries.length > 0 ? await api.call('Sample', { queries }) : { results: [] };
  return lists.map((list) => {
    const samples = results[wanted.indexOf(list)]?.samples;
    return samples ? placesIn(samples) : [];
  });
}

/**
 * Finds places that are given by a point or a distance.
 * @param {Api} api
 * @param {{target: object, path: Asset, legs: Place[], length: number}} on
 * @param {import('../../messages.js').PathMarker[]} places
 * @returns {Promise<NamedPlace[]>}
 */
async function find(api, { target, path: { spline }, legs, length }, places) {
  const byPoint = spline ? places.filter(({ point }) => point !== undefined) : [];
  const byDistance = places.filter(({ point }) => !spline || point === undefined);
  // A route's point is where that leg begins, and its last is its end.
  const distances = byDistance.map(({ point, distance = 0 }) =>
    (point === undefined ? distance : (legs[point]?.distance ?? length)));
  const us = byPoint.map(({ point = 0 }) => (spline ? uOfPoint(spline, point) : 0));
  const found = await samplePlaces(api, [{ target, axis: 'U', at: us }, { target, at: distances }]);
  return [byPoint, byDistance].flatMap((list, i) =>
    found[i].map((place, j) => ({ ...place, name: list[j].name })));
}

/**
 * The markers that a spline or a route has of its own.
 * @param {Api} api
 * @param {Parameters<typeof find>[1]} on
 */
function ownMarkers(api, on) {
  const markers = (on.path.spline ?? on.path.route)?.markers.slice(0, MOST_PLACES) ?? [];
  // Past the end a marker is at the end, also on a closed path.
  return find(api, on, markers.map(({ distance = 0, ...marker }) =>
    ({ ...marker, distance: Math.min(distance, on.length) })));
}

/**
 * @param {Api} api
 * @param {object} target
 * @param {Asset} path
 * @returns {Promise<NamedPlace[]>}
 */
async function legStarts(api, target, { name, route }) {
  const legs = route?.legs.slice(0, MOST_PLACES) ?? [];
  const alone = await bake(api,
    legs.map((leg) => ({ target: { asset: { name, route: { legs: [leg] } } }, count: 2 })));
  const at = [0];
  for (const { distances } of alone) at.push(at[at.length - 1] + distances[1]);
  const [starts] = await samplePlaces(api, [{ target, at: at.slice(0, -1) }]);
  return starts.map((place, i) => ({ ...place, name: resolve(name, legs[i].spline) }));
}

/**
 * Those markers of the splines and routes under a route that it passes.
 * @param {Api} api
 * @param {object} target
 * @param {Asset[]} parts
 * @param {number} length
 */
async function passedMarkers(api, target, parts, length) {
  const marked = parts.filter(({ spline, route }) => (spline ?? route)?.markers.length);
  const lists = await Promise.all(marked.map(async (path) => {
    const own = { name: path.name };
    const measure = await api.call('Measure', { target: own });
    const legs = await legStarts(api, own, path);
    return ownMarkers(api, { target: own, path, legs, length: measure.length });
  }));
  const markers = lists.flat().slice(0, MOST_PLACES);
  if (markers.length === 0) return [];
  const points = markers.flatMap(({ position }) => position);
  const { samples } = await api.call('Nearest', { target, points, columns: [...COLUMNS, 'GAP'] });
  return placesIn(samples)
    .map((place, i) => ({ ...place, name: markers[i].name }))
    .filter((_, i) => samples.gap[i] <= ON_ROUTE * length);
}

/**
 * @param {Api} api
 * @param {import('./curve.js').Curve} curve
 * @param {Asset[]} under Its path, and then those that it is made of.
 * @param {number} length
 */
export async function namedPlacesOf(api, { target, path }, under, length) {
  const legs = await legStarts(api, target, path);
  const lists = await Promise.all([
    ownMarkers(api, { target, path, legs, length }),
    passedMarkers(api, target, under.slice(1), length),
  ]);
  return { legs, markers: lists.flat() };
}

/**
 * Where a mover stops, and those ends of its range that it gives, each named for a label.
 * @param {Api} api
 * @param {import('./path-details.js').PathDetails} details Of its path.
 * @param {import('../../messages.js').Mover} mover
 * @returns {Promise<NamedPlace[]>}
 */
export async function stopsOf(api, { curve: { target, path }, markers, legs, measure }, mover) {
  const { from_marker, from_point, from_distance, to_marker, to_point, to_distance } = mover;
  const halts = [
    { name: 'from', marker: from_marker, point: from_point, distance: from_distance || undefined },
    { name: 'to', marker: to_marker, point: to_point, distance: to_distance },
    ...mover.stops.slice(0, MOST_PLACES).map(({ marker, point, distance, wait_ms }) => {
      const name = `stops ${brief(wait_ms / 1000, 3)} s`;
      return { name, marker, distance, point: distance === undefined ? point : undefined };
    }),
  ];
  const marked = halts.flatMap(({ name, marker }) =>
    markers.filter((place) => place.name === marker).map((place) => ({ ...place, name })));
  const numbered = halts.filter(({ marker, point, distance }) =>
    !marker && (point ?? distance) !== undefined);
  return marked.concat(await find(api, { target, path, legs, length: measure.length }, numbered));
}
