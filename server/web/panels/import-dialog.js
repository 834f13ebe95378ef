// Shows what some files would make or replace, and publishes that as one edit. The server reads
// them, with the importers of `curvecast put`.

import { KIND_NAMES, kindOf } from '../assets.js';
import { button, html } from '../dom.js';
import { folderOf } from '../edits/references.js';
import { firstChoice, select } from '../selection.js';
import { ask, labelled } from './dialog.js';
import { ImportOptions } from './import-options.js';
import { messageOf } from './notices.js';

/** @import {Api} from '../api.js' */
/** @import {Catalog} from '../catalog.js' */
/** @import {Part} from '../edits/gesture.js' */
/** @import {Asset, PublishResponse} from '../messages.js' */

/** @typedef {{api: Api, catalog: Catalog, publisher: import('../publisher.js').Publisher}} Page */
/** @typedef {Part & {after: Asset}} Put */

/** In base64, this much fits in the 16 MiB that the server takes in one request. */
const MOST_BYTES = 12e6;
const MOST_LISTED = 200;
const MOST_IN_NOTE = 3;
const TYPING_PAUSE_MS = 250;

/**
 * @param {File} file
 * @returns {Promise<{name: string, content: string}>}
 */
function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: `${reader.result}`.split(',')[1] });
    reader.onerror = () => reject(
      new Error(`${file.name} cannot be read. If it is a folder, drop the files that are in it.`));
    // With a type of the file's own, the URL's head could have a comma.
    reader.readAsDataURL(file.slice());
  });
}

/** @param {number} count */
const assetsText = (count) => `${count.toLocaleString('en')} asset${count === 1 ? '' : 's'}`;

