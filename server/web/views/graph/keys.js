// Finds a track's keys and their handles.

import { clamp, firstWhere } from './scale.js';

/** @typedef {import('../../messages.js').Track} Track */
/** @typedef {'in' | 'out'} Side */

/**
 * The times of the first and the last key.
 * @param {Track} track
 * @returns {[number, number]}
 */
export function endsOf({ keys }) {
  return [keys[0].time_ms, keys[keys.length - 1].time_ms];
}

/**
 * The index of the first key from `fromMs` on, and that of the first after `toMs`.
 * @param {Track} track
 * @param {number} fromMs
 * @param {number} toMs
 * @returns {[number, number]}
 */
export function keysBetween({ keys }, fromMs, toMs) {
  return [
    firstWhere(keys.length, (i) => keys[i].time_ms >= fromMs),
    firstWhere(keys.length, (i) => keys[i].time_ms > toMs),
  ];
}

/**
 * A track that is the same between two times, and small enough to send on each move of the pointer.
 * A stretch depends on two keys to either side, and in a smooth loop on the two at either end.
 * @param {Track} track
 * @param {number} fromMs
 * @param {number} toMs
 * @returns {Track}
 */
export function excerpt(track, fromMs, toMs) {
  const [first, end] = keysBetween(track, fromMs, toMs);
  const count = track.keys.length;
  const keys = track.keys.filter(
    (_, i) => i < 2 || i >= count - 2 || (i >= first - 2 && i < end + 2),
  );
  return { ...track, clock: '', markers: [], keys };
}

/**
 * Where a key's Hermite handle is, if it has one on that side.
 * @param {Track} track
 * @param {number} index
 * @param {Side} side
 * @param {number} series
 */
export function handleOf({ keys }, index, side, series) {
  const key = keys[index];
  const neighbour = keys[side === 'in' ? index - 1 : index + 1];
  if (!neighbour || (side === 'in' ? neighbour : key).interp !== 'HERMITE') return undefined;
  const intervalMs = neighbour.time_ms - key.time_ms;
  if (intervalMs === 0) return undefined;
  const reachMs = intervalMs * (key[`${side}_weight`] ?? 1 / 3);
  const value = key.value[series] + (key[`${side}_slope`][series] ?? 0) * reachMs;
  return { timeMs: key.time_ms + reachMs, value, intervalMs };
}

/**
 * Sets the slope and the weight that put a handle as near as it can be to a place.
 * @param {Track} track
 * @param {number} index
 * @param {Side} side
 * @param {number} series
 * @param {{timeMs: number, value: number}} place
 */
export function moveHandle(track, index, side, series, { timeMs, value }) {
  const handle = handleOf(track, index, side, series);
  if (!handle) return;
  const key = track.keys[index];
  const weight = clamp(Number(((timeMs - key.time_ms) / handle.intervalMs).toFixed(3)), 0.01, 1);
  const slopes = key.value.map((_, i) => key[`${side}_slope`][i] ?? 0);
  const slope = (value - key.value[series]) / (weight * handle.intervalMs);
  slopes[series] = Number(slope.toPrecision(4));
  key[`${side}_weight`] = weight;
  key[`${side}_slope`] = slopes;
}

/**
 * The least and the greatest value of the keys and their handles.
 * @param {Track} track
 * @param {Set<number>} hidden The series to leave out.
 * @param {import('../../messages.js').Bounds} [bounds] To take in as well.
 * @returns {[number, number]}
 */
export function valueRange(track, hidden, bounds) {
  let [least, most] = [Infinity, -Infinity];
  /** @param {number | undefined} value */
  const include = (value) => {
    least = Math.min(least, value ?? least);
    most = Math.max(most, value ?? most);
  };
  for (const series of track.keys[0].value.keys()) {
    if (hidden.has(series)) continue;
    include(bounds?.min[series]);
    include(bounds?.max[series]);
    track.keys.forEach((key, index) => {
      include(key.value[series]);
      include(handleOf(track, index, 'in', series)?.value);
      include(handleOf(track, index, 'out', series)?.value);
    });
  }
  return [least, most];
}
