// This browser's side of a match. Its own player moves at once, by the shared step. If the game
// server's verdict on an earlier tick differs, the keys since then are played again from that.

import { Instance } from 'curvecast';

import { step, touched } from '../shared/player.js';
import { PATIENCE_TICKS, TICK_MS } from '../shared/protocol.js';

/** @import {Player} from '../shared/player.js' */
/** @import {Input, Lift, State} from '../shared/protocol.js' */
/** @import {Stage, World} from '../shared/world.js' */

export class Session {
  /** @type {Player | undefined} As predicted for `tick`. */
  player;
  tick = 0;
  /** @type {State['seats']} As the game server last had them. */
  seats = [];
  /** @type {Set<string>} */
  caught = new Set();
  /** @type {() => number} Asked once for each tick. */
  readKeys = () => 0;
  /** @type {(tick: number, player: Player, world: World) => void} For a log. */
  onStep = () => {};
  /** @type {Map<number, {keys: number, player: Player, caught: string[]}>} By tick. */
  #pending = new Map();
  /** @type {State | undefined} */
  #verdict;

  /**
   * @param {Stage} stage
   * @param {number} seat
   * @param {(input: Input) => void} send
   */
  constructor(stage, seat, send) {
    this.stage = stage;
    this.seat = seat;
    this.send = send;
  }

  /** @param {State | Lift} message */
  receive(message) {
    if (message.type === 'state') {
      this.#verdict = message;
    } else {
      const instance = Instance.load(Uint8Array.from(message.instance));
      this.stage.lift = { instance, startMs: message.startMs };
    }
  }

  /** Runs up to the tick that is under way, and returns the server time. */
  advance() {
    const nowMs = this.stage.replica.nowMs();
    const now = Math.ceil(nowMs / TICK_MS);
    if (this.#verdict) this.#reconcile(this.#verdict, now);
    this.#verdict = undefined;
    if (!this.player) return nowMs;

    // After a freeze, the game server has stopped waiting for the earlier ticks.
    this.tick = Math.max(this.tick, now - PATIENCE_TICKS);
    /** @type {Input} */
    const input = { tick: this.tick + 1, keys: [] };
    while (this.tick < now) {
      const keys = this.readKeys();
      input.keys.push(keys);
      const world = this.#step(this.player, ++this.tick, keys);
      this.onStep(this.tick, this.player, world);
    }
    if (input.keys.length > 0) this.send(input);
    return nowMs;
  }

  /** @type {(state: State, now: number) => void} */
  #reconcile({ seats, caught }, now) {
    const seen = seats[this.seat];
    if (!seen || seen.tick < now - 3 * PATIENCE_TICKS) return;
    const predicted = this.#pending.get(seen.tick)?.player;
    for (const tick of this.#pending.keys()) if (tick < seen.tick) this.#pending.delete(tick);
    if (JSON.stringify(predicted) !== JSON.stringify(seen.player)) {
      this.player = seen.player;
      this.#pending.delete(seen.tick);
      this.tick = Math.max(this.tick, seen.tick);
      for (let tick = seen.tick + 1; tick <= this.tick; tick++) {
        this.#step(this.player, tick, this.#pending.get(tick)?.keys ?? 0);
      }
    }
    this.seats = seats;
    this.caught = new Set([caught, ...[...this.#pending.values()].map((at) => at.caught)].flat());
  }

  /** @type {(player: Player, tick: number, keys: number) => World} */
  #step(player, tick, keys) {
    const before = this.stage.at((tick - 1) * TICK_MS);
    const world = this.stage.at(tick * TICK_MS);
    this.player = step(player, keys, before, world);
    this.#pending.set(tick, { keys, player: this.player, caught: touched(this.player, world) });
    return world;
  }
}
