import { closed, invalid } from '../error.js';
import { freeWith } from '../wasm/lifetime.js';
import { allocateText, c, check, OUT, refresh, result, u32, withTexts } from '../wasm/runtime.js';
import { holdOf, Instance } from './instance.js';

/**
 * @typedef {object} Hold A curvecast_target.
 * @property {number} id
 * @property {number} dimensions Those that it had when last asked. An edit can change them.
 */

/** Past this many names the holds are dropped, so that names used once do not pile up. */
const MOST_HOLDS = 1 << 16;

/** @param {Map<string, Hold>} holds */
function destroyHolds(holds) {
  for (const { id } of holds.values()) c.curvecast_destroy(id);
  holds.clear();
}

/** @param {Map<string, number>} channels */
function freeChannels(channels) {
  for (const address of channels.values()) c.curvecast_free(address);
  channels.clear();
}

/**
 * @param {number} id
 * @param {Map<string, Hold>} holds
 * @param {Map<string, {text: string, address: number}>} texts
 * @param {Map<string, number>} channels
 */
const freer = (id, holds, texts, channels) => () => {
  c.curvecast_destroy(id);
  destroyHolds(holds);
  freeChannels(channels);
  for (const { address } of texts.values()) c.curvecast_free(address);
};

/** @param {Instance} instance */
function holdOfInstance(instance) {
  if (!(instance instanceof Instance)) throw invalid('target', 'a name or an Instance', instance);
  if (instance.closed) throw closed('instance');
  return holdOf(instance);
}

/**
 * A curvecast_view, with holds on the names that were asked of it. Those stay looked up from one
 * instant to the next, which is why the views of successive ticks share one viewpoint.
 */
export class Viewpoint {
  id = result(c.curvecast_create_view(OUT));
  /** @type {object | undefined} The view whose instant it shows. */
  shown = undefined;
  /** @type {Map<string, Hold>} */
  #holds = new Map();
  /** @type {Map<string, {text: string, address: number}>} */
  #texts = new Map();
  /** @type {Map<string, number>} */
  #channels = new Map();
  #lastName = '';
  /** @type {Hold | undefined} Spares a loop over one name the look-up. */
  #lastHold = undefined;
  #free = freeWith(this, freer(this.id, this.#holds, this.#texts, this.#channels));

  /**
   * @param {object} view
   * @param {number} replica
   * @param {number} serverMs
   * @param {string | undefined} clock
   * @param {number} pinned
   */
  show(view, replica, serverMs, clock, pinned) {
    this.shown = undefined;
    if (this.#holds.size > MOST_HOLDS) {
      destroyHolds(this.#holds);
      this.#lastHold = undefined;
    }
    check(c.curvecast_set_view(this.id, replica, serverMs, this.text('clock', clock), pinned));
    this.shown = view;
  }

  /**
   * The address of an argument that is most often the same as on the last tick.
   * @param {string} field
   * @param {string | undefined} text
   */
  text(field, text) {
    if (text === undefined) return 0;
    const last = this.#texts.get(field);
    if (last?.text === text) return last.address;
    const address = allocateText(text, field);
    this.#texts.set(field, { text, address });
    c.curvecast_free(last?.address ?? 0);
    return address;
  }

  /**
   * The address of a channel's name.
   * @param {string} name
   */
  channel(name) {
    let address = this.#channels.get(name);
    if (address !== undefined) return address;
    if (this.#channels.size > MOST_HOLDS) freeChannels(this.#channels);
    address = allocateText(name, 'channel');
    this.#channels.set(name, address);
    return address;
  }

  /**
   * @param {import('./instance.js').Target} target
   * @returns {Hold}
   */
  hold(target) {
    if (typeof target !== 'string') return holdOfInstance(target);
    return target === this.#lastName && this.#lastHold ? this.#lastHold : this.#lookUp(target);
  }

  /**
   * Asks for a target's dimensions, which leaves its curvecast_description in OUT. Returns the
   * status.
   * @param {Hold} hold
   */
  describe(hold) {
    const status = c.curvecast_describe(this.id, hold.id, OUT);
    refresh();
    if (status === 0) hold.dimensions = u32[(OUT >>> 2) + 1];
    return status;
  }

  close() {
    this.shown = undefined;
    this.#free();
  }

  /** @param {string} name */
  #lookUp(name) {
    this.#lastHold = this.#holds.get(name) ?? this.#addHold(name);
    this.#lastName = name;
    return this.#lastHold;
  }

  /** @param {string} name */
  #addHold(name) {
    const id = withTexts((copy) => result(c.curvecast_create_target(copy(name, 'name'), OUT)));
    const hold = { id, dimensions: 0 };
    this.#holds.set(name, hold);
    return hold;
  }
}
