import { reasonOf } from '../error.js';
import { asBytes } from '../messages/wire.js';
import { c, check, OUT, readBytes, result, writeBytes } from '../wasm/runtime.js';

/**
 * @typedef {object} Channel The game server's end of one socket of a player's replica.
 * @property {(bytes: Uint8Array) => void} send Sends one whole message to the player.
 * @property {(reason: string) => void} close The relay has ended by itself. Close the socket, and
 *   the player's replica opens another.
 * @property {() => boolean} [isFull] While this is true, messages wait in the relay. It cuts off a
 *   player who falls 64 MiB behind.
 */

/** How often a relay looks for something to send while nothing happens. */
const TICK_MS = 100;

/** Stands in for the server at the far end of one socket of a player's replica. */
export class Relay {
  /** @type {number} */
  #id;
  #channel;
  #onClose;
  #timer;
  #flushing = false;

  /**
   * Use `replica.relay`.
   * @param {number} replica
   * @param {Channel} channel
   * @param {() => void} onClose
   */
  constructor(replica, channel, onClose) {
    this.#id = result(c.curvecast_open_relay(replica, OUT));
    this.#channel = channel;
    this.#onClose = onClose;
    this.#timer = setInterval(() => this.flush(), TICK_MS);
  }

  get closed() {
    return this.#id === 0;
  }

  /**
   * Takes one message from the player. It never throws, since players can send anything: a bad
   * message closes the channel, and one that comes after that is ignored.
   * @param {ArrayBuffer | ArrayBufferView} message
   */
  received(message) {
    const arrivedMs = performance.now();
    if (this.closed) return;
    try {
      const bytes = asBytes(message);
      check(c.curvecast_relay_received(this.#id, writeBytes(bytes), bytes.length, arrivedMs));
    } catch (error) {
      this.end(reasonOf(error));
    }
    this.flush();
  }

  /** Sends what is waiting. This happens by itself, but call it when a full channel has drained. */
  flush() {
    if (this.#flushing) return;
    this.#flushing = true;
    try {
      while (!this.closed && !this.#channel.isFull?.()) {
        const bytes = readBytes((buffer, capacity) =>
          c.curvecast_relay_next(this.#id, performance.now(), buffer, capacity, OUT));
        if (bytes.length === 0) break;
        this.#channel.send(bytes);
      }
    } catch (error) {
      this.end(reasonOf(error));
    } finally {
      this.#flushing = false;
    }
  }

  /**
   * Closes the relay and its channel.
   * @param {string} reason
   */
  end(reason) {
    if (this.closed) return;
    this.close();
    this.#channel.close(reason);
  }

  /** Call this when the player's socket has closed. */
  close() {
    c.curvecast_destroy(this.#id);
    this.#id = 0;
    clearInterval(this.#timer);
    this.#onClose();
  }
}
