// One watch of the server, told to any number of pages.

import { Code, hasCode } from '../api.js';
import { readEvents } from './events.js';
import { PieceJoiner } from './pieces.js';

/** @import {Commit, StoredAsset, WatchResponse} from '../messages.js' */
/** @import {Delivery} from './pieces.js' */

/**
 * `connected` is true once the feed has caught up. A snapshot after the first means that the
 * server's history no longer joins up, as when it has another store.
 * @typedef {{connected: boolean, reason: string, needsToken?: boolean}} Status
 * @typedef {Delivery | Status} News
 * @typedef {(news: News) => void} Listener
 */

const REQUEST = JSON.stringify({ name: 'viewer', bookmark_ms: 500, omit_runs: true });
/** Long enough for a machine that is busy with a build or a game. */
const SILENCE_MS = 10_000;
/** A settled time may be this far ahead of the present. */
const LONGEST_LEAD_MS = 2000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;

/** @param {unknown} error */
function reasonFor(error) {
  // A failure of the network is a TypeError, whose message says nothing of use.
  const tells = error instanceof Error && !(error instanceof TypeError);
  return tells ? error.message : 'It cannot be reached.';
}

export class Feed {
  /** @type {Set<Listener>} */
  #listeners = new Set();
  /** @type {Status | undefined} */
  #status;
  /** @type {string | undefined} */
  #cursor;
  #retryMs = FIRST_RETRY_MS;

  // A page that joins gets a revision that is in effect and then the later ones, so that it knows
  // a clock's present state as well as its next.
  /** @type {Commit | undefined} */
  #settled;
  /** @type {Map<string, StoredAsset>} */
  #assets = new Map();
  /** @type {Commit[]} */
  #pending = [];

  /** @param {Listener} listener */
  join(listener) {
    this.#listeners.add(listener);
    if (this.#settled) {
      const commit = { ...this.#settled, puts: [...this.#assets.values()], deletes: [] };
      listener({ commit, snapshot: true });
    }
    for (const commit of this.#pending) listener({ commit, snapshot: false });
    if (this.#status) listener(this.#status);
  }

  /** @param {Listener} listener */
  leave(listener) {
    this.#listeners.delete(listener);
  }

  /**
   * Watches, and reconnects, until `signal` is aborted. A later run carries on from there.
   * @param {AbortSignal} signal
   */
  async run(signal) {
    while (!signal.aborted) {
      let needsToken = false;
      const reason = await this.#watch(signal).catch((error) => {
        needsToken = hasCode(error, Code.UNAUTHENTICATED);
        return reasonFor(error);
      });
      if (signal.aborted) return;
      this.#setStatus({ connected: false, reason, needsToken });
      await new Promise((resume) => setTimeout(resume, this.#retryMs));
      this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    }
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<string>} Why it ended.
   */
  async #watch(signal) {
    const joiner = new PieceJoiner();
    const url = `/v1/Watch?request=${encodeURIComponent(REQUEST)}`;
    const options = { lastId: this.#cursor, silenceMs: SILENCE_MS, signal };
    for await (const { event, data, id } of readEvents(url, options)) {
      if (event === 'failure') {
        const { code, message } = JSON.parse(data).error;
        // The token's prefixes have changed, or the store has lost commits.
        if (code === Code.FAILED_PRECONDITION) this.#cursor = undefined;
        return message;
      }
      /** @type {WatchResponse} */
      const piece = JSON.parse(data);
      const delivery = joiner.add(piece);
      if (delivery) this.#deliver(delivery);
      this.#cursor = id ?? this.#cursor;
      if (piece.settled_ms === undefined) continue;
      this.#settle(piece.settled_ms - LONGEST_LEAD_MS);
      this.#setStatus({ connected: true, reason: '' });
      this.#retryMs = FIRST_RETRY_MS;
    }
    return 'It closed the connection.';
  }

  /** @param {Delivery} delivery */
  #deliver(delivery) {
    if (delivery.snapshot) {
      this.#assets.clear();
      this.#pending = [delivery.commit];
      this.#settle(Infinity);
    } else {
      this.#pending.push(delivery.commit);
    }
    for (const listener of this.#listeners) listener(delivery);
  }

  /** @param {number} settledMs */
  #settle(settledMs) {
    for (const commit of this.#pending.filter(({ effect_ms }) => effect_ms <= settledMs)) {
      for (const name of commit.deletes) this.#assets.delete(name);
      for (const stored of commit.puts) this.#assets.set(stored.spec.name, stored);
      this.#settled = { ...commit, puts: [] };
      this.#pending.shift();
    }
  }

  /** @param {Status} status */
  #setStatus(status) {
    if (this.#status?.reason === status.reason) return;
    this.#status = status;
    for (const listener of this.#listeners) listener(status);
  }
}
