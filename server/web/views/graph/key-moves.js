// What a drag does to keys, as the moves of a Reshape.

import { snaps } from '../snap-button.js';
import { keysBetween } from './keys.js';
import { clamp } from './scale.js';

/** @import {Track} from '../../messages.js' */
/** @import {Plot, Pointer} from './plot.js' */
/** @import {Scale} from './scale.js' */

/**
 * @typedef {{timeMs: number, value: number}} Place
 * @typedef {{key: number, time_ms: number, value?: number[], component?: number, dragged?: boolean
 *   }} KeyMove
 */

const SNAP_PX = 7;
const GRID_PX = 44;
// A hand that drags a key through time wobbles this much, which near 1 is a large turn.
const ROTATION_WOBBLE_PX = 5;

/**
 * The nearest of some numbers if it is within reach, or else the nearest round one.
 * @param {Scale} scale
 * @param {number} wanted
 * @param {number[]} others
 */
function snapped(scale, wanted, others) {
  const nearest = (/** @type {number[]} */ all) =>
    all.reduce((a, b) => (Math.abs(b - wanted) < Math.abs(a - wanted) ? b : a), Infinity);
  const other = nearest(others);
  if (Math.abs(other - wanted) <= SNAP_PX * scale.perPixel) return other;
  const round = nearest(scale.ticks(GRID_PX));
  return Math.abs(round - wanted) <= 2 * GRID_PX * scale.perPixel ? round : scale.tidy(wanted);
}

/**
 * Where a drag takes a key or a handle. Shift keeps it to one axis.
 * @param {Plot} plot
 * @param {Track} track
 * @param {{origin: Place, start: Pointer, series: number, moving: Set<number>}} drag
 * @param {Pointer} pointer
 * @returns {Place}
 */
export function placeOf({ time, value }, track, { origin, start, series, moving }, pointer) {
  const [across, up] = [pointer.x - start.x, pointer.y - start.y];
  const sideways = Math.abs(across) >= Math.abs(up);
  const wobblePx = track.rotation && sideways ? ROTATION_WOBBLE_PX : 1;
  const [first, end] = keysBetween(track, time.from, time.to);
  const others = () => track.keys.slice(first, end).filter((_, i) => !moving.has(first + i));
  /** @type {(scale: Scale, from: number, pixels: number, near: () => number[]) => number} */
  const along = (scale, from, pixels, near) => {
    const wanted = scale.at(scale.pixel(from) + pixels);
    return snaps(pointer) ? snapped(scale, wanted, near()) : scale.tidy(wanted);
  };
  return {
    timeMs: Math.abs(across) < 1 || (pointer.shift && !sideways) ? origin.timeMs
      : along(time, origin.timeMs, across, () => others().map((key) => key.time_ms)),
    value: Math.abs(up) < wobblePx || (pointer.shift && sideways) ? origin.value
      : along(value, origin.value, up, () => others().map((key) => key.value[series])),
  };
}

/**
 * Moves keys as one of them goes to a place, as far as the keys that stay allow.
 * @param {Track} track
 * @param {Set<number>} moving
 * @param {number} index
 * @param {number} series
 * @param {Place} place
 * @returns {KeyMove[]} None if nothing would change.
 */
export function keyMoves({ keys }, moving, index, series, place) {
  let [earliest, latest] = [-Infinity, Infinity];
  for (const i of moving) {
    const gapTo = (/** @type {number} */ other) =>
      (keys[other] && !moving.has(other) ? keys[other].time_ms - keys[i].time_ms : undefined);
    earliest = Math.max(earliest, gapTo(i - 1) ?? -Infinity);
    latest = Math.min(latest, gapTo(i + 1) ?? Infinity);
  }
  const byMs = clamp(place.timeMs - keys[index].time_ms, earliest, latest);
  const by = place.value - keys[index].value[series];
  if (byMs === 0 && by === 0) return [];
  /** @type {(number: number, change: number) => number} Without the noise of the sum. */
  const sum = (number, change) =>
    (change === 0 ? number : Number((number + change).toPrecision(15)));

  /** @type {KeyMove[]} */
  const moves = [];
  for (const key of [...moving].sort((a, b) => a - b)) {
    // Rounding must not put a key past the one that it stops at.
    let next = key + 1;
    while (byMs === latest && moving.has(next)) next++;
    const before = moving.has(key - 1) ? moves.at(-1) : keys[key - 1];
    const time_ms = clamp(sum(keys[key].time_ms, byMs), before?.time_ms ?? -Infinity,
      moving.has(next) ? Infinity : (keys[next]?.time_ms ?? Infinity));
    const value = [key === index ? place.value : sum(keys[key].value[series], by)];
    moves.push({ key, time_ms, ...(by !== 0 && { value, component: series, dragged: true }) });
  }
  return moves;
}

/**
 * A track with its keys where some moves put them, and nothing else changed. It stands in for the
 * answer of a Reshape on a track that is too long to ask about at each move of the pointer.
 * @param {Track} track
 * @param {KeyMove[]} moves
 * @returns {Track}
 */
export function roughlyMoved(track, moves) {
  const keys = [...track.keys];
  for (const { key, time_ms, value, component = 0 } of moves) {
    const old = keys[key].value;
    keys[key] = { ...keys[key], time_ms, value: value ? old.with(component, value[0]) : old };
  }
  const [startMs, endMs] = [keys[0].time_ms, keys[keys.length - 1].time_ms];
  const markers = track.markers.map((marker) =>
    ({ ...marker, time_ms: clamp(marker.time_ms, startMs, endMs) }));
  return { ...track, keys, markers };
}
