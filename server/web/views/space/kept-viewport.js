// What a spatial view leaves to the next ones in this tab.

import { folderOf } from '../../edits/references.js';

/** @import {Viewport} from './viewport.js' */

/** @type {Map<string, boolean>} By folder. */
const yDownChoices = new Map();
/** @type {{name: string, viewport: Viewport} | undefined} */
let handedOver;

/** @type {(name: string, down: boolean) => void} The user's choice holds for the whole folder. */
export const chooseYDown = (name, down) => void yDownChoices.set(folderOf(name), down);

/** @param {string} name */
export const chosenYDown = (name) => yDownChoices.get(folderOf(name));

/**
 * Makes the next view start as this one is, if it is of the asset `name`.
 * @param {string} name
 * @param {Viewport} viewport
 */
export function handOver(name, viewport) {
  handedOver = { name, viewport };
}

/** @param {string} name */
export function takeOver(name) {
  const viewport = handedOver?.name === name ? handedOver.viewport : undefined;
  handedOver = undefined;
  return viewport;
}
