// One gesture's edit of a spline or a track by the call Reshape, with the assets that must change
// with it.

import { same } from '../edits/merge.js';
import { usersOf } from '../edits/references.js';

/** @import {Asset} from '../messages.js' */
/** @import {Edit, ViewContext} from './view.js' */

/** @typedef {{asset: Asset, dependents: Asset[], added?: number, error: number}} Reshaped */

/** With more points or keys than this, a drag asks only when it ends. */
export const MOST_FOLLOWED = 2000;

const QUICK_MS = 3;
/** @param {number} tookMs */
const restAfter = (tookMs) => Math.min(15 * tookMs, 300);

/** @type {(value: unknown) => boolean} Any but 0, which stays where it is. */
const namesDistance = (value) => typeof value === 'object' && Object.entries(value ?? {})
  .some(([key, item]) => (key.endsWith('distance') && item) || namesDistance(item));

export class Reshaping {
  /** @type {Asset} As it was when the gesture began. Do not change it. */
  base;
  #context;
  #edit;
  #baseRevision;
  /** The newest revision of the catalog that is known to have `base`, and its specs. */
  #seen = { revision: -1, specs: /** @type {Map<string, Asset>} */ (new Map()) };
  /** @type {Map<string, Edit>} */
  #begun = new Map();
  /** @type {Edit[]} */
  #alongside = [];
  /** @type {(() => Promise<void>) | undefined} */
  #due;
  /** @type {Promise<void> | undefined} */
  #following;

  /**
   * @param {ViewContext} context
   * @param {string} name
   */
  constructor(context, name) {
    const stored = context.catalog.get(name);
    if (!stored) throw new Error(`${name} was deleted meanwhile.`);
    this.#context = context;
    this.#edit = context.edit(name);
    this.base = stored.spec;
    this.#baseRevision = stored.revision;
    this.#catchUp();
  }

  /**
   * Asks any query about the catalog as the gesture sees it.
   * @param {string} method
   * @param {object} request
   */
  query(method, request) {
    this.#catchUp();
    const moment = { revision: this.#seen.revision };
    return this.#context.api.call(method, { ...request, moment });
  }

  /**
   * Each operation starts from `base`, and replaces the one before.
   * @param {object} operation A field of a ReshapeRequest.
   * @returns {Promise<Reshaped>}
   */
  async ask(operation) {
    const { name, spline, track } = this.base;
    const query = () => this.query('Reshape', { target: { name }, ...operation });
    const long = ((spline?.points ?? track?.keys)?.length ?? 0) > MOST_FOLLOWED;
    const reply = await (long ? this.#context.prepare(query) : query());
    this.take(reply.asset, reply.dependents);
    return reply;
  }

  /**
   * For a drag: asks, previews and streams. While one answer is on its way, only the latest
   * operation waits. A drag may pass through places that are refused, so that is not reported.
   * @param {object} operation
   * @param {string} note
   * @param {(reply: Reshaped) => void} show
   */
  follow(operation, note, show) {
    this.#due = async () => {
      const reply = await this.ask(operation).catch(() => undefined);
      if (!reply) return;
      show(reply);
      this.stream(note);
    };
    this.#following ??= (async () => {
      for (let work; (work = this.#due);) {
        this.#due = undefined;
        const startMs = performance.now();
        await work();
        // With thousands of assets built on this one, an answer takes much of a frame.
        const tookMs = performance.now() - startMs;
        if (tookMs > QUICK_MS) await new Promise((resume) => setTimeout(resume, restAfter(tookMs)));
      }
    })().finally(() => (this.#following = undefined));
  }

  /** Waits until `follow` will change nothing more. */
  async stopFollowing() {
    this.#due = undefined;
    await this.#following;
  }

  /**
   * Makes these the specs to publish, and previews them.
   * @param {Asset} asset
   * @param {Asset[]} [dependents]
   */
  take(asset, dependents = []) {
    this.#alongside = dependents.map((spec) => Object.assign(this.#editOf(spec.name), { spec }));
    this.#edit.spec = asset;
    this.#context.preview([asset, ...dependents]);
  }

  /** Whether a place on the spline may be given as a distance, which moving points would change. */
  hasDistances() {
    const users = usersOf(this.#context.catalog, this.base.name).map(({ spec }) => spec);
    return namesDistance([this.base.spline?.markers, users]);
  }

  /** @param {string} name */
  specOf(name) {
    return this.#seen.specs.get(name);
  }

  /** @param {string} note */
  stream(note) {
    this.#edit.stream(note, this.#alongside);
  }

  /** @param {string} note */
  publish(note) {
    return this.#edit.publish(note, this.#alongside);
  }

  /** Takes back what has been streamed. */
  async cancel() {
    await this.#edit.cancel();
    return undefined;
  }

  /** Other assets may change during a gesture, and their places are then kept as they are now. */
  #catchUp() {
    const { catalog } = this.#context;
    if (catalog.revision === this.#seen.revision) return;
    if (catalog.get(this.base.name)?.revision !== this.#baseRevision) return;
    const specs = new Map([...catalog.all()].map(({ spec }) => [spec.name, spec]));
    this.#seen = { revision: catalog.revision, specs };
  }

  /** @param {string} name */
  #editOf(name) {
    const begun = this.#begun.get(name);
    if (begun) return begun;
    if (!same(this.#context.catalog.get(name)?.spec, this.specOf(name))) {
      throw new Error(`${name} was changed meanwhile. Try again.`);
    }
    const edit = this.#context.edit(name);
    this.#begun.set(name, edit);
    return edit;
  }
}
