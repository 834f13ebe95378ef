/** @import {Api} from './api.js' */

const BURST = 3;
const KEPT_PROBES = 8;
const PROBE_EVERY_MS = 10_000;

/** Estimates server time from Probe, by the quickest of the last few round trips. */
export class ServerTime {
  #api;
  /** @type {{offsetMs: number, errorMs: number}[]} */
  #probes = [];
  /** Until the first probe, the best guess is this machine's own clock. */
  #offsetMs = Date.now() - performance.now();
  #probing = false;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
    setInterval(() => this.sync(1), PROBE_EVERY_MS);
    document.addEventListener('visibilitychange', () => this.sync());
  }

  nowMs = () => performance.now() + this.#offsetMs;

  async sync(count = BURST) {
    if (this.#probing || document.hidden) return;
    this.#probing = true;
    try {
      for (let i = 0; i < count; i++) await this.#probe();
    } catch {
      // The watch is what reports a lost server, and the estimate holds meanwhile.
    } finally {
      this.#probing = false;
    }
  }

  async #probe() {
    const sentMs = performance.now();
    const { receive_ms, send_ms } = await this.#api.call('Probe', {});
    const receivedMs = performance.now();
    const offsetMs = (receive_ms - sentMs + (send_ms - receivedMs)) / 2;
    const errorMs = (receivedMs - sentMs - (send_ms - receive_ms)) / 2;
    // Probes that contradict this one are from before a sleep, or from another server.
    const agreeing = this.#probes.filter(
      (probe) => Math.abs(probe.offsetMs - offsetMs) <= probe.errorMs + errorMs);
    this.#probes = [...agreeing, { offsetMs, errorMs }].slice(-KEPT_PROBES);
    this.#offsetMs = this.#probes.reduce((a, b) => (b.errorMs < a.errorMs ? b : a)).offsetMs;
  }
}
