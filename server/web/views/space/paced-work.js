/** Work that took longer was probably waiting for the server. */
const LONGEST_REST_MS = 200;
const RETRY_MS = 1000;
const NOT_FOUND = 5;
const UNAVAILABLE = 14;

/** Work that makes queries. It runs at most once a frame, and rests for as long as it took. */
export class PacedWork {
  #wanted = false;
  #running = false;
  #nextMs = 0;
  #work;
  #report;

  /**
   * @param {() => Promise<void>} work
   * @param {(error: unknown) => void} report
   */
  constructor(work, report) {
    this.#work = work;
    this.#report = report;
  }

  /** Whether it has been asked for and has not yet finished. */
  get busy() {
    return this.#wanted || this.#running;
  }

  /** However often it is asked for meanwhile, it runs once more. */
  ask() {
    this.#wanted = true;
  }

  /** Call on each animation frame, so that nothing runs while the page is hidden. */
  async frame() {
    if (!this.#wanted || this.#running || performance.now() < this.#nextMs) return;
    this.#wanted = false;
    this.#running = true;
    const startMs = performance.now();
    try {
      await this.#work();
      const endMs = performance.now();
      this.#nextMs = endMs + Math.min(endMs - startMs, LONGEST_REST_MS);
    } catch (error) {
      // The page shows a lost connection itself, and is about to hear of a deleted asset.
      const { code } = /** @type {{code?: number}} */ (error);
      this.#nextMs = performance.now() + RETRY_MS;
      if (code === UNAVAILABLE) this.#wanted = true;
      else if (code !== NOT_FOUND) this.#report(error);
    } finally {
      this.#running = false;
    }
  }
}
