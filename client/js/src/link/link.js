// Moves bytes between the runtime's link and its sockets, and gives its compiling time to run.

import { reasonOf } from '../error.js';
import { asBytes } from '../messages/wire.js';
import { platform } from '../platform.js';
import { c, f64, OUT, readBytes, refresh, u32, withTexts, writeBytes } from '../wasm/runtime.js';

/**
 * @typedef {object} SocketRequest A socket that a replica wants, and how to report on it.
 * @property {string} url
 * @property {boolean} forProbes Whether it carries probes of the time, which may be lost or
 *   reordered. The other socket must be reliable and ordered.
 * @property {() => void} opened Call this once it can send.
 * @property {(bytes: ArrayBuffer | ArrayBufferView) => void} received Call this with each message,
 *   at once: any delay becomes error in the clock.
 * @property {(reason?: string) => void} closed Call this if it closes, or cannot be opened.
 */

/**
 * @typedef {object} Socket
 * @property {(bytes: Uint8Array) => void} send Sends one whole message.
 * @property {() => void} close Called once for every socket, also after `closed`.
 */

/** @typedef {(request: SocketRequest) => Socket} OpenSocket */

/**
 * @typedef {object} LinkObserver
 * @property {() => void} beforeWork The catalog may be about to change.
 * @property {() => void} changed The catalog, the state or what there is to relay may have changed.
 */

const [WAIT, OPEN, SEND] = [0, 1, 2];
/** How long to compile before the event loop gets a turn. */
const SLICE_MS = 2;

export class Link {
  #id;
  #openSocket;
  #observer;
  /** @type {Map<number, Socket>} */
  #sockets = new Map();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #wakeMs = NaN;
  #pumping = false;
  #working = false;

  /**
   * @param {number} id A replica from curvecast_open_link.
   * @param {OpenSocket} openSocket
   * @param {LinkObserver} observer Held weakly, so that a dropped replica can be collected.
   */
  constructor(id, openSocket, observer) {
    this.#id = id;
    this.#openSocket = openSocket;
    this.#observer = new WeakRef(observer);
  }

  close() {
    this.#id = 0;
    clearTimeout(this.#timer);
    for (const socket of this.#sockets.keys()) this.#closeSocket(socket);
  }

  /** Takes the steps that are due. A socket may report at once, from inside one of them. */
  pump() {
    if (this.#pumping) return;
    this.#pumping = true;
    try {
      while (this.#id !== 0 && this.#step());
    } finally {
      this.#pumping = false;
    }
    if (this.#id !== 0) this.#observer.deref()?.changed();
  }

  #step() {
    const bytes = readBytes((buffer, capacity) =>
      c.curvecast_link_step(this.#id, performance.now(), buffer, capacity, OUT), OUT + 8);
    const [action, socket, , forProbes] = u32.subarray(OUT >>> 2, (OUT >>> 2) + 4);
    if (action === WAIT) {
      this.#wakeAt(f64[(OUT >>> 3) + 2]);
      return false;
    }
    try {
      if (action === OPEN) this.#open(socket, new TextDecoder().decode(bytes), forProbes !== 0);
      else if (action === SEND) this.#sockets.get(socket)?.send(bytes);
      else this.#closeSocket(socket);
    } catch (error) {
      this.#closed(socket, reasonOf(error));
    }
    return true;
  }

  /** @param {number} localMs */
  #wakeAt(localMs) {
    if (localMs === this.#wakeMs) return;
    this.#wakeMs = localMs;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#wakeMs = NaN;
      this.pump();
    }, Math.max(0, Math.ceil(localMs - performance.now())));
  }

  /**
   * @param {number} socket
   * @param {string} url
   * @param {boolean} forProbes
   */
  #open(socket, url, forProbes) {
    this.#sockets.set(socket, { send() {}, close() {} });
    const made = this.#openSocket({
      url,
      forProbes,
      opened: () => {
        if (!this.#sockets.has(socket)) return;
        c.curvecast_link_opened(this.#id, socket, performance.now());
        this.pump();
      },
      received: (bytes) => this.#received(socket, forProbes, bytes),
      closed: (reason) => this.#closed(socket, reason),
    });
    if (this.#sockets.has(socket)) this.#sockets.set(socket, made);
    else made.close();
  }

  /**
   * @param {number} socket
   * @param {boolean} forProbes
   * @param {ArrayBuffer | ArrayBufferView} message
   */
  #received(socket, forProbes, message) {
    const arrivedMs = performance.now();
    if (!this.#sockets.has(socket)) return;
    const bytes = asBytes(message);
    // After a damaged message the link starts again by itself, and its state gives the reason.
    c.curvecast_link_received(this.#id, socket, writeBytes(bytes), bytes.length, arrivedMs);
    if (!forProbes) this.#workSoon();
    this.pump();
  }

  /**
   * @param {number} socket
   * @param {unknown} reason
   */
  #closed(socket, reason) {
    if (!this.#sockets.has(socket)) return;
    withTexts((copy) => c.curvecast_link_closed(this.#id, socket,
      copy(String(reason ?? '').replaceAll('\0', ''), 'reason'), performance.now()));
    this.#closeSocket(socket);
    this.pump();
  }

  /** @param {number} socket */
  #closeSocket(socket) {
    const found = this.#sockets.get(socket);
    this.#sockets.delete(socket);
    try {
      found?.close();
    } catch {
      // It is being given up anyway, and the other socket must still be closed.
    }
  }

  #workSoon() {
    if (this.#working) return;
    this.#working = true;
    platform.soon(() => {
      this.#working = false;
      if (this.#id === 0) return;
      this.#observer.deref()?.beforeWork();
      if (this.#work()) this.#workSoon();
      this.pump();
    });
  }

  /** Compiles for one slice, and returns whether there is more. */
  #work() {
    let nowMs = performance.now();
    for (const endMs = nowMs + SLICE_MS; nowMs < endMs; nowMs = performance.now()) {
      c.curvecast_work(this.#id, nowMs, OUT);
      refresh();
      if (u32[OUT >>> 2] === 0) return false;
    }
    return true;
  }
}
