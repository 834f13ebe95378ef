// A watch that yields whole commits, and outlives its connection.

import { setTimeout as sleep } from 'node:timers/promises';

import { status } from '@grpc/grpc-js';

import { hasCode, isOutage } from './connection.js';

/**
 * @import { Connection } from './connection.js'
 * @import { Asset__Output as Asset } from './generated/curvecast/v1/Asset'
 * @import { Commit__Output as Commit } from './generated/curvecast/v1/Commit'
 * @import { Cursor } from './generated/curvecast/v1/Cursor'
 * @import { WatchResponse__Output as Piece } from './generated/curvecast/v1/WatchResponse'
 */

/**
 * The puts of a snapshot replace every asset that came before.
 * @typedef {{ commit: Commit, snapshot: boolean }} Update
 */

const RETRY_MS = 100;

/**
 * Yields a snapshot of the assets under `prefix`, then each commit once and in order. Another
 * snapshot comes only if the server cannot carry on from the last. Throws if the watch is refused.
 * @param {Connection} connection
 * @param {string} prefix
 * @returns {AsyncGenerator<Update>}
 */
export async function* watch(connection, prefix) {
  /** @type {Cursor | undefined} */
  let cursor;
  for (;;) {
    const call = connection.watch({ prefixes: [prefix], cursor, name: 'node example' });
    try {
      for await (const update of joinPieces(call)) {
        cursor = { revision: update.commit.revision, commit_id: update.commit.commit_id };
        yield update;
      }
    } catch (error) {
      if (hasCode(error, status.OUT_OF_RANGE, status.FAILED_PRECONDITION)) cursor = undefined;
      else if (!isOutage(error)) throw error;
    } finally {
      call.cancel();
    }
    await sleep(RETRY_MS);
  }
}

/**
 * A commit whose last piece never comes is dropped, so the cursor does not pass it.
 * @param {AsyncIterable<Piece>} pieces
 * @returns {AsyncGenerator<Update>}
 */
async function* joinPieces(pieces) {
  /** @type {Update | undefined} */
  let update;
  for await (const { commit, snapshot, continues, continues_asset, more } of pieces) {
    if (!commit) continue; // A bookmark.
    if (continues && update) {
      const whole = update.commit;
      if (continues_asset) extendAsset(whole.puts.at(-1)?.spec, commit.puts.shift()?.spec);
      whole.puts = whole.puts.concat(commit.puts);
      whole.deletes = whole.deletes.concat(commit.deletes);
    } else {
      update = { commit, snapshot };
    }
    if (!more) yield update;
  }
}

/**
 * Adds the further points, keys or frames that `rest` holds. Its other fields are only defaults.
 * @param {Asset | null | undefined} asset
 * @param {Asset | null | undefined} rest
 */
function extendAsset(asset, rest) {
  const body = asset?.kind && asset[asset.kind];
  const further = asset?.kind && rest?.[asset.kind];
  if (!body || !further) throw new Error('A piece continues an asset that was never begun.');
  for (const [field, list] of Object.entries(body)) {
    if (Array.isArray(list)) Reflect.set(body, field, list.concat(Reflect.get(further, field)));
  }
}
