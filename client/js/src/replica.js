import { Client } from './client.js';
import { checkOptions, closed, CurvecastError, invalid } from './error.js';
import { Link } from './link/link.js';
import { openLink } from './link/options.js';
import { Relay } from './link/relay.js';
import { openWebSocket } from './link/web_socket.js';
import { asBytes } from './messages/wire.js';
import { nextUpdate, readState } from './replica_status.js';
import { View } from './views/view.js';
import { ViewSource } from './views/view_source.js';
import { freeWith } from './wasm/lifetime.js';
import {
  c, check, f64, IN, loadRuntime, OUT, result, u32, withTexts, writeBytes,
} from './wasm/runtime.js';

/** @import {State, Update} from './replica_status.js' */

/**
 * @typedef {object} ConnectOptions
 * @property {string | readonly string[]} [url] The server's HTTP address, or one for each node.
 *   The default is "http://127.0.0.1:7421".
 * @property {readonly string[]} [prefixes] The folders or assets to follow, with whatever they
 *   refer to. None means everything. Add any clock that no asset names, such as a match's.
 * @property {string} [token]
 * @property {string} [name] What `curvecast status` calls this replica.
 * @property {number} [historyMs] How far back a view may be. The default is 2,000.
 * @property {string} [overlay] A designer's overlay, whose assets replace the shared ones.
 * @property {import('./link/link.js').OpenSocket} [openSocket] Opens channels of your own netcode
 *   in place of WebSockets.
 * @property {(update: Update) => void} [onUpdate] As `replica.onUpdate`, from the first snapshot.
 * @property {(state: State) => void} [onState] As `replica.onState`, from the start.
 * @property {number} [timeoutMs] How long `connect` waits. The default is 10,000.
 */

const CONNECT_OPTIONS = [
  'url', 'prefixes', 'token', 'name', 'historyMs', 'openSocket', 'onUpdate', 'onState', 'timeoutMs',
  'overlay',
];
const [PAUSE, RESUME, SEEK, SET_RATE] = [1, 2, 4, 8];

/** @type {Set<Replica>} Those with listeners or relays, which must not be collected. */
const inUse = new Set();

/**
 * @param {number} id
 * @param {Link | undefined} link
 */
const closer = (id, link) => () => {
  link?.close();
  c.curvecast_destroy(id);
};

/**
 * Calls listeners. What one throws is reported as uncaught, and does not stop the replica.
 * @template T
 * @param {Set<(value: T) => void>} listeners
 * @param {T} value
 */
function tell(listeners, value) {
  for (const listener of [...listeners]) {
    try {
      listener(value);
    } catch (error) {
      queueMicrotask(() => {
        throw error;
      });
    }
  }
}

/** A local copy of a server's assets and time, or of a pack. */
export class Replica {
  #source;
  #free;
  #link;
  /** @type {Client | undefined} */
  #client;
  /** @type {Set<(update: Update) => void>} */
  #updateListeners = new Set();
  /** @type {Set<(state: State) => void>} */
  #stateListeners = new Set();
  /** @type {Set<Relay>} */
  #relays = new Set();
  #toldState = '';
  #observer = { beforeWork: () => this.#source.shelterViews(), changed: () => this.#changed() };

  /**
   * Follows a server, and resolves once it has the catalog and the time. It then reconnects by
   * itself. Rejects with the reason after `timeoutMs`, and at once if the server refuses it.
   * @param {ConnectOptions} [options]
   */
  static async connect(options = {}) {
    const replica = await Replica.open(options);
    try {
      await replica.whenReady(options.timeoutMs);
    } catch (error) {
      replica.close();
      throw error;
    }
    return replica;
  }

  /**
   * The same without waiting for the server, for a game that may start first.
   * @param {ConnectOptions} [options]
   */
  static async open(options = {}) {
    checkOptions(options, CONNECT_OPTIONS);
    const client = new Client({ url: options.url, token: options.token });
    await loadRuntime();
    const replica = new Replica(openLink(options), options.openSocket ?? openWebSocket);
    replica.#client = client;
    if (options.onUpdate) replica.onUpdate(options.onUpdate);
    if (options.onState) replica.onState(options.onState);
    replica.#link?.pump();
    return replica;
  }

  /**
   * A replica with no server. Its time starts now, at the pack's start.
   * @param {ArrayBuffer | ArrayBufferView} pack What `curvecast export` wrote.
   * @param {Pick<ConnectOptions, 'onUpdate'>} [options]
   */
  static async openPack(pack, options = {}) {
    checkOptions(options, ['onUpdate']);
    const bytes = asBytes(pack);
    await loadRuntime();
    const replica = new Replica(
      result(c.curvecast_open_pack(writeBytes(bytes), bytes.length, performance.now(), OUT)));
    if (options.onUpdate) replica.onUpdate(options.onUpdate);
    replica.#changed();
    return replica;
  }

  /**
   * @private
   * @param {number} id
   * @param {import('./link/link.js').OpenSocket} [openSocket]
   */
  constructor(id, openSocket) {
    if (typeof id !== 'number') throw new TypeError('use Replica.connect or Replica.openPack');
    this.#source = new ViewSource(id, this);
    this.#link = openSocket && new Link(id, openSocket, this.#observer);
    this.#free = freeWith(this, closer(id, this.#link));
  }

  get closed() {
    return this.#source.closed;
  }

