// A drag that may have to wait for its turn. The pointer moves meanwhile, and may be let go.

/**
 * @template Pointer
 * @typedef {object} Motion What a drag does to its asset.
 * @property {(pointer: Pointer) => void} show
 * @property {(pointer: Pointer) => Promise<boolean | undefined>} drop Publishes.
 */

/** @template Pointer */
export class QueuedDrag {
  /** @type {Pointer | undefined} Unset until it has moved. */
  #pointer;
  /** @type {Motion<Pointer> | undefined} */
  #motion;
  /** @type {(keep: boolean) => void} */
  #end = () => {};
  /** @type {Promise<boolean>} */
  #ended = new Promise((resolve) => (this.#end = resolve));

  /** @param {Pointer} pointer */
  move = (pointer) => {
    this.#pointer = pointer;
    this.#motion?.show(pointer);
  };

  /** @param {boolean} keep */
  end = (keep) => this.#end(keep);

  /**
   * Runs it to its end. A refusal is thrown only if the pointer moved and was let go.
   * @param {import('./reshaping.js').Reshaping} reshaping
   * @param {() => Motion<Pointer> | Promise<Motion<Pointer>>} begin Throws if it cannot be made.
   * @returns {Promise<boolean | undefined>} Whether it was published, if there was anything to.
   */
  async run(reshaping, begin) {
    const begun = (async () => {
      const motion = await begin();
      this.#motion = motion;
      if (this.#pointer) motion.show(this.#pointer);
      return motion;
    })();
    const [, ended] = await Promise.allSettled([begun, this.#ended]);
    this.#motion = undefined;
    await reshaping.stopFollowing();
    if (ended.status !== 'fulfilled' || !ended.value || !this.#pointer) return reshaping.cancel();
    try {
      return await (await begun).drop(this.#pointer);
    } catch (error) {
      await reshaping.cancel();
      throw error;
    }
  }
}
