import { resolve } from './assets.js';

/** @import {StoredAsset} from './messages.js' */
/** @import {Delivery} from './live/connection.js' */

/** The assets at the newest revision that the page has heard of. */
export class Catalog {
  /** -1 before the first snapshot. */
  revision = -1;
  /** Counts snapshots. Revisions of different epochs may be from different stores. */
  epoch = 0;
  resolve = resolve;
  /** @type {Map<string, StoredAsset>} */
  #assets = new Map();
  #sorted = true;

  get size() {
    return this.#assets.size;
  }

  /** @param {string} name */
  get = (name) => this.#assets.get(name);

  /** In order of name. */
  all = () => {
    if (!this.#sorted) this.#assets = new Map([...this.#assets].sort(([a], [b]) => a < b ? -1 : 1));
    this.#sorted = true;
    return this.#assets.values();
  };

  /** @param {Delivery} delivery */
  apply({ revision, puts, deletes, snapshot }) {
    if (snapshot) {
      this.#assets = new Map();
      this.epoch += 1;
    }
    for (const name of deletes) this.#assets.delete(name);
    for (const stored of puts) {
      this.#sorted &&= this.#assets.has(stored.spec.name);
      this.#assets.set(stored.spec.name, stored);
    }
    this.revision = revision;
  }
}
