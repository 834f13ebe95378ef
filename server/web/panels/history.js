import { partsOf } from '../assets.js';
import { button, html, replaceChanged, set } from '../dom.js';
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
    element.append(html('h2', {}, 'History', this.#ghost), this.#scopes,
      html('div', { class: 'scroller' }, this.#list, this.#older));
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
      report(error);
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

  #draw() {
    set(this.#ghost, { 'aria-pressed': String(this.#page.ghosts.shown) });
    replaceChanged(this.#scopes, [
      ...this.#subjects().map((name) =>
        button({ title: name, 'aria-pressed': String(name === this.#prefix) },
          name.slice(name.lastIndexOf('/') + 1), () => this.#choose(name, false))),
      button({ 'aria-pressed': String(!this.#prefix) }, 'Everything',
        () => this.#choose(this.#subject, true)),
    ]);
    const { commits, complete } = this.#log;
    // A rollback expects the newest edit that this list shows, so one made since is a conflict.
    const newest = commits.find((commit) => editOf(commit, this.#subject));
    const context = { ...this.#page, subject: this.#subject, newest, everything: !this.#prefix };
    const rows = [];
    let next = 0;
    for (let listed = 0; next < commits.length && listed < this.#limit;) {
      const first = next;
      while (next < commits.length && !this.#listed(commits[next])) next += 1;
      if (next === first) {
        rows.push(commitRow(commits[next++], context));
        listed += 1;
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
