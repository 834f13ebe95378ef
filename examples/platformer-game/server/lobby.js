// Seats players in matches, and gives each match a clock of its own.

import { setTimeout } from 'node:timers/promises';

import { TICK_MS } from '../shared/protocol.js';
import { Match, send } from './match.js';

/** @import {Replica} from 'curvecast' */
/** @import {WebSocket} from 'ws' */

/** An empty match is kept for this long, so that reloading the page does not end it. */
const LINGER_MS = 30_000;

/** @type {(socket: WebSocket, error: unknown) => void} */
function turnAway(socket, error) {
  send(socket, { type: 'problem', text: error instanceof Error ? error.message : String(error) });
  socket.close();
}

export class Lobby {
  /** @type {Map<string, Promise<Match>>} */
  matches = new Map();
  #made = 0;
  #closed = false;

  /**
   * @param {Replica} replica It must follow the folder "match".
   * @param {string} curvecastUrl Where players reach Curvecast.
   */
  constructor(replica, curvecastUrl) {
    this.replica = replica;
    this.curvecastUrl = curvecastUrl;
  }

  /** @type {(socket: WebSocket, name: string) => Promise<void>} */
  async join(socket, name) {
    try {
      if (!/^[\w-]{1,32}$/.test(name)) throw new Error('Name a match with 1 to 32 of a-z, 0-9.');
      if (!this.matches.has(name)) this.matches.set(name, this.#start(name));
      const match = await this.matches.get(name);
      if (socket.readyState === socket.OPEN) match?.join(socket, this.curvecastUrl);
    } catch (error) {
      turnAway(socket, error);
    }
  }

  close() {
    this.#closed = true;
  }

  /** @param {string} name */
  async #start(name) {
    const clock = `match/${name}-${++this.#made}`;
    try {
      // The seek is for a clock that an earlier game server has left behind.
      const { effectMs } = await this.replica.client.publish({
        puts: [{ name: clock, clock: {} }],
        clockOperations: [{ name: clock, seekMs: 0, paused: false, rate: 1 }],
        author: 'game server',
        note: 'Start a match',
      }, { signal: AbortSignal.timeout(10_000) });
      while (this.replica.nowMs() < effectMs + TICK_MS) await setTimeout(TICK_MS);
    } catch (cause) {
      this.matches.delete(name);
      throw new Error(`Curvecast cannot give a new match its clock.\n${cause}`, { cause });
    }
    const match = new Match(this.replica, clock);
    this.#run(name, match);
    return match;
  }

  /** @type {(name: string, match: Match) => Promise<void>} */
  async #run(name, match) {
    try {
      for (let playedMs = Date.now(); Date.now() - playedMs < LINGER_MS;) {
        await setTimeout(TICK_MS - this.replica.nowMs() % TICK_MS);
        if (this.#closed) return;
        if (match.sockets.length > 0) playedMs = Date.now();
        match.advance();
      }
    } catch (cause) {
      // Such as its clock being deleted.
      for (const socket of match.sockets) turnAway(socket, `The match has ended.\n${cause}`);
    }
    this.matches.delete(name);
    match.stage.close();
    await this.replica.client.publish({ deletes: [match.stage.clock], author: 'game server' })
      .catch((error) => console.warn(`${match.stage.clock} was not deleted: ${error.message}`));
  }
}
