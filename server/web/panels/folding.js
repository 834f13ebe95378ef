import { button, set } from '../dom.js';

/**
 * Lets a click on a section's title hide the rest of it.
 * @param {HTMLElement} section Its heading begins with its title.
 * @param {boolean} folded At first.
 */
export function foldable(section, folded) {
  const title = /** @type {Text} */ (section.querySelector('h2')?.firstChild);
  /** @param {boolean} wanted */
  const fold = (wanted) => {
    section.classList.toggle('folded', wanted);
    set(toggle, { 'aria-expanded': String(!wanted) });
  };
  const toggle = button({ class: 'fold' }, title.data,
    () => fold(!section.classList.contains('folded')));
  title.replaceWith(toggle);
  fold(folded);
}
