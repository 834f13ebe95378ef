// Where other assets name a spline's points by index, which an edit must renumber.

import { resolve } from '../../assets.js';

/**
 * @typedef {object} PointPlace
 * @property {number} point
 * @property {string} what What the asset does there, such as "stops".
 * @property {(point: number) => void} move Changes the spec that the place was found in.
 */

/**
 * @param {import('../../messages.js').Asset} spec
 * @param {string} splineName
 * @returns {PointPlace[]}
 */
export function pointPlaces({ name, spline, route, mover }, splineName) {
  /** @type {PointPlace[]} */
  const places = [];
  const isOnIt = (/** @type {{spline: string}} */ user) =>
    resolve(name, user.spline) === splineName;
  /** @type {<K extends string>(holder: {[key in K]?: number}, key: K, what: string) => void} */
  const add = (holder, key, what) => {
    const point = holder[key];
    if (point !== undefined) places.push({ point, what, move: (to) => (holder[key] = to) });
  };

  for (const { on } of spline?.points ?? []) {
    if (on && isOnIt(on)) add(on, 'point', 'has a junction');
  }
  for (const leg of (route ?? mover?.route)?.legs.filter(isOnIt) ?? []) {
    add(leg, 'from_point', 'has a leg that begins');
    add(leg, 'to_point', 'has a leg that ends');
  }
  if (mover && isOnIt(mover)) {
    add(mover, 'from_point', 'has a range that begins');
    add(mover, 'to_point', 'has a range that ends');
    for (const stop of mover.stops) {
      if (!stop.marker && stop.distance === undefined) add(stop, 'point', 'stops');
    }
  }
  return places;
}
