// What the catalog would play if a gesture's specs were published now.

import { clockOf, MAIN_CLOCK, partsOf, resolve, timingOf } from './assets.js';
import { openSandbox } from './live/sandbox.js';

/** @import {Evaluator} from './live/evaluator.js' */
/** @import {Asset, StoredAsset} from './messages.js' */
/** @import {Catalog} from './views/view.js' */

/** More points and keys than this take too long to compile again for each frame. */
const MOST_PREVIEWED_ITEMS = 5000;
/** The same for movers. A view shows the others on the draft of their spline by itself. */
const MOST_MOVERS = 100;

/** @type {WeakMap<Asset, string[]>} */
const knownParts = new WeakMap();

/** @param {Asset} spec */
function partsKept(spec) {
  const parts = knownParts.get(spec) ?? partsOf(spec);
  knownParts.set(spec, parts);
  return parts;
}

/** @param {Asset} spec */
const itemsOf = ({ spline, track }) => (spline?.points ?? track?.keys)?.length ?? 1;

/**
 * The names that an asset needs beside it: its parts, and its clock.
 * @param {Asset} spec
 */
export const needsOf = (spec) =>
  [...partsKept(spec), resolve(spec.name, timingOf(spec)?.clock || MAIN_CLOCK)];

/**
 * The given specs, and those of the catalog that are built on them, at any depth.
 * @param {Catalog} catalog
 * @param {Asset[]} specs
 */
function withDependents(catalog, specs) {
  /** @type {Map<string, Asset[]>} */
  const users = new Map();
  for (const { spec } of catalog.all()) {
    for (const part of partsKept(spec)) {
      if (!users.get(part)?.push(spec)) users.set(part, [spec]);
    }
  }
  const found = new Map(specs.map((spec) => [spec.name, spec]));
  for (const name of found.keys()) {
    for (const user of users.get(name) ?? []) if (!found.has(user.name)) found.set(user.name, user);
  }
  return [...found.values()];
}

/**
 * Of too many movers, it leaves out those on the edited spline itself, and then those past the
 * limit. Any that something else needs is kept.
 * @param {Asset[]} specs The edited one first.
 * @param {string} focus
 */
function withFewMovers(specs, focus) {
  if (specs.filter(({ mover }) => mover).length <= MOST_MOVERS) return specs;
  const byName = new Map(specs.map((spec) => [spec.name, spec]));
  let movers = 0;
  /** @param {Asset} spec */
  const isDirect = ({ name, mover }) => resolve(name, mover?.spline ?? '') === specs[0].name;
  const kept = new Set(specs.filter((spec) =>
    !spec.mover || spec.name === focus || (!isDirect(spec) && ++movers <= MOST_MOVERS)));
  for (const spec of kept) {
    for (const part of partsKept(spec)) kept.add(byName.get(part) ?? spec);
  }
  return [...kept];
}

/**
 * The catalog's versions of some specs, and all that either version needs.
 * @param {Catalog} catalog
 * @param {Asset[]} specs
 */
export function storedUnder(catalog, specs) {
  const names = new Set([MAIN_CLOCK]);
  for (const spec of specs) {
    for (const name of [spec.name, ...partsKept(spec), clockOf(catalog, spec)]) names.add(name);
  }
  /** @type {StoredAsset[]} */
  const assets = [];
  for (const name of names) {
    const stored = catalog.get(name);
    if (!stored) continue;
    assets.push(stored);
    for (const need of needsOf(stored.spec)) names.add(need);
  }
  return assets;
}

/**
 * @typedef {object} Previewed
 * @property {Evaluator} evaluator Good until the next frame.
 * @property {Map<string, Asset>} specs What it plays otherwise than the catalog does: the specs
 *   that were given, and those built on them. One that cannot be built, as a route whose legs no
 *   longer meet, is left out.
 */

export class Preview {
  /** @type {Previewed | undefined} Another object after each change. */
  current;
  /** @type {Asset[]} */
  #specs = [];
  #focus = '';
  /** @type {Evaluator[]} Work that began on this frame may still be asking these. */
  #retired = [];
  #stale = false;
  #building = false;
  #nextMs = 0;
  #page;

  /** @param {{catalog: Catalog, serverMs: () => number, report: (error: unknown) => void}} page */
  constructor(page) {
    this.#page = page;
  }

  /**
   * @param {Asset[]} specs
   * @param {string} [focus] The asset that the user is looking at.
   */
  show = (specs, focus = this.#focus) => {
    this.#focus = focus;
    this.#stale ||= specs.length + this.#specs.length > 0;
    this.#specs = specs;
    if (specs.length === 0) this.#replace(undefined);
  };

  /** Call it when the catalog has changed. */
  refresh() {
    this.show(this.#specs);
  }

  /** Call it on each frame. It takes at most about a third of the page's time. */
  async frame() {
    for (const evaluator of this.#retired.splice(0)) evaluator.close();
    const startMs = performance.now();
    if (!this.#stale || this.#building || startMs < this.#nextMs) return;
    [this.#stale, this.#building] = [false, true];
    try {
      const built = await this.#build();
      if (this.#specs.length > 0) this.#replace(built);
      else built?.evaluator.close();
    } catch (error) {
      this.#replace(undefined);
      this.#page.report(error);
    }
    this.#building = false;
    this.#nextMs = startMs + 3 * (performance.now() - startMs);
  }

  /** @returns {Promise<Previewed | undefined>} */
  async #build() {
    const { catalog, serverMs } = this.#page;
    const items = (/** @type {Asset[]} */ specs) =>
      specs.reduce((sum, spec) => sum + itemsOf(spec), 0);
    if (this.#specs.length === 0 || items(this.#specs) > MOST_PREVIEWED_ITEMS) return undefined;
    const edited = withFewMovers(withDependents(catalog, this.#specs), this.#focus);
    const stored = storedUnder(catalog, edited);
    if (items(stored.map(({ spec }) => spec)) > MOST_PREVIEWED_ITEMS) return undefined;
    const evaluator = await openSandbox(stored, serverMs, edited);
    const view = evaluator.now();
    const built = edited.filter(({ name }) => view.has(name));
    return { evaluator, specs: new Map(built.map((spec) => [spec.name, spec])) };
  }

  /** @param {Previewed | undefined} previewed */
  #replace(previewed) {
    if (this.current) this.#retired.push(this.current.evaluator);
    this.current = previewed;
  }
}
