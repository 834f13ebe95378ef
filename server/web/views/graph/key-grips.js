// The keys of a track and their Hermite handles, as things to grab.

import { svg } from '../../dom.js';
import { handleOf, keysBetween } from './keys.js';

/** @typedef {import('../../messages.js').Track} Track */
/** @typedef {import('./plot.js').Plot} Plot */

// Keys that are closer than this on average would only hide the curve.
const KEY_GAP_PX = 4;
// And with less room than this, only the selected key shows its handles.
const HANDLE_GAP_PX = 40;

/**
 * @param {Plot} plot
 * @param {Track} track
 * @param {Set<number>} selection
 * @param {Set<number>} hidden The series to leave out.
 * @returns {SVGElement[] | undefined} Undefined if too many keys are in view.
 */
export function keyMarks(plot, track, selection, hidden) {
  const { time, value } = plot;
  const [first, end] = keysBetween(track, time.from, time.to);
  const gapPx = (time.toPx - time.fromPx) / (end - first);
  if (gapPx < KEY_GAP_PX) return undefined;

  const [handles, keys, chosen] = [svg('g'), svg('g'), svg('g')];
  const radius = gapPx < 16 ? 4 : 6;
  // A key just out of view may have a handle in it.
  for (let index = Math.max(0, first - 1); index <= end && index < track.keys.length; index++) {
    const key = track.keys[index];
    const isChosen = selection.has(index);
    for (const [series, height] of key.value.entries()) {
      if (hidden.has(series)) continue;
      const [x, y] = [time.pixel(key.time_ms), value.pixel(height)];
      if ((isChosen && selection.size === 1) || gapPx >= HANDLE_GAP_PX) {
        handles.append(...handleMarks(plot, track, index, series, `M${x} ${y}`));
      }
      (isChosen ? chosen : keys).append(
        svg('path', {
          class: `key series-${series}${isChosen ? ' selected' : ''}`,
          d: `M${x - radius} ${y}L${x} ${y - radius}L${x + radius} ${y}L${x} ${y + radius}Z`,
          'data-key': index,
          'data-series': series,
        }),
      );
    }
  }
  return [handles, keys, chosen];
}

/** @param {import('./plot.js').Pointer[]} [corners] Of the box that chooses keys. */
export function boxMarks(corners) {
  if (!corners) return [];
  const [a, b] = corners;
  return [svg('path', { class: 'select-box', d: `M${a.x} ${a.y}H${b.x}V${b.y}H${a.x}Z` })];
}

/**
 * @param {Plot} plot
 * @param {Track} track
 * @param {number} index
 * @param {number} series
 * @param {string} fromKey Path data that moves to the key.
 */
function handleMarks({ time, value }, track, index, series, fromKey) {
  return /** @type {const} */ (['in', 'out']).flatMap((side) => {
    const handle = handleOf(track, index, side, series);
    if (!handle) return [];
    const [cx, cy] = [time.pixel(handle.timeMs), value.pixel(handle.value)];
    const data = { 'data-handle': index, 'data-side': side, 'data-series': series };
    return [
      svg('path', { class: 'handle-arm', d: `${fromKey}L${cx} ${cy}` }),
      svg('circle', { class: 'handle', cx, cy, r: 3.5, ...data }),
    ];
  });
}
