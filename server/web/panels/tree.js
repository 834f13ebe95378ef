import { KIND_NAMES } from '../assets.js';
import { button, html, set } from '../dom.js';
import { select } from '../selection.js';
import { icon } from './icons.js';
import { foldersOf, treeRows } from './tree-rows.js';

/** @import {Catalog} from '../catalog.js' */
/** @import {Row} from './tree-rows.js' */

const ROW_PX = 24;
const INDENT_PX = 14;
/** With more assets than this, folders start closed. */
const MOST_UNFOLDED = 100;

/** The searchable tree of assets. Only the rows in sight are elements. */
export class Tree {
  #catalog;
  #search = html('input', {
    type: 'search', placeholder: 'Search  ( / )', 'aria-label': 'Search assets',
    'aria-controls': 'tree', autocomplete: 'off', spellcheck: 'false',
  });
  #sheet = html('div', { class: 'sheet', role: 'none' });
  #list = html('div', { id: 'tree', role: 'tree', tabindex: 0, 'aria-label': 'Assets' });
  #none = html('p', { class: 'muted', hidden: true }, 'Nothing matches.');
  /** @type {Row[]} */
  #rows = [];
  /** @type {Map<string, boolean>} The folders that were opened or closed. */
  #folds = new Map();
  /** @type {Map<string, boolean>} The same among the results of the present search. */
  #searchFolds = new Map();
  #selected = '';
  /** The id of the row that keys act on. */
  #cursor = '';

  /**
   * @param {HTMLElement} element
   * @param {Catalog} catalog
   * @param {{create: () => void, chooseFiles: () => void}} actions
   */
  constructor(element, catalog, { create, chooseFiles }) {
    this.#catalog = catalog;
    this.#list.append(this.#sheet);
    const actions = html('div', { class: 'actions' },
      button({ title: 'Make an asset' }, 'New', create),
      button({ title: 'Choose files, or drop them on the page' }, 'Import', chooseFiles));
    element.append(actions, this.#search, this.#none, this.#list);
    for (const part of [this.#search, this.#list]) {
      part.onkeydown = (event) => this.#onKey(event);
    }
    this.#search.addEventListener('input', () => this.#onSearch());
    this.#list.addEventListener('scroll', () => this.#draw());
    // By position, because a revision may replace the row's element in the middle of a click.
    this.#sheet.addEventListener('click', ({ clientY }) => {
      const y = clientY - this.#sheet.getBoundingClientRect().top;
      this.#activate(this.#rows[Math.floor(y / ROW_PX)]);
    });
    new ResizeObserver(() => this.#draw()).observe(this.#list);
    addEventListener('keydown', (event) => {
      if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      this.#search.focus();
      this.#search.select();
    });
  }

  /** @param {string} selected */
  show(selected) {
    const moved = selected !== this.#selected;
    this.#selected = selected;
    if (moved) for (const folder of foldersOf(selected)) this.#folds.set(folder, true);
    this.#rebuild();
    if (!moved) return;
    // A row that was out of sight comes to the middle, so that its neighbours show too.
    const { scrollTop, clientHeight } = this.#list;
    this.#moveTo(selected);
    this.#list.scrollTop += (Math.sign(this.#list.scrollTop - scrollTop) * clientHeight) / 2;
  }

  #rebuild() {
    const query = this.#search.value;
    this.#rows = treeRows(this.#catalog.all(), query, (folder) => query
      ? this.#searchFolds.get(folder) ?? true
      : this.#folds.get(folder) ?? this.#catalog.size <= MOST_UNFOLDED);
    this.#none.hidden = this.#rows.length > 0;
    this.#sheet.style.height = `${this.#rows.length * ROW_PX}px`;
    this.#draw();
  }

  #draw() {
    const first = Math.floor(this.#list.scrollTop / ROW_PX);
    const count = Math.ceil(this.#list.clientHeight / ROW_PX) + 1;
    const items = this.#rows.slice(first, first + count)
      .map((row, i) => this.#item(row, first + i));
    this.#sheet.replaceChildren(...items);
    const active = items.find((item) => item.classList.contains('cursor'))?.id;
    for (const owner of [this.#list, this.#search]) set(owner, { 'aria-activedescendant': active });
  }

  /**
   * @param {Row} row
   * @param {number} index
   */
  #item({ id, label, depth, kind, open, count }, index) {
    const item = html('div', {
      id: `row-${index}`,
      role: 'treeitem',
      class: id === this.#cursor && 'cursor',
      title: kind ? `${id} (${KIND_NAMES[kind]})` : id,
      'data-name': id,
      'aria-level': depth + 1,
      'aria-selected': String(id === this.#selected),
      'aria-expanded': kind ? undefined : String(open),
    }, icon(kind ?? (open ? 'open' : 'closed')), html('span', { class: 'label' }, label));
    if (!kind) item.append(html('span', { class: 'count' }, String(count)));
    item.style.top = `${index * ROW_PX}px`;
    item.style.paddingLeft = `${8 + depth * INDENT_PX}px`;
    return item;
  }

  /** @param {string | undefined} id */
  #moveTo(id) {
    const index = this.#rows.findIndex((row) => row.id === id);
    if (index < 0) return;
    this.#cursor = this.#rows[index].id;
    const least = (index + 1) * ROW_PX - this.#list.clientHeight;
    this.#list.scrollTop = Math.min(Math.max(this.#list.scrollTop, least), index * ROW_PX);
    this.#draw();
  }

  /** @param {Row | undefined} row */
  #activate(row) {
    if (!row) return;
    this.#moveTo(row.id);
    if (row.kind) select(row.id);
    else (this.#search.value ? this.#searchFolds : this.#folds).set(row.id, !row.open);
    this.#rebuild();
  }

  #onSearch() {
    this.#searchFolds.clear();
    this.#list.scrollTop = 0;
    this.#rebuild();
    this.#moveTo(this.#search.value ? this.#rows.find((row) => row.kind)?.id : this.#selected);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const index = this.#rows.findIndex(({ id }) => id === this.#cursor);
    const row = this.#rows[index];
    const page = Math.floor(this.#list.clientHeight / ROW_PX);
    /** @param {number} by */
    const step = (by) =>
      this.#moveTo(this.#rows[Math.max(0, Math.min(index + by, this.#rows.length - 1))]?.id);
    /** @type {Record<string, () => void>} */
    const anywhere = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      PageDown: () => step(page),
      PageUp: () => step(-page),
      Enter: () => this.#activate(row),
      Escape: () => {
        this.#search.value = '';
        this.#onSearch();
      },
    };
    /** @type {Record<string, () => void>} In the search box, these keys edit its text. */
    const inList = {
      Home: () => step(-Infinity),
      End: () => step(Infinity),
      ArrowRight: () => (row?.open === false ? this.#activate(row) : row?.open && step(1)),
      ArrowLeft: () =>
        row?.open ? this.#activate(row) : this.#moveTo(foldersOf(this.#cursor).at(-1)),
    };
    const action = anywhere[event.key] ?? (event.target === this.#list && inList[event.key]);
    if (!action || event.altKey || event.isComposing) return;
    event.preventDefault();
    action();
  }
}
