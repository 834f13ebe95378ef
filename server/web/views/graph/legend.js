// A button for each series, which shows its present value and hides or shows its curve.

import { html, set } from '../../dom.js';
import { brief } from '../../numbers.js';
import { seriesName } from '../../field-text.js';

export class Legend {
  element = html('span', { class: 'graph-legend' });
  /** @type {Set<number>} The series that are switched off. */
  hidden = new Set();
  /** @type {HTMLElement[]} */
  #outputs = [];
  #changed;

  /** @param {() => void} changed Called when `hidden` changes. */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {number} count How many series there are. */
  resize(count) {
    if (count === this.#outputs.length) return;
    this.hidden.clear();
    this.#outputs = Array.from({ length: count }, () => html('span', { class: 'series-now' }));
    const buttons = this.#outputs.map((output, series) => {
      const button = html(
        'button',
        { class: `series-${series}`, 'aria-pressed': 'true', title: 'Show or hide' },
        seriesName(series, count),
        output,
      );
      button.addEventListener('click', () => {
        // The last one stays, or there would be nothing to see or to edit.
        if (!this.hidden.delete(series) && this.hidden.size + 1 < count) this.hidden.add(series);
        set(button, { 'aria-pressed': String(!this.hidden.has(series)) });
        this.#changed();
      });
      return button;
    });
    this.element.replaceChildren(...buttons);
  }

  /** @param {number[]} value */
  show(value) {
    for (const [series, output] of this.#outputs.entries()) {
      const text = series < value.length ? brief(value[series], 5) : '';
      if (output.textContent !== text) output.textContent = text;
    }
  }
}
