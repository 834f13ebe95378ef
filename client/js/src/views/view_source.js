// How a view made on each tick needs no closing, and still never changes its answers.
//
// Such a view owns nothing in the module. It remembers its instant, and borrows the replica's one
// shared viewpoint. If another view has used that since, it sets it to its own instant again. That
// gives the same answers unless the replica has since heard of a revision that applies to that
// instant, or has forgotten the instant. For those cases the last few views are given viewpoints of
// their own before anything changes. An older one throws.

import { closed, CurvecastError, reasonOf } from '../error.js';
import { Viewpoint } from './viewpoint.js';

const SHELTERED_VIEWS = 32;

/**
 * @typedef {object} Era The time between two updates. Each refers to the next, so an era is
 *   collected with the last view that was made by its end.
 * @property {number} untilMs The instant from which the update that ended it applies.
 * @property {Era | undefined} next
 */

/**
 * @typedef {object} Instant All that a view was made from.
 * @property {number} serverMs
 * @property {string | undefined} clock
 * @property {Viewpoint | undefined} pinned
 * @property {object | undefined} pinnedInstant What `pinned` showed then.
 * @property {Era} era
 */

/** @type {Era} For a kept view, which would otherwise hold on to every era after its own. */
export const NO_ERA = { untilMs: -Infinity, next: undefined };

/** @param {string} reason */
const stale = (reason) => new CurvecastError('OUT_OF_RANGE',
  `this view is too old: ${reason}. Call keep() on a view that is needed for later`);

export class ViewSource {
  #id;
  #shared = new Viewpoint();
  /** @type {(Instant | undefined)[]} */
  #recent = new Array(SHELTERED_VIEWS).fill(undefined);
  #nextRecent = 0;
  /** @type {Viewpoint[]} One for each of `#recent`. */
  #shelters = [];
  /** @type {Era} */
  era = { untilMs: Infinity, next: undefined };

  /**
   * @param {number} id A curvecast_replica.
   * @param {object} replica Which its views keep from being collected.
   */
  constructor(id, replica) {
    this.#id = id;
    this.replica = replica;
  }

  get closed() {
    return this.#id === 0;
  }

  get id() {
    if (this.#id === 0) throw closed('replica');
    return this.#id;
  }

  /**
   * @param {Viewpoint} viewpoint
   * @param {Instant} instant
   */
  show(viewpoint, instant) {
    viewpoint.show(instant, this.id, instant.serverMs, instant.clock, instant.pinned?.id ?? 0);
    return viewpoint;
  }

  /**
   * The shared viewpoint, at a new instant.
   * @param {Instant} instant
   */
  lend(instant) {
    this.show(this.#shared, instant);
    this.#recent[this.#nextRecent] = instant;
    this.#nextRecent = (this.#nextRecent + 1) % SHELTERED_VIEWS;
    return this.#shared;
  }

  /**
   * A viewpoint that shows an earlier instant as it was then.
   * @param {Instant} instant
   */
  restore(instant) {
    return this.#shelters.find((shelter) => shelter?.shown === instant) ??
      this.#showAgain(this.#shared, instant);
  }

  /**
   * The same, for the caller to keep.
   * @param {Instant} instant
   */
  give(instant) {
    const slot = this.#shelters.findIndex((shelter) => shelter?.shown === instant);
    let viewpoint = this.#shelters[slot];
    if (viewpoint) {
      delete this.#shelters[slot];
    } else if (this.#shared.shown === instant) {
      viewpoint = this.#shared;
      this.#shared = new Viewpoint();
    } else {
      viewpoint = this.#showAgain(new Viewpoint(), instant);
    }
    instant.era = NO_ERA;
    this.#recent = this.#recent.map((recent) => recent === instant ? undefined : recent);
    return viewpoint;
  }

  /** Call this before anything that may change the catalog. */
  shelterViews() {
    this.#recent.forEach((instant, slot) => {
      if (!instant || instant.pinned?.shown !== instant.pinnedInstant) return;
      this.#recent[slot] = undefined;
      try {
        this.show(this.#shelters[slot] ??= new Viewpoint(), instant);
      } catch {
        // Its instant has just left the history. The view says so if it is used.
      }
    });
  }

  /** @param {{effectMs: number, fresh: boolean, missed: number}} update */
  noteUpdate({ effectMs, fresh, missed }) {
    this.era.untilMs = fresh || missed > 0 ? -Infinity : effectMs;
    this.era = this.era.next = { untilMs: Infinity, next: undefined };
  }

  close() {
    this.#id = 0;
    this.#shared.close();
    this.#shelters.forEach((shelter) => shelter.close());
  }

  /**
   * @param {Viewpoint} viewpoint
   * @param {Instant} instant
   */
  #showAgain(viewpoint, instant) {
    if (this.closed) throw closed('replica');
    while (instant.era.next && instant.era.untilMs > instant.serverMs) {
      instant.era = instant.era.next;
    }
    if (instant.era.next) throw stale('a revision that came later applies to its instant');
    if (instant.pinned?.shown !== instant.pinnedInstant) {
      throw stale('the view that it is pinned to has been set or closed');
    }
    try {
      return this.show(viewpoint, instant);
    } catch (error) {
      throw stale(reasonOf(error));
    }
  }
}
