// Which asset is shown. The URL's hash holds it, so that links and the back button work.

import { kindOf, resolve } from './assets.js';

/** @import {Asset} from './messages.js' */

/** @param {string} name */
export function linkTo(name) {
  return `#${name.split('/').map(encodeURIComponent).join('/')}`;
}

/** @param {string} name */
export function select(name) {
  location.hash = linkTo(name);
}

/** Empty if there is none. */
export function selectedName() {
  const text = location.hash.slice(1);
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // Typed by hand, with a bare "%".
  }
}

/**
 * What to show a newcomer: the spline with the most movers on it, or else anything but a clock.
 * @param {Asset[]} among
 */
export function firstChoice(among) {
  const specs = among.filter((spec) => !spec.clock);
  /** @type {Map<string, number>} */
  const movers = new Map();
  for (const { name, mover } of specs) {
    const spline = mover?.spline && resolve(name, mover.spline);
    if (spline) movers.set(spline, (movers.get(spline) ?? 0) + 1);
  }
  /** @param {Asset} spec */
  const appeal = (spec) => (kindOf(spec) === 'spline' ? 1 + (movers.get(spec.name) ?? 0) : 0);
  return specs.sort((a, b) => appeal(b) - appeal(a)).at(0)?.name;
}
