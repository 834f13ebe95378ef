// Frees what is inside the module when its owner is closed, or else when that is collected.

import { c } from './runtime.js';

/** @type {FinalizationRegistry<() => void>} */
const dropped = new FinalizationRegistry((free) => free());

/**
 * Calls `free` once: when the function returned is called, or after `owner` has been collected.
 * @param {object} owner
 * @param {() => void} free Must not refer to `owner`, nor share a scope with a function that does.
 */
export function freeWith(owner, free) {
  dropped.register(owner, free, free);
  return () => {
    if (dropped.unregister(free)) free();
  };
}

/** @param {number} id */
const destroyer = (id) => () => void c.curvecast_destroy(id);

/**
 * The same for a handle of curvecast.h.
 * @param {object} owner
 * @param {number} id
 */
export function destroyWith(owner, id) {
  return freeWith(owner, destroyer(id));
}
