// Finds in the history where the live drag that last changed an asset began, whoever made it.

import { editOf, RevisionLog } from '../revisions.js';
import { readNote } from './gesture.js';

export class DragStart {
  /** @type {number | undefined} */
  #first;
  /** The asset's revision that `#first` is for. */
  #revision = 0;
  #busy = false;
  #log;
  #name;
  #changed;

  /**
   * @param {import('../api.js').Api} api
   * @param {string} name
   * @param {() => void} changed Called when `firstStep` may give another answer.
   */
  constructor(api, name, changed) {
    this.#log = new RevisionLog(api, name);
    this.#name = name;
    this.#changed = changed;
  }

  /**
   * The drag's first revision, or nothing if the last change was no live drag. Until the history
   * has answered, it takes a new revision for another step.
   * @param {number} revision The asset's.
   */
  firstStep(revision) {
    if (revision > this.#revision && !this.#busy) this.#find(revision);
    return this.#first;
  }

  /** @param {number} revision */
  async #find(revision) {
    this.#busy = true;
    // Without the history, as for a token that may not list it, each revision is a gesture.
    const first = await this.#search(revision - this.#revision).catch(() => undefined);
    const before = this.#first;
    [this.#first, this.#revision, this.#busy] = [first, revision, false];
    if ((first ?? before) !== undefined) this.#changed();
  }

  /** @param {number} fresh At most how many revisions have come since the last search. */
  async #search(fresh) {
    const edits = () => this.#log.commits.filter((commit) => editOf(commit, this.#name));
    await this.#log.fetchNewer(fresh);
    const [last] = edits();
    const gesture = last && readNote(last).gesture;
    if (!gesture) return undefined;
    /** @param {import('../messages.js').Commit} commit */
    const isStep = (commit) => readNote(commit).gesture === gesture;
    await this.#log.fetchOlder(1, (commit) => editOf(commit, this.#name) && !isStep(commit));
    return Number(edits().findLast(isStep)?.revision);
  }
}
