import { MAIN_CLOCK } from './assets.js';
import { Evaluator } from './live/evaluator.js';
import { openOwnClock } from './live/sandbox.js';

/** @import {Replica} from '/package/api.js' */
/** @import {Catalog} from './catalog.js' */
/** @import {ClockChange, ClockState} from './messages.js' */

/** @type {ClockState} */
const STOPPED = { anchor_server_ms: 0, anchor_time_ms: 0, rate: 1, paused: true };

/**
 * What a clock reads now. A new one stands at 0 until it takes effect.
 * @param {Evaluator | undefined} evaluator
 * @param {string} clock
 * @param {number} [serverMs] Another instant than now.
 */
function readingOf(evaluator, clock, serverMs) {
  const view = evaluator?.now();
  if (serverMs !== undefined) view?.set(serverMs);
  return view?.has(clock) ? view.value(clock)[0] : 0;
}

/** The shared clocks, and the local one that stands in for them all while the page scrubs. */
export class Time {
  #catalog;
  /** @type {Evaluator | undefined} */
  #shared;
  /** @type {{replica: Replica, evaluator: Evaluator} | undefined} */
  #own;
  /** @type {ClockState | undefined} The local clock's, while the page scrubs. */
  #local;
  #chosen = '';
  /** The shared clocks' states in the revision in effect. */
  #inEffect = { key: '', states: /** @type {Map<string, ClockState>} */ (new Map()) };

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.#catalog = catalog;
  }

  /**
   * Until this, every clock stands at 0.
   * @param {Evaluator} shared
   */
  async follow(shared) {
    this.#shared = shared;
    const replica = await openOwnClock();
    this.#own = { replica, evaluator: new Evaluator(replica) };
  }

  serverMs = () => this.#shared?.serverMs() ?? 0;

  /** @param {string} clock To play every asset by, as a match does. Empty means each one's own. */
  playBy(clock) {
    this.#chosen = clock;
  }

  chosenClock = () =>
    (this.#chosen && this.#shared?.now().has(this.#chosen) ? this.#chosen : undefined);

  clockNames() {
    return [...this.#catalog.all()].filter(({ spec }) => spec.clock).map(({ spec }) => spec.name);
  }

  /**
   * @param {string} [clock]
   * @param {number} [serverMs] Unset means now.
   */
  sharedReadingMs(clock, serverMs) {
    return readingOf(this.#shared, clock || MAIN_CLOCK, serverMs);
  }

  /**
   * The state last asked for, which may not be in effect yet. Controls show and change this one.
   * @param {string} clock
   */
  intended(clock) {
    return this.#local ?? this.#catalog.get(clock)?.state?.clock ?? STOPPED;
  }

  /** @param {string} [clock] */
  readingMs = (clock) =>
    (this.#local ? readingOf(this.#own?.evaluator, MAIN_CLOCK) : this.sharedReadingMs(clock));

  /** @param {string} [clock] */
  rate = (clock) => {
    const { paused, rate } = this.#local ?? this.#sharedState(clock || MAIN_CLOCK);
    return paused ? 0 : rate;
  };

  scrubbing = () => this.#local !== undefined;

  /** @param {number} timeMs */
  scrubTo = (timeMs) => this.changeLocal({ seek_ms: timeMs, paused: true });

  /** @param {ClockChange} change */
  changeLocal({ seek_ms, rate, paused }) {
    if (!this.#own) return;
    const { replica, evaluator } = this.#own;
    const before = this.#local ?? STOPPED;
    // A clock can be sought no further than this.
    const seekMs = seek_ms && Math.min(Math.max(seek_ms, -1e15), 1e15);
    replica.setClock({ seekMs, rate: rate ?? before.rate, paused: paused ?? before.paused });
    this.#local = evaluator.call('Get', { names: [MAIN_CLOCK] }).assets[0].state.clock;
  }

  backToLive() {
    this.#local = undefined;
  }

  /** @param {string} clock */
  #sharedState(clock) {
    const view = this.#shared?.now();
    if (!view?.has(clock)) return STOPPED;
    const moment = { server_ms: view.serverMs };
    const key = `${this.#catalog.epoch} ${view.revision}`;
    if (key !== this.#inEffect.key) this.#inEffect = { key, states: new Map() };
    const { states } = this.#inEffect;
    const state = states.get(clock) ??
      this.#shared?.call('Get', { names: [clock], moment }).assets[0].state?.clock ?? STOPPED;
    states.set(clock, state);
    return /** @type {ClockState} */ (state);
  }
}
