// Everything that the page publishes. Each call makes at most one revision and never rejects.

import { Code, hasCode } from './api.js';
import { editOf, RevisionLog } from './revisions.js';

/** @import {Api} from './api.js' */
/** @import {Catalog} from './catalog.js' */
/** @import {Asset, ClockChange, PublishResponse} from './messages.js' */
/** @import {Notices} from './panels/notices.js' */
/** @import {Settings} from './panels/settings.js' */
/** @import {Edit} from './views/view.js' */

/**
 * A spec to publish, and the revision that it replaces, counted in the catalog's `epoch`.
 * @typedef {{spec: Asset, expected: string, epoch: number}} Put
 */

export const NOT_PUBLISHED = 'Your edit was not published';

/** randomUUID is missing from pages that come over plain HTTP from another machine. */
function newRequestId() {
  return `viewer-${crypto.getRandomValues(new BigUint64Array(2)).join('-')}`;
}

/** @param {string} source */
export function sourceWarning(source) {
  return `Imported from ${source}. Edits made here are not in that file until it is pulled.`;
}

export class Publisher {
  /**
   * Called after this page has changed an asset.
   * @type {(name: string) => void}
   */
  onEdit = () => {};
  #page;
  #connected = false;
  /** @type {(() => void)[]} */
  #waiting = [];
  /** @type {Set<string>} */
  #warned = new Set();

  /** @param {{api: Api, catalog: Catalog, notices: Notices, settings: Settings}} page */
  constructor(page) {
    this.#page = page;
  }

  /**
   * To be called after each change of the catalog or the connection.
   * @param {boolean} connected
   */
  update(connected) {
    this.#connected = connected;
    for (const wake of this.#waiting.splice(0)) wake();
  }

  /** @type {import('./views/view.js').ViewContext['edit']} */
  edit = (name) => {
    const { catalog } = this.#page;
    const base = catalog.get(name);
    if (!base) throw new Error(`There is no asset named ${name}.`);
    /** @type {Edit & Put} */
    const edit = {
      spec: structuredClone(base.spec),
      expected: base.revision,
      epoch: catalog.epoch,
      publish: (note, alongside = []) =>
        this.#put([edit, .../** @type {(Edit & Put)[]} */ (alongside)], note),
    };
    return edit;
  };

  /**
   * Makes one asset what it was. The API's own rollback would take a folder of that name along.
   * @param {string} name
   * @param {number} revision
   * @param {string} expected The asset's revision as the user last saw it, or 0 if it was gone.
   */
  async restore(name, revision, expected) {
    const { api, catalog, notices } = this.#page;
    const { epoch } = catalog;
    try {
      const { assets } = await api.call('Get', { names: [name], moment: { revision } });
      const note = `Roll back to revision ${revision}`;
      await this.#put([{ spec: assets[0].spec, expected, epoch }], note);
    } catch (error) {
      notices.refuse('Not rolled back', error);
    }
  }

  /**
   * @param {string} name
   * @param {ClockChange} change
   * @param {string} note
   */
  async operateClock(name, change, note) {
    try {
      return await this.#publish({ clock_operations: [{ name, ...change }], note });
    } catch (error) {
      this.#page.notices.refuse('The clock was not changed', error);
      return false;
    }
  }

  /**
   * @param {Put[]} puts The first is the one that the gesture was about.
   * @param {string} note
   */
  async #put(puts, note) {
    const { catalog, notices, settings } = this.#page;
    try {
      if (puts.some(({ epoch }) => epoch !== catalog.epoch)) {
        throw new Error("The server's catalog was replaced meanwhile.");
      }
      const arrived = await this.#publish({
        puts: puts.map(({ spec }) => spec),
        expected_revisions: Object.fromEntries(puts.map((put) => [put.spec.name, put.expected])),
        blend_ms: settings.blendMs(),
        note: settings.note() ? `${settings.note()} (${note})` : note,
      });
      if (arrived) notices.clear();
      const { name, source } = puts[0].spec;
      if (arrived && source && !this.#warned.has(name)) {
        this.#warned.add(name);
        notices.show('warning', `${name} has a source file`, sourceWarning(source));
      }
      this.onEdit(name);
      return arrived;
    } catch (error) {
      if (hasCode(error, Code.ABORTED)) await this.#showConflict(puts);
      else notices.refuse(NOT_PUBLISHED, error);
      return false;
    }
  }

  /**
   * @param {object} fields Of a PublishRequest.
   * @returns {Promise<boolean>} Whether the revision has reached the catalog.
   */
  async #publish(fields) {
    const { api, catalog, notices, settings } = this.#page;
    if (!this.#connected) throw new Error('There is no connection to the server.');
    const request = { ...fields, author: settings.author(), request_id: newRequestId() };
    /** @type {PublishResponse} */
    let reply;
    try {
      // Perhaps only the reply was lost. The request id makes it safe to ask again.
      reply = await api.call('Publish', request).catch((error) => {
        if (hasCode(error, Code.UNAVAILABLE)) return api.call('Publish', request);
        throw error;
      });
    } catch (error) {
      if (!hasCode(error, Code.UNAVAILABLE)) throw error;
      notices.refuse('Not confirmed: the history will show whether this was published', error);
      return false;
    }
    const arrived = () => catalog.revision >= Number(reply.stamp.revision);
    while (this.#connected && !arrived()) {
      await new Promise((wake) => this.#waiting.push(() => wake(undefined)));
    }
    return arrived();
  }

  /** @param {Put[]} puts */
  async #showConflict(puts) {
    const { api, notices } = this.#page;
    let what = 'Someone else has changed this meanwhile';
    for (const { spec: { name }, expected } of puts) {
      const log = new RevisionLog(api, name);
      // The conflict is worth showing even if its author cannot be found.
      await log.fetchOlder(1, (commit) => editOf(commit, name)).catch(() => {});
      const theirs = log.commits.find((commit) => editOf(commit, name));
      if (!theirs || theirs.revision === expected) continue;
      const verb = editOf(theirs, name)?.kind === 'DELETED' ? 'deleted' : 'changed';
      const why = theirs.note && `: “${theirs.note}”`;
      what = `${theirs.author || 'Someone'} ${verb} ${name} in revision ${theirs.revision}${why}`;
      break;
    }
    notices.show('error', 'Conflict: your edit was not published',
      `${what}. Their version stands.`);
  }
}
