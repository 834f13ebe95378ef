import { Code, hasCode } from '../api.js';
import { button, html } from '../dom.js';

const MOST_SHOWN = 3;
const WARNING_MS = 20_000;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Messages under the tree. An error stays until it is dismissed, outdated or pushed out. */
export class Notices {
  #element;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /**
   * @param {'info' | 'warning' | 'error' | 'error display'} level The last is about a view.
   * @param {string} title
   * @param {string} text
   */
  show(level, title, text) {
    const notice = html('div', { class: `notice ${level}`, role: 'alert' },
      button({ 'aria-label': 'Dismiss' }, '×', () => notice.remove()),
      html('strong', {}, title), html('p', {}, text));
    const shown = [...this.#element.children];
    // A view that polls may report one failure many times a second.
    if (shown.some((other) => other.isEqualNode(notice))) return;
    if (shown.length >= MOST_SHOWN) shown[0].remove();
    this.#element.append(notice);
    this.#element.scrollTop = this.#element.scrollHeight;
    if (!level.startsWith('error')) setTimeout(() => notice.remove(), WARNING_MS);
  }

  /** @param {'notice' | 'info' | 'error' | 'display'} [which] Unset means all. */
  clear(which = 'notice') {
    for (const notice of this.#element.querySelectorAll(`.${which}`)) notice.remove();
  }

  /**
   * Says why something that the user asked for was not done.
   * @param {string} title
   * @param {unknown} error
   */
  refuse(title, error) {
    this.show('error', title, messageOf(error));
  }

  /**
   * Shows a failure of the page's own requests. A lost server has its banner already.
   * @param {unknown} error
   */
  report = (error) => {
    const aborted = error instanceof DOMException && error.name === 'AbortError';
    if (aborted || hasCode(error, Code.UNAVAILABLE)) return;
    this.show('error display', 'This cannot be shown', messageOf(error));
  };
}
