/** @import {Asset, Commit, WatchResponse} from '../messages.js' */

/** @typedef {{commit: Commit, snapshot: boolean}} Delivery A whole commit or snapshot. */

/**
 * The one list of an asset that may be split across pieces.
 * @param {Asset} spec
 * @returns {unknown[]}
 */
function longList(spec) {
  return spec.spline?.points ?? spec.track?.keys ?? spec.frame_track?.frames ?? [];
}

/**
 * Spreading a list into `push` overflows the stack once it is long.
 * @template T
 * @param {T[]} list
 * @param {T[]} items
 */
function extend(list, items) {
  for (const item of items) list.push(item);
}

/** Joins the pieces of one watch into whole commits. */
export class PieceJoiner {
  /** @type {Delivery | undefined} */
  #partial;

  /**
   * @param {WatchResponse} piece
   * @returns {Delivery | undefined} What this piece completes.
   */
  add({ commit, snapshot, continues, continues_asset, more }) {
    if (!commit) return undefined;
    if (!continues) {
      this.#partial = { commit, snapshot };
    } else {
      if (!this.#partial) throw new Error('A piece of a commit came without its start.');
      const { puts, deletes } = this.#partial.commit;
      if (continues_asset) {
        extend(longList(puts[puts.length - 1].spec), longList(commit.puts[0].spec));
      }
      extend(puts, commit.puts.slice(continues_asset ? 1 : 0));
      extend(deletes, commit.deletes);
    }
    if (more) return undefined;
    const whole = this.#partial;
    this.#partial = undefined;
    return whole;
  }
}
