// Shows rows of fields, and publishes what is entered in them.
//
// Some changes are valid only together, such as the ends of two legs. So a change that the server
// refuses stays in the form, and is tried again along with the next, until it is discarded.

import { button, html, placeChildren, set, setText } from '../dom.js';
import { CheckField, ChoiceField, NumberField, TextField } from './controls.js';
import { Fields } from './fields.js';
import { withMarkersRenamed } from './marker-renames.js';

/** @import {Asset} from '../messages.js' */
/** @import {ViewContext} from '../views/view.js' */
/** @import {Cell, Row} from './fields.js' */

/**
 * `dismiss` takes away the page's own notice of a refusal.
 * @typedef {Pick<ViewContext, 'api' | 'catalog' | 'edit'> & {dismiss: () => void}} FormPage
 */
/** @typedef {TextField | NumberField | ChoiceField | CheckField} Control */
/** @typedef {{cell: Cell, element: HTMLElement, control?: Control}} Shown */

const CONTROLS = { number: NumberField, text: TextField, choice: ChoiceField, check: CheckField };
const LONGEST_NOTE = 200;

/** @type {(cell: Cell, value: unknown) => string} */
function noteFor({ note, name }, value) {
  const field = name.replace(/^(?!labels)\w+\./, '');
  const made = value === undefined || value === '' ? `Clear ${field}` : `Set ${field} to ${value}`;
  return [...(note ?? made)].slice(0, LONGEST_NOTE).join('');
}

/**
 * The row of the field that the server's message begins with, such as "points[2].roll: must be".
 * @param {Row[]} rows
 * @param {string} message
 */
function rowNamedIn(rows, message) {
  const field = message.slice(0, message.indexOf(': '));
  /** @param {{name: string}} named */
  const isIt = ({ name }) => name === field || name.slice(name.indexOf('.') + 1) === field;
  return rows.find(isIt) ?? rows.find(({ cells }) => cells.some(isIt));
}

/**
 * A spline whose point has been typed, and the assets that must change to keep their places on it.
 * @param {FormPage['api']} api
 * @param {Cell} cell
 * @param {Asset} spec
 * @returns {Promise<Asset[]>}
 */
async function withPlacesKept(api, cell, spec) {
  if (!/^spline\.points\[\d+\]\.(position|tangent|on)/.test(cell.name)) return [spec];
  const request = { target: { name: spec.name }, become: { asset: spec } };
  // If it is wrong, the publish says why, and names the field.
  const reply = await api.call('Reshape', request).catch(() => undefined);
  return reply ? [reply.asset, ...reply.dependents] : [spec];
}

export class Form {
  element = html('div', { class: 'form' });
  #page;
  #name = '';
  /** @type {(fields: Fields) => void} */
  #describe = () => {};
  /** @type {Map<string, number>} */
  #pages = new Map();
  /** @type {Map<string, Shown>} */
  #cells = new Map();
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  /** @type {{base: Asset, spec: Asset} | undefined} What was refused, and what it began from. */
  #held;
  /** @type {{cell: string, message: string, refused?: boolean} | undefined} */
  #problem;
  #problemText = html('span');
  #discard = button({ title: 'Show what is stored (Escape)' }, 'Discard', () => this.#drop());
  #problemLine = html('p', { class: 'problem', role: 'status' }, this.#problemText, this.#discard);

  /** @param {FormPage} page */
  constructor(page) {
    this.#page = page;
  }

