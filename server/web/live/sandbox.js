// Plays assets that the server does not have now: a drag's draft, or an earlier version.

import { encodePack, Replica } from '/package/api.js';
import { MAIN_CLOCK } from '../assets.js';
import { Evaluator } from './evaluator.js';

/** @import {Asset, StoredAsset} from '../messages.js' */

/** Later than any edit of a real catalog, as that of a draft is. */
const DRAFT_REVISION = 2 ** 52;

/**
 * A replica of its own, by the page's server time. Close it when it is no longer needed.
 * @param {StoredAsset[]} assets With all that they refer to, and the clock "main".
 * @param {() => number} serverMs
 * @param {Asset[]} [edited] Specs to publish over those, now, with every asset built on them.
 */
export async function openSandbox(assets, serverMs, edited = []) {
  const nowMs = serverMs();
  const revision = DRAFT_REVISION;
  const before = new Map(assets.map((stored) => [stored.spec.name, stored]));
  const puts = edited.map((spec) => ({
    spec,
    revision: spec === before.get(spec.name)?.spec ? before.get(spec.name)?.revision : revision,
    edit: { revision },
  }));
  const replica = await Replica.openPack(await encodePack(/** @type {any} */ ({
    snapshot: { revision: revision - 1, puts: assets },
    commits: puts.length > 0 ? [{ revision, effect_ms: nowMs, puts }] : [],
    from_ms: nowMs,
  })));
  // Where a pack's clock is set, the replica works out the phases of later edits as a server would.
  for (const { spec } of puts.length > 0 ? assets : []) {
    if (spec.clock) replica.setClock({ name: spec.name }, nowMs - 1);
  }
  return new Evaluator(replica, serverMs);
}

/** A replica with nothing but the clock "main", which the page may set as it likes. */
export async function openOwnClock() {
  const main = { spec: { name: MAIN_CLOCK, clock: {} }, state: { clock: { rate: 1 } } };
  return Replica.openPack(await encodePack({ snapshot: { puts: [main] } }));
}
