import { Code, hasCode } from '../api.js';
import { partsOf } from '../assets.js';
import { button, html, replaceChanged, set } from '../dom.js';
import { readNote } from '../edits/gesture.js';
import { editOf, RevisionLog } from '../revisions.js';
import { clockRunRow, commitRow, compactedRows } from './history-rows.js';

/** @import {Api} from '../api.js' */
/** @import {Catalog} from '../catalog.js' */
/** @import {Ghosts} from '../ghosts.js' */
/** @import {Commit} from '../messages.js' */
/** @import {Publisher} from '../publisher.js' */

/** How many of the assets that the selected one is built on have room for a button. */
const MOST_PARTS = 3;
const ROWS_A_TIME = 30;
/** However fast revisions come, the list is brought up to date no more often. */
const LEAST_PERIOD_MS = 250;

/**
 * For the last revision of each live drag, how many it made, and 0 for its others.
 * @param {Commit[]} commits Newest first.
 */
function stepsOfLiveDrags(commits) {
  /** @type {Map<string, Commit>} */
  const last = new Map();
  /** @type {Map<Commit, number>} */
  const steps = new Map();
  for (const commit of commits) {
    const { gesture } = readNote(commit);
    if (!gesture) continue;
    const shown = last.get(gesture) ?? commit;
    last.set(gesture, shown);
    steps.set(commit, 0).set(shown, (steps.get(shown) ?? 0) + 1);
  }
  return steps;
}

