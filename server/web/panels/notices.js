import { Code, hasCode } from '../api.js';
import { button, html } from '../dom.js';

const MOST_SHOWN = 3;

/** Messages over the stage. Each stays until it is dismissed, cleared or pushed out. */
export class Notices {
  #element;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /**
   * @param {'warning' | 'error'} level
   * @param {string} title
   * @param {string} text
   */
  show(level, title, text) {
    const notice = html('div', { class: `notice ${level}`, role: 'alert' },
      html('strong', {}, title), html('p', {}, text),
      button({ 'aria-label': 'Dismiss' }, '×', () => notice.remove()));
    const shown = [...this.#element.children];
    // A view that polls may report one failure many times a second.
    if (shown.some((other) => other.isEqualNode(notice))) return;
    if (shown.length >= MOST_SHOWN) shown[0].remove();
    this.#element.append(notice);
  }

  clear() {
    this.#element.replaceChildren();
  }

  /**
   * Says why something that the user asked for was not done.
   * @param {string} title
   * @param {unknown} error
   */
  refuse(title, error) {
    this.show('error', title, error instanceof Error ? error.message : String(error));
  }

  /**
   * Shows a failure of the page's own requests. A lost server has its banner already.
   * @param {unknown} error
   */
  report = (error) => {
    const aborted = error instanceof DOMException && error.name === 'AbortError';
    if (!aborted && !hasCode(error, Code.UNAVAILABLE)) this.refuse('This cannot be shown', error);
  };
}
