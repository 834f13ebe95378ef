import { Code, hasCode } from './api.js';
import { kindOf } from './assets.js';
import { DragStart } from './edits/drag-start.js';

/** @import {Api} from './api.js' */
/** @import {Catalog} from './catalog.js' */
/** @import {StoredAsset} from './messages.js' */

/** @typedef {{revision: number, busy: boolean, stored?: StoredAsset}} Entry */

/** Earlier specs of assets, fetched when a view first asks for them. */
export class Ghosts {
  /** Called when `of` may give another answer. */
  onChange = () => {};
  /** @type {number | undefined} Unset means the revision before each asset's last gesture. */
  chosen;
  shown = true;
  #api;
  #catalog;
  #report;
  /** @type {Map<string, Entry>} */
  #fetched = new Map();
  /** @type {Map<string, DragStart>} */
  #drags = new Map();

  /** @param {{api: Api, catalog: Catalog, report: (error: unknown) => void}} page */
  constructor({ api, catalog, report }) {
    this.#api = api;
    this.#catalog = catalog;
    this.#report = report;
  }

  /** Forgets what was fetched and chosen. */
  reset() {
    this.#fetched.clear();
    this.#drags.clear();
    this.chosen = undefined;
  }

  /**
   * @param {boolean} shown
   * @param {number} [revision]
   */
  show(shown, revision) {
    this.shown = shown;
    this.chosen = revision;
    this.onChange();
  }

  /** @param {string} name */
  revisionOf = (name) => {
    if (this.chosen !== undefined) return this.chosen;
    const revision = Number(this.#catalog.get(name)?.revision);
    const drag = this.#drags.get(name) ?? new DragStart(this.#api, name, () => this.onChange());
    this.#drags.set(name, drag);
    return (drag.firstStep(revision) ?? revision) - 1;
  };

  /** @param {string} name */
  of = (name) => {
    const present = this.#catalog.get(name);
    if (!present || !this.shown) return undefined;
    const revision = this.revisionOf(name);
    if (revision < 1 || revision >= Number(present.revision)) return undefined;
    const entry = this.#fetched.get(name);
    if (entry?.revision !== revision) {
      if (!entry?.busy) this.#fetch(name, revision);
      return undefined;
    }
    const spec = entry.stored?.spec;
    return spec && kindOf(spec) === kindOf(present.spec) ? spec : undefined;
  };

  /**
   * @param {string} name
   * @param {number} revision
   */
  async #fetch(name, revision) {
    /** @type {Entry} */
    const entry = { revision, busy: true };
    this.#fetched.set(name, entry);
    try {
      const { assets } = await this.#api.call('Get', { names: [name], moment: { revision } });
      entry.stored = assets[0];
    } catch (error) {
      if (hasCode(error, Code.UNAVAILABLE)) this.#fetched.delete(name);
      // An asset that was only just added, or whose past is compacted, has no ghost.
      else if (!hasCode(error, Code.NOT_FOUND, Code.OUT_OF_RANGE, Code.PERMISSION_DENIED)) {
        this.#report(error);
      }
    }
    entry.busy = false;
    if (this.#fetched.get(name) === entry) this.onChange();
  }
}
