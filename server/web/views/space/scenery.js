// Keeps the baked curves in step with the catalog, the draft and the lens.

import { Curve, bakeCurves } from './curve.js';
import { Errand } from './errand.js';
import { differingPoints, excerpt } from './layout.js';
import { survey } from './survey.js';

/** @typedef {import('../../messages.js').Spline} Spline */

// A longer spline is not sent inline as a whole, but only where it differs from the stored one.
const MOST_INLINE_POINTS = 2000;

/**
 * @param {Spline} spline
 * @param {Spline} stored
 */
function inlineCurve(spline, stored) {
  if (spline.points.length <= MOST_INLINE_POINTS) return new Curve(spline);
  const { first, last } = differingPoints(spline, stored);
  if (last - first > spline.points.length / 2) return new Curve(spline);
  const part = excerpt(spline, first, last);
  return new Curve(part.spline, undefined, part.range);
}

export class Scenery {
  /** @type {import('./survey.js').Survey | undefined} The view's own spline, or its draft. */
  path;
  /** @type {Curve | undefined} The changed stretch of a draft that is too long to bake whole. */
  patch;
  /** @type {Curve | undefined} */
  ghost;
  /** @type {Curve[]} */
  others = [];
  /** @type {{stored?: Curve, ghost?: Curve, ghostOf?: Spline, others: Curve[], draft?: Spline}} */
  #wanted = { others: [] };
  #context;
  #errand;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {import('./lens.js').Lens} lens
   * @param {() => void} changed
   */
  constructor(context, lens, changed) {
    this.#context = context;
    this.#errand = new Errand(async () => {
      const { stored, ghost, others, draft } = this.#wanted;
      const preview = draft && stored && inlineCurve(draft, stored.spline);
      const patch = preview?.range ? preview : undefined;
      const own = patch ? stored : (preview ?? stored);
      const first = [own, patch].filter((curve) => curve !== undefined);
      await bakeCurves(context.api, first, lens);
      this.path = own && (await survey(context.api, own, lens, this.path));
      this.patch = patch;
      changed();
      await bakeCurves(context.api, ghost ? [ghost, ...others] : others, lens);
      this.ghost = ghost;
      this.others = others;
      changed();
    }, context.report);
  }

  get busy() {
    return this.#errand.busy;
  }

  /** @param {import('./cast.js').Cast} cast */
  refresh({ path, splines }) {
    const old = this.#wanted;
    const known = new Map([old.stored, ...old.others].map((curve) => [curve?.spline, curve]));
    /** @param {import('../../messages.js').Asset} asset */
    const curveOf = ({ spline, name }) =>
      spline ? [known.get(spline) ?? new Curve(spline, name)] : [];
    const [stored] = path ? curveOf(path) : [];
    const ghostOf = path && this.#context.ghost(path.name)?.spline;
    const same = ghostOf === old.ghostOf && stored === old.stored;
    const ghost = same ? old.ghost : ghostOf && inlineCurve(ghostOf, stored.spline);
    this.#wanted = { stored, ghost, ghostOf, others: splines.flatMap(curveOf), draft: old.draft };
    this.#errand.ask();
  }

  /** @param {Spline | undefined} draft */
  preview(draft) {
    if (draft === this.#wanted.draft) return;
    this.#wanted.draft = draft;
    this.#errand.ask();
  }

  /** @param {boolean} lensMoved */
  frame(lensMoved) {
    if (lensMoved) this.#errand.ask();
    this.#errand.frame();
  }
}