  /** Whether something has been typed and not yet entered. */
  get typed() {
    return [...this.#cells.values()].some(({ control }) => control?.typed);
  }

  /**
   * @param {string} name The asset's, or empty for none.
   * @param {(fields: Fields) => void} describe
   */
  show(name, describe) {
    if (name !== this.#name) {
      // What was typed belongs to the asset that was shown then.
      for (const { control } of this.#cells.values()) if (control?.typed) control.enter();
      this.#held = this.#problem = undefined;
      for (const cache of [this.#pages, this.#cells, this.#rows]) cache.clear();
    }
    this.#name = name;
    this.#describe = describe;
    this.#draw();
  }

  /**
   * Turns to an item of a list, and scrolls to it.
   * @param {string} list
   * @param {number} index
   */
  reveal(list, index) {
    this.#pages.set(list, index);
    this.#draw();
    this.#rows.get(`item ${list}[${index}]`)?.scrollIntoView({ block: 'start' });
  }

  #drop() {
    if (this.#held) this.#page.dismiss();
    this.#held = this.#problem = undefined;
    this.#draw();
  }

  #draw() {
    const { api, catalog } = this.#page;
    const stored = catalog.get(this.#name)?.spec;
    if (this.#held && this.#held.base !== stored) this.#held = this.#problem = undefined;
    const spec = this.#held?.spec ?? stored;
    /** @type {Row[]} */
    const rows = [];
    if (spec) {
      this.#describe(
        new Fields({ spec, api, catalog, rows, pages: this.#pages, assets: new Map() }));
    }
    /** @type {(cell: Cell) => string} */
    const idOf = ({ type, name }) => `${type} ${name}`;
    const ids = new Set(rows.flatMap(({ cells }) => cells.map(idOf)));
    // A field that is being typed in stays until it is entered, whatever has become of its value.
    if ([...this.#cells].some(([id, { control }]) => control?.typed && !ids.has(id))) return;
    for (const id of this.#cells.keys()) if (!ids.has(id)) this.#cells.delete(id);

    const problem = this.#problem;
    const faulty = problem && ((problem.refused && rowNamedIn(rows, problem.message)) ||
      rows.find(({ cells }) => cells.some(({ name }) => name === problem.cell)));
    const old = this.#rows;
    this.#rows = new Map();
    const elements = rows.flatMap((row) => {
      const id = `${row.style} ${row.name}`;
      const element = old.get(id) ?? html('div', { class: `row ${row.style ?? ''}` },
        html('span', { class: 'caption' }), html('span', { class: 'cells' }));
      this.#rows.set(id, element);
      const [caption, cells] = element.children;
      setText(set(caption, { title: row.label }), row.label);
      element.classList.toggle('faulty', row === faulty);
      placeChildren(cells, row.cells.map((cell) => this.#drawCell(idOf(cell), cell)));
      return row === faulty ? [element, this.#problemLine] : [element];
    });
    if ((problem && !faulty) || (!problem && this.#held)) elements.unshift(this.#problemLine);
    setText(this.#problemText, problem?.message ?? 'Some of this is not saved.');
    this.#discard.hidden = !this.#held;
    placeChildren(this.element, elements);
  }

  /**
   * @param {string} id
   * @param {Cell} cell
   */
  #drawCell(id, cell) {
    const shown = this.#cells.get(id) ?? this.#create(cell);
    this.#cells.set(id, shown);
    shown.cell = cell;
    const { element, control } = shown;
    const { name, label, placeholder } = cell;
    const locked = Boolean(cell.change) && document.body.classList.contains('read-only');
    set(element, { name, 'aria-label': label, title: label, placeholder, disabled: locked });
    if (control instanceof NumberField) control.rules = cell.rules ?? {};
    if (control instanceof ChoiceField) control.options = cell.options ?? [];
    if (control) control.show(/** @type {never} */ (cell.value));
    else setText(element, cell.value);
    return element;
  }

  /**
   * @param {Cell} cell
   * @returns {Shown}
   */
  #create(cell) {
    const begin = () => this.#begin(shown.cell);
    /** @type {Control | undefined} */
    const control = cell.type === 'button' ? undefined : new CONTROLS[cell.type](begin);
    // The second click of two would land on the next item, which has moved up.
    const element = control?.element ?? button({}, '', ({ detail }) =>
      (detail < 2 || shown.cell.turn || shown.cell.value === 'Add') && begin()(undefined));
    /** @type {Shown} */
    const shown = { cell, element, control };
    if (!control) return shown;
    control.onEscape = () => this.#drop();
    control.onProblem = (message) => {
      if (message) this.#problem = { cell: cell.name, message };
      else if (this.#problem?.cell === cell.name) this.#problem = undefined;
      queueMicrotask(() => this.#draw());
    };
    return shown;
  }

  /**
   * @param {Cell} cell As it is when the user begins.
   * @returns {(value: any) => unknown}
   */
  #begin(cell) {
    const name = this.#name;
    const { turn, change } = cell;
    if (!change || !this.#page.catalog.get(name)) {
      return (value) => {
        turn?.(value);
        this.#draw();
      };
    }
    const edit = this.#page.edit(name);
    return async (value) => {
      /** @type {{base: Asset, spec: Asset} | undefined} */
      let tried;
      const stored = await edit.apply(noteFor(cell, value), async (base) => {
        const start = this.#held?.base === base ? this.#held.spec : base;
        tried = { base, spec: await change(start, value) };
        const renamed = await withMarkersRenamed(this.#page.catalog, base, tried.spec);
        return renamed.length > 1 ? renamed : withPlacesKept(this.#page.api, cell, renamed[0]);
      });
      if (name !== this.#name) return;
      const current = tried?.base === this.#page.catalog.get(name)?.spec;
      if (stored || tried) this.#held = !stored && current ? tried : undefined;
      const message = edit.refusal.replace(`asset "${name}": `, '');
      this.#problem = stored ? undefined : { cell: cell.name, message, refused: Boolean(tried) };
      this.#draw();
      if (!stored) this.#problemLine.scrollIntoView({ block: 'nearest' });
    };
  }
}
