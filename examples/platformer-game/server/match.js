// One match, whose word on its players is final.
//
// A player's tick is run when its keys arrive, in the world as it was at that tick. So the server
// sees what the player saw, and a browser need not guess how far to run ahead.

import { feet, spawn, step, touched } from '../shared/player.js';
import { PATIENCE_TICKS, TICK_MS } from '../shared/protocol.js';
import { Stage } from '../shared/world.js';

/** @import {Replica} from 'curvecast' */
/** @import {WebSocket} from 'ws' */
/** @import {Player} from '../shared/player.js' */
/** @import {Input, Message} from '../shared/protocol.js' */
/** @import {World} from '../shared/world.js' */

/** The lift starts this long after its switch is pressed, so that everyone hears of it in time. */
const LIFT_LEAD_TICKS = 25;

/**
 * @typedef {object} Seat
 * @property {WebSocket} socket
 * @property {Player} player As of `tick`.
 * @property {number} tick
 * @property {number} heardTick The last for which keys have come.
 * @property {Map<number, number>} keys By tick.
 */

/** @type {(socket: WebSocket, message: Message) => void} */
export const send = (socket, message) => socket.send(JSON.stringify(message));

export class Match {
  /** @type {(Seat | null)[]} */
  seats = [null, null];
  /** @type {Set<string>} */
  caught = new Set();
  /** @type {(seat: number, tick: number, player: Player, world: World) => void} For a log. */
  onStep = () => {};

  /**
   * @param {Replica} replica
   * @param {string} clock
   */
  constructor(replica, clock) {
    this.stage = new Stage(replica, clock);
  }

  get tick() {
    return Math.floor(this.stage.replica.nowMs() / TICK_MS);
  }

  /**
   * @param {WebSocket} socket
   * @param {string} curvecastUrl
   */
  join(socket, curvecastUrl) {
    const seat = this.seats.indexOf(null);
    if (seat < 0) throw new Error('This match is full. For another, add ?match=NAME to the URL.');
    const { tick, stage } = this;
    const world = stage.at(tick * TICK_MS);
    const player = spawn(world.level.start, -30 + 50 * seat);
    this.seats[seat] = { socket, player, tick, heardTick: tick, keys: new Map() };
    send(socket, { type: 'welcome', seat, clock: stage.clock, curvecastUrl });
    this.#sendLift(world, [socket]);

    socket.on('close', () => (this.seats[seat] = null));
    socket.on('message', (data) => {
      try {
        this.#hear(/** @type {Seat} */ (this.seats[seat]), JSON.parse(String(data)));
      } catch {
        socket.close(1008, 'Expected {tick, keys}.');
      }
    });
  }

  /** Runs every tick that can be run, and tells the players. */
  advance() {
    const now = this.tick;
    for (const [index, seat] of this.seats.entries()) {
      if (!seat) continue;
      // If this process has been frozen, the replica may have forgotten the ticks that it missed.
      seat.tick = Math.max(seat.tick, now - 3 * PATIENCE_TICKS);
      const last = Math.min(now, Math.max(seat.heardTick, now - PATIENCE_TICKS));
      while (seat.tick < last) {
        const before = this.stage.at(seat.tick * TICK_MS);
        const world = this.stage.at(++seat.tick * TICK_MS);
        seat.player = step(seat.player, seat.keys.get(seat.tick) ?? 0, before, world);
        seat.keys.delete(seat.tick);
        for (const name of touched(seat.player, world)) this.caught.add(name);
        if (!this.stage.lift && onSwitch(seat.player, world)) this.#startLift(now);
        this.onStep(index, seat.tick, seat.player, world);
      }
    }

    // The switch works again once the trip is over for the slowest player too.
    const slowestMs = (now - PATIENCE_TICKS) * TICK_MS;
    const { lift } = this.stage;
    if (lift && slowestMs > lift.startMs && !this.stage.at(slowestMs).liftRuns) {
      this.stage.lift = null;
    }

    const seats = this.seats.map((seat) => seat && { tick: seat.tick, player: seat.player });
    const caught = [...this.caught];
    for (const socket of this.sockets) send(socket, { type: 'state', seats, caught });
  }

  get sockets() {
    return this.seats.flatMap((seat) => seat?.socket ?? []);
  }

  /** @type {(seat: Seat, input: Input) => void} */
  #hear(seat, { tick, keys }) {
    if (!Number.isInteger(tick) || !keys.every(Number.isInteger)) throw new TypeError();
    for (const [i, pressed] of keys.entries()) {
      if (tick + i <= seat.tick || tick + i > this.tick + PATIENCE_TICKS) continue;
      seat.keys.set(tick + i, pressed);
      seat.heardTick = tick + i;
    }
  }

  /** @param {number} now */
  #startLift(now) {
    const world = this.stage.at(now * TICK_MS);
    const [name] = [...world.level.movers].find(([, { role }]) => role === 'lift') ?? [];
    if (!name) return;
    const delayMs = LIFT_LEAD_TICKS * TICK_MS;
    const instance = world.view.start(name, { delayMs });
    this.stage.lift = { instance, startMs: now * TICK_MS + delayMs };
    this.#sendLift(world, this.sockets);
  }

  /** @type {(world: World, sockets: WebSocket[]) => void} */
  #sendLift({ view }, sockets) {
    const { lift } = this.stage;
    if (!lift || !view.has(lift.instance)) return;
    const instance = [...view.save(lift.instance)];
    for (const socket of sockets) send(socket, { type: 'lift', startMs: lift.startMs, instance });
  }
}

/** @type {(player: Player, world: World) => boolean} */
function onSwitch(player, world) {
  const things = world.level.islands.get(player.on ?? '')?.things ?? [];
  const { x } = feet(player, world);
  return things.some((thing) => thing.kind === 'switch' && Math.abs(thing.x - x) < 18);
}
