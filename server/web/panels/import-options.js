// The options of an import. Each is labelled as the flag that the importers' messages name.

import { html } from '../dom.js';
import { labelled } from './dialog.js';

/** @param {string} placeholder */
const text = (placeholder) =>
  html('input', { placeholder, autocomplete: 'off', spellcheck: 'false' });

/** @param {Record<string, string>} labels By value. */
const choice = (labels) => html('select', {},
  ...Object.entries(labels).map(([value, label]) => html('option', { value }, label)));

export class ImportOptions {
  #closed = html('input', { type: 'checkbox', title: 'Make loops of waypoints and drawn paths' });
  /** By the request's field. */
  #fields = {
    scale: text('1'),
    axes: text('such as z-up, y-down or x,0,-y'),
    columns: text('of a table, such as _,x,y'),
    time_unit: text('of a table, such as s or 30fps'),
    as: choice({ '': 'as the table says', spline: 'a spline', track: 'a track' }),
    tag_frames: choice({ '': 'as the sheet says', name: 'by name', position: 'by position' }),
  };
  element = html('details', {}, html('summary', {}, 'Options'), labelled('--closed', this.#closed),
    ...Object.entries(this.#fields)
      .map(([key, control]) => labelled(`--${key.replace('_', '-')}`, control)));

  /** The request's fields for those that are set. */
  values() {
    const entries = Object.entries(this.#fields).map(([key, { value }]) => [key, value.trim()]);
    const given = Object.fromEntries(entries.filter(([, value]) => value));
    return { closed: this.#closed.checked, ...given };
  }

  /** @param {string} message */
  revealIfNamedIn(message) {
    this.element.open ||= / --[a-z]/.test(message);
  }
}
