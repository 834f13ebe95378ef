// The one path of everything that the page publishes. An edit is pending, and then stored, refused
// or unconfirmed. Edits go in the order in which they were made, and no call here rejects.

import { Code, hasCode } from './api.js';
import { keepClockRunning } from './edits/clock-renames.js';
import { deliver, Unconfirmed } from './edits/delivery.js';
import { AssetEdit } from './edits/edit.js';
import { Gesture, readNote } from './edits/gesture.js';
import { Clash, merge } from './edits/merge.js';
import { UndoStack } from './edits/undo.js';
import { messageOf } from './panels/notices.js';
import { editOf, RevisionLog } from './revisions.js';

/** @import {Api} from './api.js' */
/** @import {Catalog} from './catalog.js' */
/** @import {Part} from './edits/gesture.js' */
/** @import {ClockChange, PublishResponse, StoredAsset} from './messages.js' */
/** @import {Notices} from './panels/notices.js' */
/** @import {Settings} from './panels/settings.js' */
/** @import {Time} from './time.js' */
/** @import {ViewContext} from './views/view.js' */

/** @typedef {'pending' | 'unconfirmed' | 'stored' | 'refused'} EditState */

const NOT_PUBLISHED = 'Your edit was not published';
const PARTLY_PUBLISHED = 'Your drag was published only part of the way';

/** A pause that lands any later than this would be a surprise. */
const CLOCK_PATIENCE_MS = 10_000;
/** Long enough to paint the state. A tab that is hidden meanwhile would never get its frame. */
const PAINT_MS = 50;
/** How many of a gesture's assets are searched for the edit that it conflicts with. */
const MOST_SEARCHED = 5;

/** @param {string} source */
export function sourceWarning(source) {
  return `Imported from ${source}. Edits made here are not in that file until it is pulled.`;
}

export class Publisher {
  /**
   * Called after this page has changed assets. The first is the one that the gesture was about.
   * `reversal` is the note of an Undo or a Redo.
   * @type {(parts: Part[], reversal?: string) => void}
   */
  onEdit = () => {};
  /** Called when `status`, or what can be undone, may have changed. */
  onStatus = () => {};
  connected = false;
  /** How many edits have been refused. */
  refusals = 0;
  /** The last revision that this page made. */
  lastRevision = '';
  undo;
  #page;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {{state: EditState, note: string}[]} Those that have not ended, oldest first. */
  #open = [];
  /** @type {{state: EditState, note: string} | undefined} */
  #last;
  /** @type {Map<string, string>} For each asset and revision made here, the revision before it. */
  #own = new Map();
  /** @type {(() => void)[]} */
  #waiting = [];
  /** @type {Set<string>} */
  #warned = new Set();

  /**
   * @param {{api: Api, catalog: Catalog, notices: Notices, settings: Settings, time: Time}} page
   */
  constructor(page) {
    this.#page = page;
    this.undo = new UndoStack(this, page.catalog);
  }

  /** The oldest edit that has not ended, or else the last one. */
  get status() {
    return this.#open.at(0) ?? this.#last;
  }

  get busy() {
    return this.#open.length > 0;
  }

  /** Waits for the edits made so far, and lets a view begin any that it held back behind them. */
  async settled() {
    await this.#queue;
    await new Promise((resume) => setTimeout(resume));
  }

  liveDragging() {
    return this.#page.settings.liveDragging();
  }

