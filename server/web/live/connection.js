// The page's replica of the server, and the news that it brings.

import { Replica } from '/package/entries/browser_tools.js';
import { authorization } from '../token.js';
import { Evaluator } from './evaluator.js';

/** @import {State, Update} from '/package/api.js' */
/** @import {StoredAsset} from '../messages.js' */

/**
 * What the catalog must do to reach a revision. With `snapshot`, the puts are all that there is.
 * One after the first means that the server's history no longer joins up, as with another store.
 * @typedef {{revision: number, puts: StoredAsset[], deletes: string[], snapshot: boolean}} Delivery
 */

/** @typedef {{connected: boolean, reason: string, needsToken?: boolean}} Status */

/**
 * @typedef {object} Listener
 * @property {(evaluator: Evaluator) => void} ready Called once, before the first delivery.
 * @property {(delivery: Delivery) => void} delivered
 * @property {(status: Status) => void} status
 */

/** A revision that changes nothing that the token may read makes no update, so it is looked for. */
const QUIET_REVISIONS_MS = 250;

/**
 * @param {State} state
 * @returns {Status | undefined} Nothing while the first attempt is under way.
 */
function statusOf({ ready, connected, error }) {
  if (ready && connected) return { connected, reason: '' };
  if (!error || error.message.startsWith('no answer yet')) return undefined;
  // The replica's own words name the socket, and a flag that only other pages need.
  const reason = error.message.endsWith('does not answer') ? 'It has stopped answering.' :
    /^(cannot connect|lost the connection)/.test(error.message) ? 'It cannot be reached.' :
      error.message;
  return { connected: false, reason, needsToken: error.status === 'UNAUTHENTICATED' };
}

/** @param {Evaluator} evaluator */
function allNames(evaluator) {
  /** @type {string[]} */
  const names = [];
  let page_token = '';
  do {
    const page = evaluator.call('List', { page_token });
    for (const { name } of page.assets) names.push(name);
    page_token = page.next_page_token;
  } while (page_token);
  return names;
}

/** Gathers updates, so that a burst of them costs one reading of each asset. */
class Backlog {
  /** @type {Map<string, boolean>} Whether each name that has changed still exists. */
  #names = new Map();
  #snapshot = true;
  #revision = -1;

  /** @param {Update} update */
  add({ changes, fresh, missed }) {
    this.#snapshot ||= fresh || missed > 0;
    for (const { name, kind } of changes) this.#names.set(name, kind !== 'DELETED');
  }

  /**
   * @param {Evaluator} evaluator
   * @returns {Delivery | undefined}
   */
  take(evaluator) {
    const [revision, snapshot] = [evaluator.revision, this.#snapshot];
    if (!snapshot && revision === this.#revision) return undefined;
    const changed = [...this.#names.keys()];
    const names = snapshot ? allNames(evaluator) : changed.filter((name) => this.#names.get(name));
    const deletes = changed.filter((name) => !this.#names.get(name));
    const puts = evaluator.call('Get', { names }).assets;
    [this.#names, this.#snapshot, this.#revision] = [new Map(), false, revision];
    return { revision, puts, deletes, snapshot };
  }
}

/**
 * Tells `listener` of the catalog, its changes and the connection, for as long as the page lives.
 * @param {Listener} listener
 */
export async function connect(listener) {
  const backlog = new Backlog();
  /** @type {Replica} */
  let replica;
  try {
    const token = authorization().Authorization?.replace('Bearer ', '');
    replica = await Replica.open({ url: location.origin, token, name: 'viewer' });
  } catch (error) {
    const reason = `The page could not start: ${/** @type {Error} */ (error).message}.`;
    listener.status({ connected: false, reason });
    setTimeout(() => connect(listener), 2000);
    return;
  }

  /** @type {Evaluator | undefined} */
  let evaluator;
  /** @type {string | undefined} */
  let toldReason;
  const tell = () => {
    const { state } = replica;
    if (state.ready && !evaluator) listener.ready(evaluator = new Evaluator(replica));
    const delivery = evaluator && backlog.take(evaluator);
    if (delivery) listener.delivered(delivery);
    const status = statusOf(state);
    if (!status || status.reason === toldReason) return;
    toldReason = status.reason;
    listener.status(status);
  };
  replica.onUpdate((update) => {
    backlog.add(update);
    queueMicrotask(tell);
  });
  replica.onState(tell);
  setInterval(tell, QUIET_REVISIONS_MS);
  tell();
}
