// One gesture, and the revisions that it has made: one, or a series for a live drag.

import { randomId } from './delivery.js';

/** @import {Asset} from '../messages.js' */

/**
 * What a gesture does to one asset.
 * @typedef {object} Part
 * @property {string} name
 * @property {Asset | undefined} before Unset if the asset did not exist.
 * @property {Asset | undefined} after Unset deletes it.
 * @property {string} expected The revision that it must have, or '0' if it must not exist.
 */

/**
 * What a gesture has done to one asset: it was `before` at `from`, and is now at `to`.
 * @typedef {{before: Asset | undefined, after: Asset | undefined, from: string, to: string}} Step
 */

// In the note, since a token with a prefix is not shown request ids.
const TAG = / \[gesture ([0-9a-f]{16})\]$/;

/**
 * A commit's note without its tag, and the id that the revisions of one live drag share.
 * @param {{note: string}} commit
 */
export function readNote({ note }) {
  return { text: note.replace(TAG, ''), gesture: TAG.exec(note)?.[1] };
}

export class Gesture {
  note = '';
  /** Whether it publishes as it goes. */
  live = false;
  /** Why it was refused. It then publishes no more. */
  refusal = '';
  /** @type {Map<string, Step>} By the asset's name. */
  steps = new Map();
  #id = randomId();

  /** @param {number} epoch The catalog's, when the gesture began. */
  constructor(epoch) {
    this.epoch = epoch;
  }

  /** What ends the note of each of its revisions. */
  get tag() {
    return this.live ? ` [gesture ${this.#id}]` : '';
  }

  /**
   * The parts of its next revision. An asset that an earlier one changed, and that is now left out,
   * goes back to what it was.
   * @param {Part[]} parts
   * @returns {Part[]}
   */
  continued(parts) {
    const wanted = new Map(parts.map((part) => [part.name, part]));
    for (const [name, { before, after, to }] of this.steps) {
      const part = wanted.get(name);
      wanted.set(name, { name, before: after, after: part ? part.after : before, expected: to });
    }
    return [...wanted.values()];
  }

  /**
   * @param {Part} part One that has been stored.
   * @param {string} revision The asset's, or '0' if it is now gone.
   */
  record({ name, before, after, expected }, revision) {
    const first = this.steps.get(name) ?? { before, from: expected };
    this.steps.set(name, { ...first, after, to: revision });
  }
}