/** The revisions of the selected asset, of a part of it, or of everything. */
export class History {
  #page;
  #scopes = html('div', { class: 'scopes' });
  #list = html('ol');
  #ghost;
  #older = button({ hidden: true }, 'Show older', () => {
    this.#limit += ROWS_A_TIME;
    this.#load();
  });
  #selected = '';
  /** The asset whose revisions are listed, and that ghosts and rollbacks are of. */
  #subject = '';
  #everything = false;
  #limit = ROWS_A_TIME;
  #log;
  /** The store and the scope that `#log` is of, and the catalog's revision when it was fetched. */
  #loaded = { key: '', revision: -1 };
  #loading = false;
  #loadAgain = false;
  #resting = false;
  /** While the pointer is over the list, others' revisions wait, so that no row moves under it. */
  #pointedAt = false;
  /** The revisions that the list shows. */
  #drawn = { key: '', commits: /** @type {Commit[]} */ ([]) };
  #newer = html('span', { class: 'newer', hidden: true }, 'more has come');

  /**
   * @param {HTMLElement} element
   * @param {{api: Api, catalog: Catalog, ghosts: Ghosts, publisher: Publisher,
   *   report: (error: unknown) => void}} page
   */
  constructor(element, page) {
    this.#page = page;
    this.#log = new RevisionLog(page.api, '');
    this.#ghost = button({ title: 'Draw the previous shape faintly' }, 'Show ghost',
      () => page.ghosts.show(!page.ghosts.shown));
    const scroller = html('div', { class: 'scroller' }, this.#list, this.#older);
    element.append(html('h2', {}, 'History', this.#newer, this.#ghost), this.#scopes, scroller);
    scroller.addEventListener('pointerenter', () => (this.#pointedAt = true));
    scroller.addEventListener('pointerleave', () => {
      this.#pointedAt = false;
      if (!this.#newer.hidden) this.#draw();
    });
  }

  /** @param {string} selected */
  show(selected) {
    const moved = selected !== this.#selected;
    this.#selected = selected;
    if (moved || !this.#subjects().includes(this.#subject)) this.#subject = selected;
    this.#load();
  }

  /**
   * Turns to a part of the selected asset that was just edited, so that its rollback is at hand.
   * @param {string} name
   */
  follow(name) {
    if (this.#subjects().includes(name)) this.#choose(name, this.#everything);
  }

  /** @param {number} oldest The oldest revision that the server keeps. */
  forgetBefore(oldest) {
    if (this.#loading || this.#loaded.revision < 0 || oldest <= this.#log.oldest) return;
    this.#loaded.key = '';
    this.#load();
  }

  #subjects() {
    const stored = this.#page.catalog.get(this.#selected);
    return [this.#selected, ...(stored ? partsOf(stored.spec).slice(0, MOST_PARTS) : [])]
      .filter(Boolean);
  }

  /**
   * @param {string} subject
   * @param {boolean} everything
   */
  #choose(subject, everything) {
    this.#subject = subject;
    this.#everything = everything;
    this.#load();
  }

  get #prefix() {
    return this.#everything ? '' : this.#subject;
  }

  get #key() {
    return `${this.#page.catalog.epoch} ${this.#prefix}`;
  }

  /**
   * Whether a commit gets a row. Clock operations get one only in their clock's own history.
   * @param {Commit} commit
   */
  #listed = (commit) => {
    const { catalog } = this.#page;
    const name = this.#prefix;
    if (catalog.get(name)?.spec.clock) return commit.changes.some((each) => each.name === name);
    if (name) return Boolean(editOf(commit, name));
    return commit.changes.some(
      (each) => each.kind !== 'STATE' || catalog.get(each.name)?.spec.mover);
  };

  async #load() {
    this.#loadAgain = this.#loading || (this.#resting && this.#loaded.key === this.#key);
    if (this.#loadAgain) return;
    this.#loading = true;
    const { api, catalog, report } = this.#page;
    try {
      if (this.#loaded.key !== this.#key) {
        this.#log = new RevisionLog(api, this.#prefix);
        this.#loaded = { key: this.#key, revision: -1 };
        this.#limit = ROWS_A_TIME;
        this.#draw();
      }
      const { revision } = catalog;
      if (this.#loaded.revision !== revision) {
        this.#rest();
        await this.#log.fetchNewer(revision - this.#loaded.revision);
      }
      this.#loaded.revision = revision;
      await this.#log.fetchOlder(this.#limit, this.#listed);
      if (this.#loaded.key === this.#key) this.#draw();
    } catch (error) {
      // A token may read an asset that its own refer to, but not that asset's history.
      const denied = html('li', { class: 'muted' }, 'Your token may not list its history.');
      if (hasCode(error, Code.PERMISSION_DENIED)) this.#list.replaceChildren(denied);
      else report(error);
    }
    this.#loading = false;
    if (this.#loadAgain) this.#load();
  }

  #rest() {
    this.#resting = true;
    setTimeout(() => {
      this.#resting = false;
      if (this.#loadAgain) this.#load();
    }, LEAST_PERIOD_MS);
  }

  /** The commits to list: all that are fetched, or all but those that would move the rows. */
  #commitsToDraw() {
    const { commits } = this.#log;
    const top = this.#drawn.key === this.#key && this.#drawn.commits.at(0);
    const fresh = top ? commits.findIndex(({ revision }) => revision === top.revision) : -1;
    if (!this.#pointedAt || fresh <= 0) return commits;
    // One's own rollback is expected to add a row.
    const { lastRevision } = this.#page.publisher;
    const own = commits.slice(0, fresh).some(({ revision }) => revision === lastRevision);
    return own ? commits : commits.slice(fresh);
  }

  #draw() {
    set(this.#ghost, { 'aria-pressed': String(this.#page.ghosts.shown) });
    replaceChanged(this.#scopes, [
      ...this.#subjects().map((name) =>
        button({ title: name, 'aria-pressed': String(name === this.#prefix) },
          name.slice(name.lastIndexOf('/') + 1), () => this.#choose(name, false))),
      button({ title: 'Every asset', 'aria-pressed': String(!this.#prefix) }, 'All',
        () => this.#choose(this.#subject, true)),
    ]);
    const { complete, oldest } = this.#log;
    const commits = this.#commitsToDraw();
    this.#drawn = { key: this.#key, commits };
    this.#newer.hidden = !this.#log.commits.slice(0, this.#log.commits.length - commits.length)
      .some(this.#listed);
    // A rollback expects the newest edit that this list shows, so one made since is a conflict.
    const newest = commits.find((commit) => editOf(commit, this.#subject));
    const context =
      { ...this.#page, subject: this.#subject, newest, oldest, everything: !this.#prefix };
    const steps = stepsOfLiveDrags(commits.filter(this.#listed));
    const rows = [];
    let next = 0;
    for (let listed = 0; next < commits.length && listed < this.#limit;) {
      const first = next;
      while (next < commits.length && !this.#listed(commits[next])) next += 1;
      if (next === first) {
        const commit = commits[next++];
        const count = steps.get(commit) ?? 1;
        if (count > 0) rows.push(commitRow(commit, context, count));
        if (count > 0) listed += 1;
      } else if (!this.#prefix) {
        rows.push(clockRunRow(commits[first], next - first));
      }
    }
    const more = !complete || commits.slice(next).some(this.#listed);
    if (!more) rows.push(...compactedRows(this.#log, context));
    if (complete && rows.length === 0) rows.push(html('li', { class: 'muted' }, 'None is kept.'));
    replaceChanged(this.#list, rows);
    this.#older.hidden = this.#loaded.revision < 0 || !more;
  }
}
