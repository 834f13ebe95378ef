import { MAIN_CLOCK } from './assets.js';

/** @import {ClockChange, ClockState} from './messages.js' */
/** @import {Delivery} from './live/pieces.js' */

/** @type {ClockState} */
const STOPPED = { anchor_server_ms: 0, anchor_time_ms: 0, rate: 1, paused: true };

/**
 * @param {ClockState} state
 * @param {number} serverMs
 */
function read({ anchor_server_ms, anchor_time_ms, rate, paused }, serverMs) {
  return paused ? anchor_time_ms : anchor_time_ms + (serverMs - anchor_server_ms) * rate;
}

/** The shared clocks, and the local one that stands in for them all while the page scrubs. */
export class Time {
  /**
   * Each clock's state in effect, and those published for later, oldest first.
   * @type {Map<string, {effectMs: number, state: ClockState}[]>}
   */
  #clocks = new Map();
  /** @type {ClockState | undefined} */
  #local;

  /** @param {() => number} serverMs */
  constructor(serverMs) {
    this.serverMs = serverMs;
  }

  /** @param {Delivery} delivery */
  apply({ commit, snapshot }) {
    if (snapshot) this.#clocks.clear();
    for (const name of commit.deletes) this.#clocks.delete(name);
    for (const { spec, state } of commit.puts) {
      if (!state?.clock) continue;
      const effectMs = commit.effect_ms;
      // A new clock stands at 0 until it takes effect. A snapshot's clocks are in effect already.
      const before = snapshot ? [] : [{ effectMs: -Infinity, state: STOPPED }];
      const states = this.#clocks.get(spec.name) ?? before;
      while (states.length > 1 && states[1].effectMs < commit.publish_ms) states.shift();
      this.#clocks.set(spec.name, [...states, { effectMs, state: state.clock }]);
    }
  }

  clockNames() {
    return [...this.#clocks.keys()].sort();
  }

  /**
   * The shared clock's state in effect now.
   * @param {string} [clock]
   */
  shared(clock) {
    const states = this.#clocks.get(clock || MAIN_CLOCK) ?? [];
    const nowMs = this.serverMs();
    return (states.findLast(({ effectMs }) => effectMs <= nowMs) ?? states[0])?.state ?? STOPPED;
  }

  /** @param {string} [clock] */
  sharedReadingMs(clock) {
    return read(this.shared(clock), this.serverMs());
  }

  /**
   * The state last asked for, which may not be in effect yet. Controls show and change this one.
   * @param {string} clock
   */
  intended(clock) {
    return this.#local ?? this.#clocks.get(clock)?.at(-1)?.state ?? STOPPED;
  }

  /** @param {string} [clock] */
  readingMs = (clock) => read(this.#local ?? this.shared(clock), this.serverMs());

  /** @param {string} [clock] */
  rate = (clock) => {
    const { paused, rate } = this.#local ?? this.shared(clock);
    return paused ? 0 : rate;
  };

  scrubbing = () => this.#local !== undefined;

  /** @param {number} timeMs */
  scrubTo = (timeMs) => this.changeLocal({ seek_ms: timeMs, paused: true });

  /** @param {ClockChange} change */
  changeLocal(change) {
    const before = this.#local ?? STOPPED;
    const nowMs = this.serverMs();
    this.#local = {
      anchor_server_ms: nowMs,
      anchor_time_ms: change.seek_ms ?? read(before, nowMs),
      rate: change.rate ?? before.rate,
      paused: change.paused ?? before.paused,
    };
  }

  backToLive() {
    this.#local = undefined;
  }
}
