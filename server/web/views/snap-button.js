// Whether drags snap. The choice holds for every view of this tab.

import { button, set } from '../dom.js';

let on = false;

/** @param {{ctrl: boolean}} keys Ctrl does the opposite of the button. */
export const snaps = ({ ctrl }) => on !== ctrl;

/** @param {string} title What it snaps to. */
export function snapButton(title) {
  const element = button({ title: `${title}. Hold Ctrl for the opposite.` }, 'Snap', () => {
    on = !on;
    set(element, { 'aria-pressed': String(on) });
  });
  return set(element, { 'aria-pressed': String(on) });
}
