// The controls in which a value is typed or chosen. All behave alike: Enter, or leaving, enters the
// value, and Escape takes it back. While it is being changed, a control ignores what it is shown.

import { html, set } from '../dom.js';
import { fitted, parseNumber } from '../numbers.js';

/**
 * Called when the user begins to change a value. It gives what to call with the new one.
 * @template T
 * @typedef {() => (value: T) => unknown} Begin
 */

/** @typedef {[value: string, text: string]} Option */

/** The width of a digit in the widest font that the page may get. */
const DIGIT_PX = 7.7;
const CHARACTERS = { least: 7, most: 12 };

/**
 * @template T
 * @template {HTMLInputElement | HTMLSelectElement} E
 */
class Control {
  /** Called with why the text cannot be entered, or with '' when that is over. */
  onProblem = (/** @type {string} */ problem) => {
    this.element.setCustomValidity(problem);
    if (document.activeElement === this.element) this.element.reportValidity();
    else this.element.setCustomValidity('');
  };
  /** Called when Escape is pressed with nothing typed. */
  onEscape = () => {};
  /** @type {T | undefined} */
  value;
  /** @type {((value: T) => unknown) | undefined} */
  #finish;
  #entering = 0;
  #begin;

  /**
   * @param {E} element
   * @param {Begin<T>} begin
   */
  constructor(element, begin) {
    this.element = element;
    this.#begin = begin;
    element.classList.add('field');
    element.addEventListener('keydown', (event) => {
      const { key, isComposing } = /** @type {KeyboardEvent} */ (event);
      if (isComposing) return;
      if (key === 'Enter' && this.typed) {
        event.preventDefault();
        this.enter();
      } else if (key === 'Escape') {
        if (!this.typed) this.onEscape();
        this.onProblem('');
        this.#end();
      }
    });
    element.addEventListener('blur', () => {
      // Turning to another window, perhaps to look a number up, does not end the typing.
      if (document.activeElement === element) return;
      if (this.typed) this.enter();
      this.#end();
    });
  }

  /** Whether it has been changed, and not yet entered. */
  get typed() {
    return Boolean(this.#finish);
  }

  /** @param {T | undefined} value */
  show(value) {
    this.value = value;
    if (!this.typed && this.#entering === 0) this.draw();
  }

  /** Writes `value` into the element. */
  draw() {}

  /** @returns {T} What the element holds. Throws if that is no value. */
  read() {
    return /** @type {T} */ (this.element.value);
  }

  touch() {
    this.#finish ??= this.#begin();
    this.element.classList.add('typed');
  }

  async enter() {
    const finish = this.#finish;
    let value;
    try {
      value = this.read();
    } catch (error) {
      this.onProblem(/** @type {Error} */ (error).message);
      return;
    }
    this.onProblem('');
    this.#entering += 1;
    this.#end();
    set(this.element, { 'aria-busy': 'true' });
    await finish?.(value);
    this.#entering -= 1;
    set(this.element, { 'aria-busy': this.#entering > 0 && 'true' });
    this.show(this.value);
  }

  #end() {
    this.#finish = undefined;
    this.element.classList.remove('typed');
    this.show(this.value);
  }
}

/**
 * @template [T=string]
 * @extends {Control<T, HTMLInputElement>}
 */
export class TextField extends Control {
  /** @param {Begin<T>} begin */
  constructor(begin) {
    super(html('input', { autocomplete: 'off', spellcheck: 'false' }), begin);
    this.element.addEventListener('input', () => this.touch());
  }

  text() {
    return String(this.value ?? '');
  }

  draw() {
    const text = this.text();
    if (this.element.value === text) return;
    this.element.value = text;
    if (document.activeElement === this.element) this.element.select();
  }
}

/**
 * It shows as many digits as fit, and all of them while it has the focus.
 * @extends {TextField<number | undefined>}
 */
export class NumberField extends TextField {
  /** @type {{optional?: boolean, integer?: boolean, least?: number, most?: number}} */
  rules = {};
  #characters = CHARACTERS.least;

  /** @param {Begin<number | undefined>} begin */
  constructor(begin) {
    super(begin);
    new ResizeObserver(([{ contentRect }]) => {
      const room = Math.floor(contentRect.width / DIGIT_PX);
      this.#characters = Math.min(Math.max(room, CHARACTERS.least), CHARACTERS.most);
      this.show(this.value);
    }).observe(this.element);
    this.element.addEventListener('focus', () => {
      this.show(this.value);
      if (!this.typed) this.element.select();
    });
  }

  text() {
    if (this.value === undefined) return '';
    const focused = document.activeElement === this.element;
    return focused ? String(this.value) : fitted(this.value, this.#characters);
  }

  read() {
    const { optional, integer, least = -Infinity, most = Infinity } = this.rules;
    if (optional && this.element.value.trim() === '') return undefined;
    const value = parseNumber(this.element.value);
    if (integer && !Number.isInteger(value)) throw new Error('Type a whole number.');
    if (value < least) throw new Error(`The least is ${least}.`);
    if (value > most) throw new Error(`The most is ${most}.`);
    return value;
  }
}

/**
 * A choice from its open list is entered at once. Keys that step through the closed list only look.
 * @extends {Control<string, HTMLSelectElement>}
 */
export class ChoiceField extends Control {
  /** @type {Option[]} */
  options = [];
  #drawn = '';

  /** @param {Begin<string>} begin */
  constructor(begin) {
    super(html('select'), begin);
    let stepping = false;
    for (const type of ['keydown', 'keypress']) {
      this.element.addEventListener(type, (event) => {
        stepping = /** @type {KeyboardEvent} */ (event).key !== 'Enter';
        setTimeout(() => (stepping = false));
      });
    }
    this.element.addEventListener('pointerdown', () => (stepping = false));
    this.element.addEventListener('change', () => {
      this.touch();
      if (!stepping) this.enter();
    });
    this.element.addEventListener('focus', () => this.show(this.value));
  }

  draw() {
    const { value = '', element } = this;
    // A catalog may offer thousands, for each of many fields.
    const options = document.activeElement === element ? this.options : this.options.slice(0, 100);
    const own = this.options.find(([each]) => each === value) ?? [value, value];
    const all = options.includes(/** @type {Option} */ (own)) ? options : [own, ...options];
    if (all.join('\n') !== this.#drawn) {
      element.replaceChildren(...all.map(([each, text]) => html('option', { value: each }, text)));
    }
    this.#drawn = all.join('\n');
    if (element.value !== value) element.value = value;
  }
}

/** @extends {Control<boolean, HTMLInputElement>} */
export class CheckField extends Control {
  /** @param {Begin<boolean>} begin */
  constructor(begin) {
    super(html('input', { type: 'checkbox' }), begin);
    this.element.addEventListener('change', () => {
      this.touch();
      this.enter();
    });
  }

  draw() {
    this.element.checked = Boolean(this.value);
  }

  read() {
    return this.element.checked;
  }
}
