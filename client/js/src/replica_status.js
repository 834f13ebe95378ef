// Reads how a replica is doing, and what its revisions did.

import { c, check, f64, failure, OUT, readText, readUint64, u32 } from './wasm/runtime.js';

/**
 * @typedef {object} State
 * @property {boolean} ready Whether it has the catalog and the time. Once it has, that stays so.
 * @property {boolean} connected Whether it hears its server and has caught up. Never for a pack.
 * @property {boolean} refused Whether the server has refused the token or the options.
 * @property {boolean} otherEvaluator Whether the server or the pack has another evaluator version,
 *   so that the bits may differ.
 * @property {number} revision The newest that views can show.
 * @property {number} lateRevisions How many that changed something here came after their time.
 * @property {import('./error.js').CurvecastError | null} error Why it is not connected.
 */

/**
 * @typedef {object} Update What one revision did.
 * @property {number} revision
 * @property {number} effectMs The server time from which views show it, normally still to come.
 * @property {string} author
 * @property {string} note
 * @property {{name: string, kind: typeof KINDS[number]}[]} changes In order of name.
 * @property {string[]} problems The assets that this version cannot evaluate, each with why, and
 *   another evaluator version.
 * @property {boolean} fresh Whether the replica started afresh, instead of moving on by one.
 * @property {boolean} late Whether it came after `effectMs`.
 * @property {number} missed How many updates before this one were dropped.
 */

const KINDS = /** @type {const} */ (['CHANGED', 'ADDED', 'DELETED', 'STATE_CHANGED']);

/**
 * @param {number} replica
 * @returns {State}
 */
export function readState(replica) {
  const connection = c.curvecast_check_connection(replica);
  const error = connection === 0 ? null : failure(connection);
  check(c.curvecast_get_state(replica, OUT));
  const at = OUT >>> 2;
  return {
    ready: u32[at + 4] !== 0,
    connected: u32[at + 5] !== 0,
    refused: u32[at + 6] !== 0,
    otherEvaluator: u32[at + 7] !== 0,
    revision: readUint64(OUT),
    lateRevisions: readUint64(OUT + 8),
    error,
  };
}

/**
 * Takes the oldest update that is waiting.
 * @param {number} replica
 * @param {boolean} withChanges A large reload has many names, which are not worth reading unasked.
 * @returns {Update | undefined}
 */
export function nextUpdate(replica, withChanges) {
  check(c.curvecast_next_update(replica, OUT));
  const [author, note, changes, problems, changeCount, problemCount, fresh, late, missed, found] =
    u32.subarray((OUT + 16) >>> 2, (OUT + 56) >>> 2);
  if (!found) return undefined;
  return {
    revision: readUint64(OUT),
    effectMs: f64[(OUT + 8) >>> 3],
    author: readText(author),
    note: readText(note),
    changes: Array.from({ length: withChanges ? changeCount : 0 }, (_, i) => ({
      name: readText(u32[(changes >>> 2) + 2 * i]),
      kind: KINDS[u32[(changes >>> 2) + 2 * i + 1]],
    })),
    problems: Array.from({ length: problemCount }, (_, i) => readText(u32[(problems >>> 2) + i])),
    fresh: fresh !== 0,
    late: late !== 0,
    missed,
  };
}
