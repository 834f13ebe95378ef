// A clock under a new name is a new clock to the server, which would start it from 0.

/** @import {Part} from './gesture.js' */

/** The server's usual lead. It is stated, so that the page knows when the revision takes effect. */
const LEAD_MS = 250;

/**
 * The fields of a PublishRequest that make a renamed clock go on from the old one's reading. Undo
 * and Redo of a rename also replace one clock by another.
 * @param {Part[]} parts
 * @param {import('../catalog.js').Catalog} catalog
 * @param {import('../time.js').Time} time
 */
export function keepClockRunning(parts, catalog, time) {
  const gone = parts.filter(({ before, after }) => before?.clock && !after);
  const come = parts.filter(({ before, after }) => !before && after?.clock);
  const state = gone.length === 1 && come.length === 1 && catalog.get(gone[0].name)?.state?.clock;
  if (!state) return {};
  const seek_ms = time.sharedReadingMs(gone[0].name, time.serverMs() + LEAD_MS);
  const { rate, paused } = state;
  return { lead_ms: LEAD_MS, clock_operations: [{ name: come[0].name, seek_ms, rate, paused }] };
}
