// Describes the fields of a part of a spec as rows of a form: what each shows, and how a new value
// changes the spec. No spec is altered: a change copies the objects on the way to its field.

import { kindOf, resolve } from '../assets.js';
import { folderOf, referenceTo } from '../edits/references.js';
import { enumText } from '../field-text.js';

/** @import {Asset, Kind} from '../messages.js' */
/** @import {Api, Catalog} from '../views/view.js' */
/** @import {Option} from './controls.js' */

/** @typedef {(string | number)[]} Path */
/** @typedef {(holder: any, value: any) => any} Write Gives a new holder, or a promise of one. */

/**
 * A control. One with `change` edits the spec, and one with `turn` only what the form shows.
 * @typedef {object} Cell
 * @property {'number' | 'text' | 'choice' | 'check' | 'button'} type
 * @property {string} name Unique in the form, such as "mover.stops[0].wait_ms".
 * @property {string} label
 * @property {any} [value] A button's is its text.
 * @property {string} [placeholder]
 * @property {Option[]} [options]
 * @property {import('./controls.js').NumberField['rules']} [rules]
 * @property {(spec: Asset, value: any) => Promise<Asset>} [change]
 * @property {(value: any) => void} [turn]
 * @property {string} [note] For the history. Unset means one made of the name and the value.
 */

/**
 * @typedef {{name: string, label: string, cells: Cell[], style?: 'heading' | 'item' | 'wide' |
 *   'place'}} Row
 */

/**
 * @typedef {object} Sheet
 * @property {Asset} spec
 * @property {Api} api
 * @property {Catalog} catalog
 * @property {Row[]} rows
 * @property {Map<string, number>} pages For each long list, the first item that is shown.
 * @property {Map<string, Option[]>} assets The choices of references, once they are found.
 */

/**
 * @typedef {{write?: Write, placeholder?: string, optional?: boolean, integer?: boolean,
 *   least?: number, most?: number}} Options
 */

const ITEMS_A_PAGE = 8;
const DEGREES = 180 / Math.PI;

/** A list's index, or a count. */
export const WHOLE = { integer: true, least: 0, most: 2 ** 31 - 1 };

/** @type {(names: string) => Option[]} */
export const enumOptions = (names) => names.split(' ').map((name) => [name, enumText(name)]);

/** @type {(names: Iterable<string>, none?: string) => Option[]} */
export function nameOptions(names, none) {
  /** @type {Option[]} */
  const options = [...new Set(names)].map((name) => [name, name]);
  return none ? [['', none], ...options.filter(([name]) => name)] : options;
}

/** @param {Path} path */
const nameOf = (path) =>
  path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('').slice(1);

/**
 * @param {any} now
 * @param {any} seen What the user saw of it.
 * @param {Path} path
 * @param {(holder: any) => any} write
 * @returns {Promise<any>}
 */
async function rewritten(now, seen, path, write) {
  if (path.length === 0) return write(now ?? {});
  const [key, ...rest] = path;
  if (typeof key === 'number' && now?.length !== seen.length) {
    throw new Error('The list changed meanwhile. Try again.');
  }
  const child = await rewritten(now?.[key], seen?.[key], rest, write);
  return typeof key === 'number' ? now.with(key, child) : { ...now, [key]: child };
}

export class Fields {
  /**
   * @param {Sheet} sheet
   * @param {Path} [path] To the object whose fields these are.
   */
  constructor(sheet, path = []) {
    this.sheet = sheet;
    this.path = path;
    /** @type {any} */
    this.value = path.reduce((/** @type {any} */ holder, key) => holder?.[key], sheet.spec) ?? {};
  }

  /** @param {Path} path */
  at(...path) {
    return new Fields(this.sheet, [...this.path, ...path]);
  }

  /**
   * The asset that a reference in this one stands for.
   * @param {string | undefined} reference
   */
  named(reference) {
    const { catalog, spec } = this.sheet;
    return reference ? catalog.get(resolve(spec.name, reference))?.spec : undefined;
  }

  /**
   * @param {Cell['type']} type
   * @param {string} key
   * @param {string} label
   * @param {Options & Partial<Cell>} [options]
   * @returns {Cell}
   */
  cell(type, key, label, options = {}) {
    const { write = (holder, value) => ({ ...holder, [key]: value }) } = options;
    return {
      type, label, name: nameOf([...this.path, key]), value: this.value[key], rules: options,
      change: (spec, value) =>
        rewritten(spec, this.sheet.spec, this.path, (holder) => write(holder, value)),
      ...options,
    };
  }

  /**
   * @param {string} label
   * @param {Cell[]} cells
   * @param {Row['style']} [style]
   * @param {string} [name]
   */
  row(label, cells, style, name = cells[0].name) {
    this.sheet.rows.push({ name, label, cells, style });
  }

