import { invalid } from '../error.js';
import {
  c, check, f64, IN, OUT, readText, refresh, room, SHORT_BUFFER, u32,
} from '../wasm/runtime.js';

/** @import {Target} from './instance.js' */

/**
 * @typedef {object} EventQuery With neither `prefix` nor `targets`, it is for every asset.
 * @property {number} fromMs Server time. The window is from just after this, up to and with the
 *   view's instant.
 * @property {string} [prefix] Every asset under this, where "" means all.
 * @property {readonly Target[]} [targets] And these assets and instances.
 * @property {boolean} [includeFrom] Takes in `fromMs` itself, for the very first tick.
 */

/**
 * @typedef {object} MarkerEvent One pass of a marker.
 * @property {string} name The marker's.
 * @property {string} asset
 * @property {Target | null} target Which of `targets` played it, or null if the prefix found it.
 * @property {number} serverMs
 * @property {number} timeMs What its clock read then.
 */

const EVENT_BYTES = 536;
/** @type {readonly Target[]} */
const NO_TARGETS = [];

/**
 * @param {import('./viewpoint.js').Viewpoint} viewpoint
 * @param {EventQuery} query
 * @param {MarkerEvent[]} out
 */
export function findEvents(viewpoint, query, out) {
  if (typeof query?.fromMs !== 'number') throw invalid('fromMs', 'a number', query?.fromMs);
  const targets = query.targets ?? NO_TARGETS;
  if (!Array.isArray(targets)) throw invalid('targets', 'an array', targets);
  const prefix = viewpoint.text('prefix', query.prefix ?? (query.targets ? undefined : ''));
  let status = SHORT_BUFFER;
  let count = 16;
  let events = 0;
  while (status === SHORT_BUFFER) {
    events = room(count * EVENT_BYTES + 4 * targets.length);
    const ids = events + count * EVENT_BYTES;
    for (let i = 0; i < targets.length; ++i) {
      const { id } = viewpoint.hold(targets[i]);
      u32[(ids >>> 2) + i] = id;
    }
    f64[IN >>> 3] = query.fromMs;
    u32[(IN + 8) >>> 2] = prefix;
    u32[(IN + 12) >>> 2] = ids;
    u32[(IN + 16) >>> 2] = targets.length;
    u32[(IN + 20) >>> 2] = query.includeFrom ? 1 : 0;
    status = c.curvecast_get_events(viewpoint.id, IN, events, count, OUT);
    refresh();
    count = u32[OUT >>> 2];
  }
  check(status);
  if (out.length > 0) out.length = 0;
  for (let at = events; at < events + count * EVENT_BYTES; at += EVENT_BYTES) {
    out.push({
      name: readText(at + 24),
      asset: readText(at + 280),
      target: targets[u32[(at + 16) >>> 2]] ?? null,
      serverMs: f64[at >>> 3],
      timeMs: f64[(at + 8) >>> 3],
    });
  }
  return out;
}
