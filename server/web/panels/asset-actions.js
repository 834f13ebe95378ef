// Makes, duplicates, renames and deletes assets. Each is one revision, which Undo reverses.

import { kindOf } from '../assets.js';
import { html } from '../dom.js';
import { folderOf, referencesOf, usersOf, withNames } from '../edits/references.js';
import { specFrom, TEMPLATES } from '../edits/templates.js';
import { copySheet } from '../pictures/picture-store.js';
import { select, selectedName } from '../selection.js';
import { dimensionsOf } from '../views/space/paths.js';
import { ask, labelled } from './dialog.js';

/** @import {Catalog} from '../catalog.js' */
/** @import {Part} from '../edits/gesture.js' */
/** @import {Asset, StoredAsset} from '../messages.js' */
/** @import {Publisher} from '../publisher.js' */

const MOST_NAMED = 8;

/** @type {(stored: StoredAsset, after?: Asset) => Part} */
const replacement = ({ spec, revision }, after) =>
  ({ name: spec.name, before: spec, after, expected: revision });

const nameInput = () => html('input', { required: true, autocomplete: 'off', spellcheck: 'false' });

/**
 * Offers a name, ready for its last part to be typed over.
 * @param {HTMLInputElement} input
 * @param {string} name
 */
function offer(input, name) {
  input.value = name;
  input.setSelectionRange(folderOf(name).length, name.length);
}

export class AssetActions {
  #catalog;
  #publisher;

  /** @param {{catalog: Catalog, publisher: Publisher}} page */
  constructor({ catalog, publisher }) {
    this.#catalog = catalog;
    this.#publisher = publisher;
  }

  create() {
    const selected = selectedName();
    const kinds = html('select', {},
      ...TEMPLATES.map(({ title }, value) => html('option', { value }, title)));
    const name = nameInput();
    const bases = html('select');
    const baseRow = labelled('On', bases);
    let offered = '';
    const template = () => TEMPLATES[Number(kinds.value)];
    const adapt = () => {
      const { leaf, on, dimensions } = template();
      if (name.value === offered) {
        offer(name, (offered = this.#freeName(folderOf(selected) + leaf)));
      }
      const suitable = Array.from(this.#catalog.all(), ({ spec }) => spec).filter((spec) =>
        on?.includes(kindOf(spec)) &&
        (!dimensions || dimensionsOf(this.#catalog, spec) === dimensions));
      const near = suitable.find((spec) => spec.name === selected) ??
        suitable.find((spec) => folderOf(spec.name) === folderOf(selected));
      bases.replaceChildren(...suitable.map((spec) =>
        html('option', { value: spec.name, selected: spec === near }, spec.name)));
      baseRow.hidden = !on;
    };
    kinds.addEventListener('change', adapt);
    adapt();
    ask({
      title: 'New asset', verb: 'Create',
      content: [labelled('Kind', kinds), labelled('Name', name), baseRow],
      answer: () => this.#add(`Add ${name.value.trim()}`, name.value.trim(), (to) => {
        const { on, dimensions } = template();
        const base = this.#catalog.get(bases.value)?.spec;
        if (on && !base) throw new Error(`Make a ${dimensions ? '3D ' : ''}spline first.`);
        return [specFrom(template(), to, base)];
      }),
    });
  }

  /** @param {string} from */
  duplicate(from) {
    const name = nameInput();
    offer(name, this.#freeName(from));
    ask({
      title: `Duplicate ${from}`, verb: 'Duplicate', content: [labelled('Name', name)],
      // The copy came from no file.
      answer: () => this.#add(`Duplicate ${from}`, name.value.trim(),
        (to) => [{ ...withNames(this.#stored(from).spec, new Map(), to), source: '' }], from),
    });
  }

  /** @param {string} from */
  rename(from) {
    const name = nameInput();
    offer(name, from);
    const { clock, source } = this.#stored(from).spec;
    const remarks = [
      'Whatever refers to it follows. A game that asks for it by name must be told.',
      ...(clock ? ['It keeps its time. Movers that are off their timetable go back to it.'] : []),
      ...(source ? [`A put of ${source} will bring the old name back.`] : []),
    ];
    ask({
      title: `Rename ${from}`, verb: 'Rename',
      content: [labelled('Name', name), html('p', { class: 'muted' }, remarks.join(' '))],
      answer: async () => {
        const wanted = name.value.trim();
        return wanted === from ? '' : this.#add(`Rename ${from} to ${wanted}`, wanted, (to) => {
          const names = new Map([[from, to]]);
          const old = this.#stored(from);
          const users = [...this.#catalog.all()].filter(({ spec }) => spec !== old.spec &&
            referencesOf(spec, { labels: true }).includes(from));
          return [withNames(old.spec, names), replacement(old),
            ...users.map((user) => replacement(user, withNames(user.spec, names)))];
        }, from);
      },
    });
  }

  /**
   * It asks first only if other assets would have to go too.
   * @param {string} name
   */
  remove(name) {
    const users = usersOf(this.#catalog, name);
    const [edit, ...others] = [name, ...users.map(({ spec }) => spec.name)]
      .map(this.#publisher.remove);
    if (users.length === 0) {
      edit.publish(`Delete ${name}`);
      return;
    }
    const listed = users.slice(0, MOST_NAMED).map(({ spec }) => html('li', {}, spec.name));
    if (users.length > MOST_NAMED) listed.push(html('li', {}, `${users.length - MOST_NAMED} more`));
    ask({
      title: `Delete ${name}`, verb: `Delete all ${users.length + 1}`,
      content: [html('p', {}, 'These need it, and would go with it:'), html('ul', {}, ...listed)],
      answer: async () => {
        await edit.publish(`Delete ${name} and what needs it`, others);
        return edit.refusal;
      },
    });
  }

  /** @param {string} name */
  #stored(name) {
    const stored = this.#catalog.get(name);
    if (!stored) throw new Error(`${name} has been deleted meanwhile.`);
    return stored;
  }

  /** @param {string} wanted */
  #freeName(wanted) {
    let name = wanted;
    for (let n = 2; this.#catalog.get(name); n++) name = `${wanted.replace(/_\d+$/, '')}_${n}`;
    return name;
  }

  /**
   * Publishes an asset under a new name, and shows it.
   * @param {string} note
   * @param {string} name
   * @param {(name: string) => [Asset, ...Part[]]} plan Gives it, and what changes with it.
   * @param {string} [from] The asset that it is made from.
   */
  async #add(note, name, plan, from) {
    if (this.#catalog.get(name)) return `There is already an asset named ${name}.`;
    const shown = selectedName();
    if (from && this.#catalog.get(from)?.spec.frame_track) await copySheet(from, name);
    const refusal = await this.#publisher.run(note, () => {
      const [after, ...others] = plan(name);
      return [{ name, before: undefined, after, expected: '0' }, ...others];
    });
    if (refusal) return refusal;
    // Someone who has turned to another asset meanwhile is left there.
    if (selectedName() === shown) select(name);
    return '';
  }
}