  /** @param {string} title */
  heading(title) {
    this.row(title, [], 'heading', `${nameOf(this.path)} ${title}`);
  }

  /** @type {(key: string, label: string, options?: Options & Partial<Cell>) => void} */
  number = (key, label, options) => this.row(label, [this.cell('number', key, label, options)]);

  /**
   * A number that may be left out. `placeholder` says what that means.
   * @type {(key: string, label: string, placeholder: string, options?: Options) => void}
   */
  optional = (key, label, placeholder, options) =>
    this.number(key, label, { optional: true, placeholder, ...options });

  /** Radians, which are shown and typed as degrees. @type {Fields['optional']} */
  angle = (key, label, placeholder, options) => {
    const radians = this.value[key];
    this.number(key, `${label} °`, {
      optional: true, placeholder, ...options,
      value: radians === undefined ? undefined : Number((radians * DEGREES).toPrecision(14)),
      write: (holder, degrees) => ({ ...holder, [key]: degrees && degrees / DEGREES }),
    });
  };

  /** @type {Fields['number']} */
  text = (key, label, options) => this.row(label, [this.cell('text', key, label, options)]);

  /** @type {Fields['number']} */
  check = (key, label, options) => this.row(label, [this.cell('check', key, label, options)]);

  /**
   * @type {(key: string, label: string, options: Option[], more?: Options & Partial<Cell>) => void}
   */
  choice = (key, label, options, more) =>
    this.row(label, [this.cell('choice', key, label, { options, ...more })]);

  /**
   * Numbers side by side.
   * @param {string} key
   * @param {string} label
   * @param {string[]} axes Their names.
   * @param {object} [options]
   * @param {number[]} [options.unset] What an empty list means. Emptying a number then empties it.
   * @param {(values: number[], axis: number, value: number) => number[]} [options.put]
   */
  vector(key, label, axes, { unset, put = (values, i, value) => values.with(i, value) } = {}) {
    const cells = axes.map((axis, i) => this.cell('number', `${key}[${i}]`, `${label} ${axis}`, {
      value: this.value[key]?.[i],
      optional: Boolean(unset),
      placeholder: unset && String(unset[i]),
      write: (holder, value) => {
        const old = holder[key] ?? [];
        const values = axes.map((_, j) => old[j] ?? (old.length === 1 ? old[0] : unset?.[j] ?? 0));
        return { ...holder, [key]: value === undefined ? [] : put(values, i, value) };
      },
    }));
    this.row(label, cells, axes.length > 2 ? 'wide' : undefined, nameOf([...this.path, key]));
  }

  /**
   * The references that this asset could make to others of some kinds, those of its folder first.
   * @param {Kind[]} kinds
   */
  assetOptions(kinds) {
    const { catalog, spec: { name }, assets } = this.sheet;
    let options = assets.get(kinds.join());
    if (!options) {
      const names = Array.from(catalog.all(), ({ spec }) => spec)
        .filter((spec) => spec.name !== name && kinds.includes(kindOf(spec)))
        .map((spec) => spec.name);
      const near = (/** @type {string} */ other) => Number(folderOf(other) === folderOf(name));
      names.sort((a, b) => near(b) - near(a));
      options = nameOptions(names.map((other) => referenceTo(name, other)));
      assets.set(kinds.join(), options);
    }
    return options;
  }

  /**
   * The reference to begin with. Throws if there is none.
   * @param {Kind[]} kinds
   * @param {(spec: Asset) => unknown} [suits]
   */
  firstAsset(kinds, suits = () => true) {
    const options = this.assetOptions(kinds);
    const first = options.find(([each]) => suits(/** @type {Asset} */ (this.named(each))));
    if (options.length === 0) throw new Error(`Make a ${enumText(kinds[0])} first.`);
    return (first ?? options[0])[0];
  }

  /**
   * @param {string} key
   * @param {string} label
   * @param {Kind[]} kinds
   * @param {string} [none] What an empty one means, if it may be empty.
   * @param {Write} [write]
   */
  reference(key, label, kinds, none, write) {
    const { name } = this.sheet.spec;
    const options = this.assetOptions(kinds).filter(([each]) => each !== none);
    const target = this.value[key] && referenceTo(name, resolve(name, this.value[key]));
    this.choice(key, label, none ? [['', none], ...options] : options,
      { value: target === none ? '' : target, write });
  }

