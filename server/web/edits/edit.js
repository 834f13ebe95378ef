// The Edit of views/view.js.

import { Gesture } from './gesture.js';

/** @import {Asset, StoredAsset} from '../messages.js' */
/** @import {Publisher} from '../publisher.js' */
/** @import {Edit} from '../views/view.js' */
/** @import {Part} from './gesture.js' */

/** A live drag makes a revision no more often, and never has two on their way. */
const LIVE_PERIOD_MS = 100;

/** @implements {Edit} */
export class AssetEdit {
  /** Whether it deletes the asset. */
  removes = false;
  #publisher;
  #gesture;
  #name;
  #base;
  /** @type {Asset | undefined} */
  #spec;
  /** @type {Edit[] | undefined} What goes with the next revision of a live drag, if one is due. */
  #due;
  #streaming = false;

  /**
   * @param {Publisher} publisher
   * @param {number} epoch
   * @param {string} name
   * @param {StoredAsset | undefined} base Unset for a new asset.
   */
  constructor(publisher, epoch, name, base) {
    this.#publisher = publisher;
    this.#gesture = new Gesture(epoch);
    this.#name = name;
    this.#base = base;
  }

  /** It is copied when first asked for, which takes a while for a long spline. */
  get spec() {
    return (this.#spec ??= /** @type {Asset} */ (structuredClone(this.#base?.spec)));
  }

  set spec(spec) {
    this.#spec = spec;
  }

  get refusal() {
    return this.#gesture.refusal;
  }

  /** @type {Edit['publish']} */
  publish = (note, alongside = []) => {
    this.#due = undefined;
    const parts = this.#parts(alongside);
    return this.#publisher.submit(this.#gesture, note, () => parts);
  };

  /** @type {Edit['apply']} */
  apply = (note, change) => this.#publisher.submit(this.#gesture, note, async () => {
    const start = this.#publisher.afterOwnEdits(this.#name, this.#base);
    const before = /** @type {Asset} */ (start?.spec);
    const expected = start?.revision ?? '0';
    const [after, ...others] = [await change(before)].flat();
    const alongside =
      others.map((spec) => Object.assign(this.#publisher.edit(spec.name), { spec }));
    return [{ name: this.#name, before, after, expected }, ...this.#parts(alongside).slice(1)];
  });

  /** @type {Edit['stream']} */
  stream = (note, alongside = []) => {
    if (!this.#publisher.liveDragging() || this.refusal) return;
    this.#gesture.live = true;
    this.#gesture.note = note;
    this.#due = alongside;
    if (!this.#streaming) this.#streamWhileDue();
  };

  /** @type {Edit['cancel']} */
  cancel = async () => {
    this.#due = undefined;
    const gesture = this.#gesture;
    if (gesture.live) await this.#publisher.submit(gesture, `${gesture.note}, cancelled`, () => []);
  };

  async #streamWhileDue() {
    this.#streaming = true;
    while (this.#due && !this.refusal) {
      // The view goes on changing its specs while these are on their way.
      const parts = this.#parts(this.#due)
        .map((part) => ({ ...part, after: structuredClone(part.after) }));
      this.#due = undefined;
      await Promise.all([
        this.#publisher.submit(this.#gesture, this.#gesture.note, () => parts, { step: true }),
        new Promise((resume) => setTimeout(resume, LIVE_PERIOD_MS)),
      ]);
    }
    this.#streaming = false;
  }

  /**
   * @param {Edit[]} alongside
   * @returns {Part[]}
   */
  #parts(alongside) {
    return [this, .../** @type {AssetEdit[]} */ (alongside)].map((edit) => ({
      name: edit.#name,
      before: edit.#base?.spec,
      after: edit.removes ? undefined : edit.spec,
      expected: edit.#base?.revision ?? '0',
    }));
  }
}