  /** How it is doing now. */
  get state() {
    return readState(this.#source.id);
  }

  /** Publishes to the same server with the same token, and makes any other call. */
  get client() {
    if (this.closed) throw closed('replica');
    if (this.#client) return this.#client;
    throw new CurvecastError('FAILED_PRECONDITION', 'a pack has no server to call');
  }

  /** Server time. It never goes back, and keeps running while the server is away. */
  nowMs() {
    check(c.curvecast_get_time(this.#source.id, performance.now(), OUT));
    return f64[OUT >>> 3];
  }

  /** The true server time is within this of `nowMs`. */
  clockErrorMs() {
    this.nowMs();
    return f64[(OUT >>> 3) + 1];
  }

  /**
   * The catalog at an instant of server time, up to `historyMs` in the past. Make one each tick: it
   * needs no closing. To use it for longer than that, call its `keep`.
   * @param {number} serverMs
   * @param {import('./views/view.js').ViewOptions} [options]
   */
  at(serverMs, options) {
    return new View(this.#source, serverMs, options);
  }

  /**
   * Resolves once it has the catalog and the time. Rejects as `connect` does, but carries on.
   * @param {number} [timeoutMs] May be Infinity.
   * @returns {Promise<void>}
   */
  whenReady(timeoutMs = 10_000) {
    return new Promise((resolve, reject) => {
      if (!(timeoutMs >= 0)) throw invalid('timeoutMs', '0 or more', timeoutMs);
      /** @param {Error | null} error */
      const finish = (error) => {
        stop();
        clearTimeout(timer);
        if (error) reject(error);
        else resolve();
      };
      /** @param {State} state */
      const look = ({ ready, refused, error }) => {
        if (ready) finish(null);
        else if (refused || this.closed) finish(error);
      };
      const stop = this.onState(look);
      const timer = timeoutMs >= 2 ** 31 ? undefined : setTimeout(() => finish(this.state.error ??
        new CurvecastError('DEADLINE_EXCEEDED', `not ready after ${timeoutMs} ms`)), timeoutMs);
      look(this.state);
    });
  }

  /**
   * Calls `listener` with what each revision does, normally before that takes effect.
   * @param {(update: Update) => void} listener
   * @returns {() => void} Stops that.
   */
  onUpdate(listener) {
    return this.#listen(this.#updateListeners, listener);
  }

  /**
   * Calls `listener` when one of the state's flags or its error changes, and on closing.
   * @param {(state: State) => void} listener
   * @returns {() => void} Stops that.
   */
  onState(listener) {
    return this.#listen(this.#stateListeners, listener);
  }

  /**
   * Changes or makes a pack's clock. A server's clocks are changed by a publish.
   * @param {object} change
   * @param {string} [change.name] The default is "main".
   * @param {boolean} [change.paused]
   * @param {number} [change.seekMs] What it will read.
   * @param {number} [change.rate] From 0 to 1e6.
   * @param {number} [serverMs] From when. The default is now.
   */
  setClock(change, serverMs = this.nowMs()) {
    checkOptions(change, ['name', 'paused', 'seekMs', 'rate']);
    const { name, paused, seekMs, rate } = change;
    this.#source.shelterViews();
    withTexts((copy) => {
      const clock = copy(name, 'name');
      const what = (paused === undefined ? 0 : paused ? PAUSE : RESUME) +
        (seekMs === undefined ? 0 : SEEK) + (rate === undefined ? 0 : SET_RATE);
      u32.set([clock, what], IN >>> 2);
      f64.set([seekMs ?? 0, rate ?? 0], (IN + 8) >>> 3);
      check(c.curvecast_set_clock(this.#source.id, IN, serverMs));
    });
    // The runtime gives no update for this, but older views must know of it.
    this.#source.noteUpdate({ effectMs: serverMs, fresh: false, missed: 0 });
    this.#changed();
  }

  /**
   * Serves one socket of a player's replica with the time, and all that this replica follows.
   * @param {import('./link/relay.js').Channel} channel
   */
  relay(channel) {
    if (typeof channel?.send !== 'function' || typeof channel.close !== 'function') {
      throw invalid('channel', 'an object with the functions send and close', channel);
    }
    /** @type {Relay} */
    const relay = new Relay(this.#source.id, channel, () => {
      this.#relays.delete(relay);
      this.#noteUse();
    });
    this.#relays.add(relay);
    this.#noteUse();
    return relay;
  }

  /** Closes its sockets and relays, and frees its assets. Only kept views work after this. */
  close() {
    if (this.closed) return;
    const last = { ...this.state, connected: false, error: closed('replica') };
    this.#source.close();
    this.#free();
    inUse.delete(this);
    tell(this.#stateListeners, last);
    this.#stateListeners.clear();
    this.#updateListeners.clear();
    for (const relay of this.#relays) relay.end(last.error.message);
  }

  /**
   * @template T
   * @param {Set<T>} listeners
   * @param {T} listener
   */
  #listen(listeners, listener) {
    if (this.closed) throw closed('replica');
    if (typeof listener !== 'function') throw invalid('listener', 'a function', listener);
    listeners.add(listener);
    this.#noteUse();
    return () => {
      listeners.delete(listener);
      this.#noteUse();
    };
  }

  // A pack does nothing unasked, so its listeners are no reason to keep it.
  #noteUse() {
    const listeners = this.#link ? this.#updateListeners.size + this.#stateListeners.size : 0;
    if (!this.closed && listeners + this.#relays.size > 0) inUse.add(this);
    else inUse.delete(this);
  }

  #changed() {
    // Views must know of them all before a listener can use one.
    const updates = [];
    for (let next; (next = nextUpdate(this.#source.id, this.#updateListeners.size > 0));) {
      this.#source.noteUpdate(next);
      updates.push(next);
    }
    for (const relay of this.#relays) relay.flush();
    for (const update of updates) tell(this.#updateListeners, update);
    if (this.closed) return;
    const { state } = this;
    const summary = `${[state.ready, state.connected, state.otherEvaluator, state.error?.message]}`;
    if (summary === this.#toldState) return;
    this.#toldState = summary;
    tell(this.#stateListeners, state);
  }
}
