import { partsOf } from '../assets.js';
import { html, patchChildren } from '../dom.js';
import { sourceWarning } from '../publisher.js';
import { linkTo } from '../selection.js';

/** @import {StoredAsset} from '../messages.js' */

// A skeleton's sequence has hundreds, which its timeline names.
const MOST_UNNAMED_PARTS = 12;

/** @param {string} name */
const link = (name) => html('a', { href: linkTo(name), title: name }, name);

/** The selected asset's facts and source. */
export class Details {
  #element;
  #facts = html('dl');
  #source = html('p', { class: 'source' });
  /** @type {[string, string][]} */
  #described = [];
  /** @type {string[]} */
  #parts = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    element.hidden = true;
    element.append(html('h2', {}, 'Details'), this.#facts, this.#source);
  }

  /** @param {[string, string][]} facts */
  describe = (facts) => {
    this.#described = facts;
    // The parts of an asset are links, whether or not the view names them.
    const unnamed = this.#parts.filter((name) => !facts.some(([, value]) => value === name));
    const uses = unnamed.slice(0, MOST_UNNAMED_PARTS).map((name) => ['Uses', name]);
    if (unnamed.length > uses.length) uses.push(['Uses', `${unnamed.length - uses.length} more`]);
    patchChildren(this.#facts, [...facts, ...uses].flatMap(([label, value]) =>
      [html('dt', {}, label), html('dd', {}, this.#parts.includes(value) ? link(value) : value)]));
  };

  /** @param {StoredAsset | undefined} stored */
  show(stored) {
    this.#element.hidden = !stored;
    if (!stored) return;
    const { source } = stored.spec;
    this.#parts = partsOf(stored.spec);
    this.describe(this.#described);
    this.#source.hidden = !source;
    this.#source.textContent = source && sourceWarning(source);
  }
}
