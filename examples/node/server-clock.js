// Server time, worked out from probes.

/** @import { Connection } from './connection.js' */

/** Older probes are forgotten, which keeps up with drift and with a restarted server. */
const PROBES_KEPT = 16;

/** Local times are those of performance.now(), which setting the wall clock does not disturb. */
export class ServerClock {
  /** @type {{ offsetMs: number, errorMs: number }[]} */
  #probes = [];

  /** @param {Connection} connection */
  async probe(connection) {
    const sentMs = performance.now();
    const reply = await connection.probe();
    this.add(sentMs, reply.receive_ms, reply.send_ms, performance.now());
  }

  /**
   * Takes a probe's four timestamps, in the order that they happened.
   * @param {number} sentMs Local time.
   * @param {number} receiveMs Server time.
   * @param {number} sendMs Server time.
   * @param {number} receivedMs Local time.
   */
  add(sentMs, receiveMs, sendMs, receivedMs) {
    // No message arrives before it is sent, so server time minus local time lies between these.
    const most = receiveMs - sentMs;
    const least = sendMs - receivedMs;
    this.#probes.push({ offsetMs: (most + least) / 2, errorMs: (most - least) / 2 });
    if (this.#probes.length > PROBES_KEPT) this.#probes.shift();
  }

  /**
   * Server time by the quickest recent probe, of which there must be one. It is right to within
   * `errorMs`, plus any drift since that probe, and may step back by as much when a better comes.
   * @param {number} [localMs]
   */
  read(localMs = performance.now()) {
    const best = this.#probes.reduce((a, b) => (b.errorMs <= a.errorMs ? b : a));
    return { serverMs: localMs + best.offsetMs, errorMs: best.errorMs };
  }
}
