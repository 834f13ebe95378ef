// The gestures that this tab can undo and redo. Each is reversed by a new revision, which expects
// its assets to be as the gesture left them.

import { partsOf } from '../assets.js';
import { Gesture } from './gesture.js';
import { same } from './merge.js';

/** @import {Catalog} from '../catalog.js' */
/** @import {Publisher} from '../publisher.js' */
/** @import {Part} from './gesture.js' */

/** @typedef {'Undo' | 'Redo'} Way */
/** @typedef {{title: string, gesture: Gesture}} Entry */

const MOST_KEPT = 200;
/** An entry holds the specs on both sides of it, so long splines and tracks allow fewer. */
const MOST_ITEMS_KEPT = 1_000_000;

/** @param {Entry} entry */
function itemsIn({ gesture }) {
  return [...gesture.steps.values()].reduce((sum, { before }) =>
    sum + ((before?.spline?.points ?? before?.track?.keys)?.length ?? 1), 0);
}

export class UndoStack {
  /** @type {Record<Way, Entry[]>} */
  #stacks = { Undo: [], Redo: [] };
  #publisher;
  #catalog;

  /**
   * @param {Publisher} publisher
   * @param {Catalog} catalog
   */
  constructor(publisher, catalog) {
    this.#publisher = publisher;
    this.#catalog = catalog;
  }

  /**
   * What would be undone or redone next.
   * @param {Way} way
   */
  next(way) {
    const entry = this.#stacks[way].at(-1);
    return entry?.gesture.epoch === this.#catalog.epoch ? entry.title : undefined;
  }

  /** @param {Gesture} gesture One that has ended, or that has made another revision. */
  add(gesture) {
    const done = this.#stacks.Undo.filter((entry) => entry.gesture !== gesture);
    this.#stacks.Undo = done;
    if ([...gesture.steps.values()].every(({ before, after }) => same(before, after))) {
      // A live drag that is back where it began is nothing to undo, and is in nothing's way.
      for (const [name, { from, to }] of gesture.steps) this.#renumber(name, from, to);
      for (const step of gesture.steps.values()) step.from = step.to;
      return;
    }
    done.push({ title: gesture.note, gesture });
    this.#stacks.Redo = [];
    let items = done.reduce((sum, entry) => sum + itemsIn(entry), 0);
    while (done.length > MOST_KEPT || (done.length > 1 && items > MOST_ITEMS_KEPT)) {
      items -= itemsIn(done.splice(0, 1)[0]);
    }
  }

  /**
   * Waits for the edits that are on their way, so the last of those is what gets undone.
   * @param {Way} way
   * @returns {Promise<Gesture | undefined>} The reversal, if it was stored.
   */
  async reverse(way) {
    const { refusals } = this.#publisher;
    while (this.#publisher.busy) await this.#publisher.settled();
    const stack = this.#stacks[way];
    const entry = stack.at(-1);
    // After a refusal, the next in line is not the gesture that the user meant.
    if (!entry || !this.next(way) || refusals !== this.#publisher.refusals) return undefined;
    const { title, gesture } = entry;
    const reversal = new Gesture(gesture.epoch);
    // With no connection it can be tried again. Any other refusal would come again.
    if (this.#publisher.connected) stack.pop();
    const landed = () => {
      for (const [name, { from }] of gesture.steps) {
        this.#renumber(name, from, reversal.steps.get(name)?.to ?? from);
      }
      this.#stacks[way === 'Undo' ? 'Redo' : 'Undo'].push({ title, gesture: reversal });
    };
    const stored = await this.#publisher.submit(
      reversal, `${way}: ${title}`, () => this.#partsToReverse(gesture), { landed, exact: true });
    return stored ? reversal : undefined;
  }

  /**
   * @param {Gesture} gesture
   * @returns {Part[]}
   */
  #partsToReverse({ steps }) {
    for (const [name, { before, after, to }] of steps) {
      const [was, is] = [before, after].map((spec) => spec?.spline?.points.length);
      if (!was || !is || was === is) continue;
      // What someone else has built on a spline since may name its points by their present numbers.
      for (const { spec, revision } of this.#catalog.all()) {
        const theirs = Number(revision) > Number(to) && !this.#publisher.made(spec.name, revision);
        if (theirs && !steps.has(spec.name) && partsOf(spec).includes(name)) {
          throw new Error(`Someone else has since changed ${spec.name}, which is built on the ` +
            `points that ${name} has now.`);
        }
      }
    }
    return [...steps].map(([name, { before, after, to }]) =>
      ({ name, before: after, after: before, expected: to }));
  }

  /**
   * Notes that an asset is again what it was at revision `from`.
   * @param {string} name
   * @param {string} from
   * @param {string} to
   */
  #renumber(name, from, to) {
    for (const { gesture } of [...this.#stacks.Undo, ...this.#stacks.Redo]) {
      const step = gesture.steps.get(name);
      if (step?.to === from) step.to = to;
    }
  }
}