  /**
   * To be called after each change of the catalog or the connection.
   * @param {boolean} connected
   */
  update(connected) {
    this.connected = connected;
    for (const wake of this.#waiting.splice(0)) wake();
    this.onStatus();
  }

  /** @type {ViewContext['edit']} */
  edit = (name) => this.#begin(name);

  /** @type {ViewContext['create']} */
  create = (spec) =>
    Object.assign(new AssetEdit(this, this.#page.catalog.epoch, spec.name, undefined), { spec });

  /** @type {ViewContext['remove']} */
  remove = (name) => Object.assign(this.#begin(name), { removes: true });

  /** @type {ViewContext['refuse']} */
  refuse = (error) => {
    this.refusals += 1;
    this.#page.notices.refuse(NOT_PUBLISHED, error);
    this.#closed({ state: 'pending', note: messageOf(error) }, 'refused');
  };

  /** @type {ViewContext['prepare']} */
  prepare = async (work) => {
    const status = this.#opened('Working out the edit');
    try {
      await new Promise((resume) => setTimeout(resume, PAINT_MS));
      return await work();
    } finally {
      this.#open = this.#open.filter((other) => other !== status);
      this.onStatus();
    }
  };

  /**
   * Publishes what `plan` gives, which is called once the edits before it have ended.
   * @param {string} note
   * @param {() => Part[] | Promise<Part[]>} plan
   * @returns {Promise<string>} Why it was refused, or empty.
   */
  async run(note, plan) {
    const gesture = new Gesture(this.#page.catalog.epoch);
    await this.submit(gesture, note, plan, { exact: true });
    return gesture.refusal;
  }

  /**
   * Whether this page made that revision of an asset.
   * @param {string} name
   * @param {string} revision
   */
  made(name, revision) {
    return this.#own.has(this.#key(name, revision));
  }

  /**
   * The asset as it is now, if only this page has changed it since `seen`, and otherwise `seen`.
   * @param {string} name
   * @param {StoredAsset | undefined} seen
   */
  afterOwnEdits(name, seen) {
    return seen && this.#onlyOwnSince(name, seen.revision) ? this.#page.catalog.get(name) : seen;
  }

  /**
   * Makes a gesture's next revision, in its turn.
   * @param {Gesture} gesture
   * @param {string} note
   * @param {() => Part[] | Promise<Part[]>} plan May throw, which refuses the gesture.
   * @param {object} [options]
   * @param {boolean} [options.step] It is a step of a live drag, and more will follow.
   * @param {boolean} [options.exact] It conflicts even with this page's own edits.
   * @param {() => void} [options.landed] Called in place of offering to undo it.
   * @returns {Promise<boolean>} Whether the catalog has the outcome.
   */
  submit(gesture, note, plan, { step = false, exact = false, landed } = {}) {
    const status = this.#opened(note);
    const { refusals } = this;
    const outcome = this.#queue.then(async () => {
      if (gesture.refusal) return this.#closed(status, 'refused');
      /** @type {Part[]} */
      let parts = [];
      // A live drag outlasts a short loss of the server.
      if (step && !this.connected) return this.#closed(status, 'refused');
      try {
        this.#checkStore(gesture.epoch);
        const planned = await plan();
        parts = gesture.continued(
          exact ? planned : planned.map((part) => this.#rebased(part, gesture)));
        gesture.note = note;
        await this.#store(gesture, parts, status);
        if (landed) landed();
        else if (gesture.steps.size > 0) this.undo.add(gesture);
        if (parts.length === 0) return this.#closed(status, 'stored');
        // A refusal that came while this one waited has not been seen yet.
        if (refusals === this.refusals) this.#page.notices.clear('error');
        if (!exact) this.#warnOfSource(parts[0]);
        this.onEdit(parts, landed && note);
        return this.#closed(status, 'stored');
      } catch (error) {
        // A drag may pass through a place that is not allowed. Only its end must be.
        if (step && hasCode(error, Code.INVALID_ARGUMENT, Code.FAILED_PRECONDITION)) {
          return this.#closed(status, 'refused');
        }
        this.refusals += 1;
        gesture.refusal = await this.#explain(error, note, parts, gesture);
        return this.#closed(status, error instanceof Unconfirmed ? 'unconfirmed' : 'refused');
      }
    });
    this.#queue = outcome;
    return outcome;
  }

  /**
   * It does not wait for edits, and cannot be undone.
   * @param {string} name
   * @param {ClockChange} change
   * @param {string} note
   */
  async operateClock(name, change, note) {
    const { catalog, notices } = this.#page;
    const { epoch } = catalog;
    const status = this.#opened(note);
    const deadline = performance.now() + CLOCK_PATIENCE_MS;
    try {
      this.#checkStore(epoch);
      await this.#publish({ clock_operations: [{ name, ...change }], note }, status,
        () => performance.now() < deadline);
      notices.clear();
      return this.#closed(status, 'stored');
    } catch (error) {
      const unsure = error instanceof Unconfirmed;
      notices.refuse(unsure ? 'Not confirmed' : 'The clock was not changed', error);
      return this.#closed(status, unsure ? 'unconfirmed' : 'refused');
    }
  }

  /** @param {string} name */
  #begin(name) {
    const { catalog } = this.#page;
    const base = catalog.get(name);
    if (!base) throw new Error(`There is no asset named ${name}.`);
    return new AssetEdit(this, catalog.epoch, name, base);
  }

  /** @param {string} note */
  #opened(note) {
    const status = { state: /** @type {EditState} */ ('pending'), note };
    this.#open.push(status);
    this.onStatus();
    return status;
  }

  /**
   * @param {{state: EditState, note: string}} status
   * @param {EditState} state
   */
  #closed(status, state) {
    this.#open = this.#open.filter((other) => other !== status);
    this.#last = { ...status, state };
    this.onStatus();
    return state === 'stored';
  }

  /** @param {number} epoch */
  #checkStore(epoch) {
    if (!this.connected) throw new Error('There is no connection to the server.');
    if (epoch !== this.#page.catalog.epoch) {
      throw new Error("The server's catalog was replaced meanwhile.");
    }
  }