export class ImportDialog {
  /** @type {Map<string, File>} */
  #files = new Map();
  /** @type {Put[]} What the list shows as new or replaced. */
  #puts = [];
  #reading = new AbortController();
  #names = html('p', { class: 'files' });
  #folder = html('input', { list: 'folders', placeholder: 'none', autocomplete: 'off' });
  #options = new ImportOptions();
  #summary = html('p', { class: 'summary' });
  #list = html('ul', { class: 'outcomes', 'aria-label': 'Assets' });
  #notes = html('ul', { class: 'notes', 'aria-label': 'Notes' });
  #dialog;
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    const folders = new Set(Array.from(page.catalog.all(), ({ spec }) => folderOf(spec.name)));
    const choices = [...folders].filter(Boolean).slice(0, MOST_LISTED)
      .map((folder) => html('option', { value: folder.slice(0, -1) }));
    this.#dialog = ask({
      title: 'Import', verb: 'Import', answer: () => this.#publish(),
      content: [this.#names, labelled('Folder', this.#folder),
        html('datalist', { id: 'folders' }, ...choices), this.#options.element, this.#summary,
        html('div', { class: 'results' }, this.#notes, this.#list)],
    });
    const { element } = this.#dialog;
    element.classList.add('import');
    element.addEventListener('input', () => this.#read(TYPING_PAUSE_MS));
    element.addEventListener('close', () => this.#reading.abort());
  }

  get open() {
    return this.#dialog.element.open;
  }

  /** @param {File[]} files They join those that it has, or replace them by name. */
  add(files) {
    for (const file of files) this.#files.set(file.name, file);
    this.#names.replaceChildren(...[...this.#files.keys()].map((name) => html('span', {}, name,
      button({ 'aria-label': `Leave out ${name}` }, '×', () => this.#leaveOut(name)))));
    this.#read(0);
  }

  /** @param {string} name */
  #leaveOut(name) {
    this.#files.delete(name);
    if (this.#files.size === 0) return this.#dialog.element.close();
    this.#folder.focus();
    return this.add([]);
  }

  /** @param {number} afterMs */
  async #read(afterMs) {
    this.#reading.abort();
    const { signal } = this.#reading = new AbortController();
    this.#dialog.allow(false);
    this.#summary.textContent = 'Reading…';
    await new Promise((resume) => setTimeout(resume, afterMs));
    try {
      signal.throwIfAborted();
      const { assets, notes } = await this.#import(signal);
      const puts = await this.#changesOf(assets, signal);
      signal.throwIfAborted();
      this.#show(assets, puts, notes);
    } catch (error) {
      if (signal.aborted) return;
      this.#show([], [], []);
      this.#summary.textContent = '';
      this.#dialog.showProblem(messageOf(error));
      this.#options.revealIfNamedIn(messageOf(error));
    }
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<{assets: Asset[], notes: string[]}>}
   */
  async #import(signal) {
    const given = [...this.#files.values()];
    if (given.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
      throw new Error(`The page imports at most ${MOST_BYTES / 1e6} MB at a time. ` +
        'For more, use curvecast put.');
    }
    const files = await Promise.all(given.map(encoded));
    const request = { files, prefix: this.#folder.value.trim(), ...this.#options.values() };
    return this.#page.api.call('import', request, signal);
  }

  /**
   * Those assets that would change, each expecting the revision that the user is shown.
   * @param {Asset[]} assets
   * @param {AbortSignal} signal
   * @returns {Promise<Put[]>}
   */
  async #changesOf(assets, signal) {
    const { api, catalog } = this.#page;
    const puts = assets.map((after) => {
      const stored = catalog.get(after.name);
      return { name: after.name, before: stored?.spec, after, expected: stored?.revision ?? '0' };
    });
    if (puts.length === 0) return puts;
    /** @type {PublishResponse} */
    const trial = await api.call('Publish', { puts: assets, dry_run: true }, signal);
    const changed = new Set(
      trial.changes.filter(({ kind }) => kind !== 'STATE').map(({ name }) => name));
    return puts.filter(({ name }) => changed.has(name) || Number(trial.more_changes) > 0);
  }

  /**
   * @param {Asset[]} assets
   * @param {Put[]} puts
   * @param {string[]} notes
   */
  #show(assets, puts, notes) {
    this.#puts = puts;
    const changed = new Set(puts.map(({ after }) => after));
    // What would be lost comes first.
    const groups = Object.entries({
      replaced: puts.filter(({ before }) => before).map(({ after }) => after),
      new: puts.filter(({ before }) => !before).map(({ after }) => after),
      unchanged: assets.filter((spec) => !changed.has(spec)),
    }).filter(([, specs]) => specs.length > 0);
    const counts = groups.map(([outcome, { length }]) => `${length} ${outcome}`).join(', ');
    this.#summary.textContent = assetsText(assets.length) + (counts && `: ${counts}`);
    const rows = groups.flatMap(([outcome, specs]) => specs.map((spec) => ({ outcome, spec })));
    this.#list.replaceChildren(...rows.slice(0, MOST_LISTED).map(({ outcome, spec }) =>
      html('li', {}, html('span', {}, spec.name),
        html('span', { class: 'muted' }, KIND_NAMES[kindOf(spec)]),
        html('span', { class: outcome }, outcome))));
    if (rows.length > MOST_LISTED) {
      this.#list.append(html('li', { class: 'muted' }, `and ${rows.length - MOST_LISTED} more`));
    }
    this.#notes.replaceChildren(...notes.map((note) => html('li', {}, note)));
    this.#dialog.showProblem('');
    this.#dialog.allow(puts.length > 0);
  }

  async #publish() {
    const puts = this.#puts;
    const names = [...this.#files.keys()];
    const what = names.length > MOST_IN_NOTE ? `${names.length} files` : names.join(', ');
    const refusal = await this.#page.publisher.run(`Import ${what}`, () => puts);
    // After a conflict, the list shows what another try would replace.
    if (refusal) await this.#read(0);
    else select(firstChoice(puts.map(({ after }) => after)) ?? puts[0].name);
    return refusal;
  }
}