  /**
   * A choice between forms that exclude each other.
   * @param {string} key A name for the choice itself.
   * @param {string} label
   * @param {string} present
   * @param {Record<string, (holder: any) => object | Promise<object>>} forms For each, by its text,
   *   the fields that it starts with.
   * @param {string[]} cleared The fields of all forms.
   */
  either(key, label, present, forms, cleared) {
    const blank = Object.fromEntries(cleared.map((field) => [field, undefined]));
    this.choice(key, label, nameOptions(Object.keys(forms)), {
      value: present,
      write: async (holder, form) => ({ ...holder, ...blank, ...(await forms[form](holder)) }),
    });
  }

  /**
   * A part that may be left out, with a box to tick.
   * @param {string} key
   * @param {string} label
   * @param {() => object} make
   * @param {(part: Fields) => void} describe
   */
  part(key, label, make, describe) {
    this.check(key, label, {
      value: Boolean(this.value[key]),
      write: (holder, wanted) => ({ ...holder, [key]: wanted ? make() : undefined }),
    });
    if (this.value[key]) describe(this.at(key));
  }

  /**
   * A list, a page at a time.
   * @param {string} key
   * @param {string} noun What an item is called, such as "Stop".
   * @param {(item: Fields, index: number) => void} describe
   * @param {object} [options]
   * @param {(items: any[]) => object} [options.make] The next item. Unset fixes the length.
   * @param {boolean} [options.ordered] Whether to offer to move an item up.
   * @param {number} [options.page]
   */
  list(key, noun, describe, { make, ordered, page = ITEMS_A_PAGE } = {}) {
    const { length } = this.value[key] ?? [];
    const name = nameOf([...this.path, key]);
    const { pages } = this.sheet;
    const first = Math.max(Math.min(pages.get(name) ?? 0, length - page), 0);
    const word = noun.toLowerCase();
    /** @type {(id: string, text: string, label: string, edit: (items: any[]) => any[]) => Cell} */
    const action = (id, value, label, edit) => this.cell('button', `${key}${id}`, label, {
      value, note: label,
      write: (holder) => {
        const items = holder[key] ?? [];
        if (id === ' add' || items.length === length) return { ...holder, [key]: edit(items) };
        throw new Error('The list changed meanwhile. Try again.');
      },
    });
    const add = make && action(' add', 'Add', `Add a ${word}`, (items) => {
      pages.set(name, items.length);
      return items.concat(make(items));
    });
    const count = length > page ? ` (${length.toLocaleString('en')})` : '';
    this.row(`${noun}s${count}`, add ? [add] : [], 'heading', name);
    if (length > page) {
      /** @type {(type: Cell['type'], label: string, value: any, to?: number) => Cell} */
      const pager = (type, label, value, to) => ({
        type, label, value, name: `${name} ${label}`, rules: { ...WHOLE, most: length - 1 },
        turn: (typed) => pages.set(name, to ?? typed),
      });
      this.row('Go to', [
        pager('number', `Go to ${word}`, first),
        pager('button', `Earlier ${word}s`, '‹', first - page),
        pager('button', `Later ${word}s`, '›', first + page),
      ]);
    }
    for (let i = first; i < Math.min(first + page, length); i++) {
      const up = action(`[${i}] up`, '↑', `Move ${word} ${i} up`,
        (items) => items.toSpliced(i - 1, 2, items[i], items[i - 1]));
      const remove = action(`[${i}] remove`, '×', `Remove ${word} ${i}`,
        (items) => items.toSpliced(i, 1));
      const cells = [...(ordered && i > 0 ? [up] : []), ...(make ? [remove] : [])];
      this.row(`${noun} ${i}`, cells, 'item', `${name}[${i}]`);
      describe(this.at(key, i), i);
    }
  }

  /**
   * Values by name. A name typed into the last field adds one.
   * @param {string} key
   * @param {string} noun
   * @param {'text' | 'number'} type
   */
  map(key, noun, type) {
    /** @type {(edit: (entries: [string, any][], value: any) => [string, any][]) => Write} */
    const writer = (edit) => (holder, value) =>
      ({ ...holder, [key]: Object.fromEntries(edit(Object.entries(holder[key] ?? {}), value)) });
    for (const [name, value] of Object.entries(this.value[key] ?? {}).sort()) {
      const note = `Remove the ${noun} ${name}`;
      this.row(name, [
        this.cell(type, `${key}["${name}"]`, name,
          { value, write: writer((entries, typed) => [...entries, [name, typed]]) }),
        this.cell('button', `${key}["${name}"] remove`, note, {
          value: '×', note, write: writer((entries) => entries.filter(([each]) => each !== name)),
        }),
      ]);
    }
    const blank = type === 'text' ? '' : 0;
    this.text(`${key} add`, `New ${noun}`, {
      placeholder: 'Its name', note: `Add a ${noun}`,
      write: writer((entries, name) => (name ? [[name, blank], ...entries] : entries)),
    });
  }
}