  /** @type {(name: string, revision: string) => string} */
  #key = (name, revision) => `${this.#page.catalog.epoch} ${revision} ${name}`;

  /**
   * @param {string} name
   * @param {string} since
   */
  #onlyOwnSince(name, since) {
    let revision = this.#page.catalog.get(name)?.revision;
    while (revision && revision !== since) revision = this.#own.get(this.#key(name, revision));
    return revision === since;
  }

  /**
   * A gesture may begin while an earlier one of this page is on its way. It then keeps what that
   * one changed, or conflicts if both changed the same thing.
   * @param {Part} part
   * @param {Gesture} gesture
   * @returns {Part}
   */
  #rebased(part, gesture) {
    const { name, before, after, expected } = part;
    // Each step of a live drag is a change of what the first step replaced.
    const step = gesture.steps.get(name);
    const now = step ? { spec: step.before, revision: step.from } : this.#page.catalog.get(name);
    if (!now || !before || now.revision === expected) return part;
    if (!step && !this.#onlyOwnSince(name, expected)) return part;
    try {
      const merged = after && merge(before, after, now.spec);
      return { name, before: now.spec, after: merged, expected: now.revision };
    } catch (error) {
      if (error instanceof Clash) return part;
      throw error;
    }
  }

  /**
   * @param {Gesture} gesture
   * @param {Part[]} parts
   * @param {{state: EditState, note: string}} status
   */
  async #store(gesture, parts, status) {
    if (parts.length === 0) return;
    const { catalog, settings, time } = this.#page;
    const note = settings.note() ? `${settings.note()} (${gesture.note})` : gesture.note;
    const reply = await this.#publish({
      puts: parts.flatMap(({ after }) => after ?? []),
      deletes: parts.filter(({ after }) => !after).map(({ name }) => name),
      expected_revisions: Object.fromEntries(parts.map(({ name, expected }) => [name, expected])),
      blend_ms: settings.blendMs(),
      note: note + gesture.tag,
      ...keepClockRunning(parts, catalog, time),
    }, status, () => true);
    const { revision } = reply.stamp;
    const changed = new Set(
      reply.changes.filter(({ kind }) => kind !== 'STATE').map(({ name }) => name));
    for (const part of parts) {
      if (!changed.has(part.name) && Number(reply.more_changes) === 0) continue;
      // The catalog's spec has its defaults filled in, and no view will change it.
      const now = catalog.get(part.name);
      const after = now?.revision === revision ? now.spec : part.after;
      gesture.record({ ...part, after }, after ? revision : '0');
      if (after) this.#own.set(this.#key(part.name, revision), part.expected);
    }
  }

  /**
   * Waits until the catalog has the revision.
   * @param {object} fields Of a PublishRequest.
   * @param {{state: EditState, note: string}} status
   * @param {() => boolean} goOn Whether to ask again after no clear answer.
   * @returns {Promise<PublishResponse>}
   */
  async #publish(fields, status, goOn) {
    const { api, catalog, settings } = this.#page;
    const { epoch } = catalog;
    /** @param {EditState} state */
    const show = (state) => {
      status.state = state;
      this.onStatus();
    };
    const reply = await deliver(api, { ...fields, author: settings.author() }, {
      doubted: () => show('unconfirmed'),
      goOn: () => catalog.epoch === epoch && goOn(),
    });
    show('pending');
    if (reply.changes.length > 0) this.lastRevision = reply.stamp.revision;
    // If nothing changed, the stamp may be of a revision that this token never hears of.
    while (reply.changes.length > 0 && catalog.epoch === epoch &&
      catalog.revision < Number(reply.stamp.revision)) {
      await new Promise((wake) => this.#waiting.push(() => wake(undefined)));
    }
    return reply;
  }

  /** @param {Part} part */
  #warnOfSource({ name, after }) {
    if (!after?.source || this.#warned.has(name)) return;
    this.#warned.add(name);
    this.#page.notices.show('warning', `${name} has a source file`, sourceWarning(after.source));
  }

  /**
   * Shows why an edit came to nothing, and returns that.
   * @param {unknown} error
   * @param {string} note
   * @param {Part[]} parts
   * @param {Gesture} gesture
   */
  async #explain(error, note, parts, gesture) {
    const { notices } = this.#page;
    if (hasCode(error, Code.ABORTED)) {
      const reason = await this.#conflict(parts);
      notices.show('error', `Conflict: “${note}” was not published`, reason);
      return reason;
    }
    const title = gesture.steps.size > 0 ? PARTLY_PUBLISHED : NOT_PUBLISHED;
    notices.refuse(error instanceof Unconfirmed ? 'Not confirmed' : title, error);
    return messageOf(error);
  }

  /** @param {Part[]} parts */
  async #conflict(parts) {
    const { api, catalog } = this.#page;
    // The catalog may not have heard of the other edit yet.
    const moved = parts.filter(
      ({ name, expected }) => (catalog.get(name)?.revision ?? '0') !== expected);
    for (const { name, expected } of [...moved, ...parts].slice(0, MOST_SEARCHED)) {
      const log = new RevisionLog(api, name);
      // The conflict is worth showing even if its author cannot be found.
      await log.fetchOlder(1, (commit) => editOf(commit, name)).catch(() => {});
      const theirs = log.commits.find((commit) => editOf(commit, name));
      const kind = theirs && editOf(theirs, name)?.kind;
      if (!theirs || (kind === 'DELETED' ? '0' : theirs.revision) === expected) continue;
      const verb = kind === 'DELETED' ? 'deleted' : kind === 'ADDED' ? 'added' : 'changed';
      const { text } = readNote(theirs);
      const what = `${verb} ${name} in revision ${theirs.revision}${text && `: “${text}”`}.`;
      if (this.made(name, theirs.revision)) return `You ${what} Try again.`;
      return `${theirs.author || 'Someone'} ${what} Their version stands.`;
    }
    return 'Someone else has changed this meanwhile. Their version stands.';
  }
}
