/** Gestures take turns, because each edit starts from the outcome of the one before. */
export class GestureQueue {
  /** How many have not finished. */
  waiting = 0;
  /** How many were not published. */
  refusals = 0;
  #last = Promise.resolve();
  #report;
  #finished;

  /**
   * @param {(error: unknown) => void} report
   * @param {() => void} finished Called after each turn.
   */
  constructor(report, finished) {
    this.#report = report;
    this.#finished = finished;
  }

  /**
   * A gesture is dropped if one before it is refused meanwhile. It was aimed at a picture that
   * never came true, and its success would take the notice of the refusal away.
   * @param {() => Promise<boolean | undefined>} job Gives false if its publish was refused.
   * @param {number} [refusals] The count when the gesture began.
   */
  take(job, refusals = this.refusals) {
    this.waiting++;
    this.#last = this.#last
      .then(async () => {
        if (refusals === this.refusals && (await job()) === false) this.refusals++;
      })
      .catch(this.#report)
      .then(() => {
        this.waiting--;
        this.#finished();
      });
  }
}
