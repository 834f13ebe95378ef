// Keeps the baked curves in step with the catalog, the draft and the viewport.

import { partsOf } from '../../assets.js';
import { Curve, bakeCurves } from './curve.js';
import { PacedWork } from './paced-work.js';
import { authored } from './junctions.js';
import { stopsOf } from './named-places.js';
import { differingPoints, excerpt, stride, uOfPoint } from './point-roles.js';
import { isInline } from './paths.js';
import { detailsOf } from './path-details.js';

/** @typedef {import('../../messages.js').Spline} Spline */
/** @typedef {import('../../messages.js').Asset} Asset */

// A longer spline is not sent inline as a whole, but only where it differs from the stored one.
const MOST_INLINE_POINTS = 500;
// Among so many movers, which take most of a frame, the same goes for a much shorter one.
const CROWD = { movers: 500, mostInlinePoints: 50 };
const MOST_DRAFTED = 30;
// A draft that differs in more points takes too long to send for each frame's movers.
const MOST_SAMPLED = 5000;

/** @type {WeakMap<Spline, {draft: Spline, first: number, last: number}>} By the stored spline. */
const lastDifferences = new WeakMap();

/**
 * As differingPoints. The drafts of a drag share all but a few points, which spares comparing them.
 * @param {Spline} draft
 * @param {Spline} stored
 */
function differenceOf(draft, stored) {
  const known = lastDifferences.get(stored);
  const { points, kind, closed } = draft;
  const before = known?.draft;
  let alike = before?.points.length === points.length && before.kind === kind &&
    before.closed === closed;
  for (let i = 0; alike && known && i < points.length; i++) {
    alike = points[i] === known.draft.points[i] || (i >= known.first && i <= known.last);
  }
  const { first, last } = alike && known ? known : differingPoints(authored(draft), stored);
  lastDifferences.set(stored, { draft, first, last });
  return { first, last };
}

/**
 * @param {Spline} spline
 * @param {Asset} stored The asset that it is another version of.
 */
function inlineCurve(spline, stored, mostInline = MOST_INLINE_POINTS) {
  const whole = () => new Curve({ ...stored, spline }, { inline: true });
  if (!stored.spline || spline.points.length <= mostInline) return whole();
  const { first, last } = differenceOf(spline, stored.spline);
  if (last - first > spline.points.length / 2) return whole();
  const { spline: part, range, start } = excerpt(spline, first, last);
  return new Curve({ ...stored, spline: part }, { inline: true, range, start });
}

/**
 * How places on the stored spline lie on a draft's curve. Unset if points have come or gone.
 * @param {Curve} curve
 * @param {Spline} draft
 * @param {Spline | undefined} stored
 * @returns {import('./draft-poses.js').Draft | undefined}
 */
function placesOn(curve, draft, stored) {
  const { start, pointCount } = curve;
  if (draft.points.length !== stored?.points.length || pointCount > MOST_SAMPLED) return undefined;
  const { first, last } = differenceOf(draft, stored);
  // A point shapes at most two segments on each side.
  const [from, to] = [Math.floor(uOfPoint(draft, first)) - 2, Math.ceil(uOfPoint(draft, last)) + 2];
  const lap = draft.points.length / stride(draft);
  /** @param {number} u */
  const uOf = (u) => {
    // The changed stretch may reach through the seam, either way.
    const within = draft.closed ? from + ((((u - from) % lap) + lap) % lap) : u;
    if (within < from || within > to) return undefined;
    return curve.range ? within - start : u;
  };
  return { curve, uOf };
}

/**
 * @typedef {object} Wanted
 * @property {Curve} [stored]
 * @property {Spline} [draft]
 * @property {Asset[]} under
 * @property {Asset} [mover] The one whose stops and range are shown.
 * @property {{of: Asset, curve: Curve, moment?: object}} [ghost]
 * @property {Curve[]} others
 * @property {number} [mostInline] Of a draft's points.
 */

export class BakedCurves {
  /** @type {import('./path-details.js').PathDetails | undefined} The view's path, or its draft. */
  path;
  /** @type {Awaited<ReturnType<typeof stopsOf>>} */
  halts = [];
  /** @type {Curve | undefined} The changed stretch of a draft that is too long to bake whole. */
  patch;
  /** @type {import('./draft-poses.js').Draft | undefined} The draft that is drawn. */
  draft;
  /** @type {Curve | undefined} */
  ghost;
  /** @type {Curve[]} */
  others = [];
  /** @type {Curve[]} Other splines and routes, as they would be if the draft were published. */
  drafted = [];
  /** @type {import('../../preview.js').Previewed | undefined} What `drafted` is asked for. */
  #previewed;
  /** @type {Wanted} */
  #wanted = { under: [], others: [] };
  #context;
  #work;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {import('./viewport.js').Viewport} viewport
   * @param {() => void} changed
   */
  constructor(context, viewport, changed) {
    const { api } = context;
    /** @type {Asset | undefined} */
    let halted;
    let detailedVersion = -1;
    this.#context = context;
    this.#work = new PacedWork(async () => {
      const { stored, under, mover, ghost, others, draft, mostInline } = this.#wanted;
      const preview = draft && stored && inlineCurve(draft, stored.path, mostInline);
      const patch = preview?.range ? preview : undefined;
      const own = patch ? stored : (preview ?? stored);
      await bakeCurves(api, [own, patch].filter((curve) => curve !== undefined), viewport);
      const fits = own === this.path?.curve && viewport.version === detailedVersion;
      const path =
        fits ? this.path : own && (await detailsOf(api, own, under, viewport, this.path));
      detailedVersion = viewport.version;
      if (own !== this.path?.curve || mover !== halted) {
        this.halts = path && mover?.mover ? await stopsOf(api, path, mover.mover) : [];
      }
      [this.path, this.patch, halted] = [path, patch, mover];
      this.draft = preview && placesOn(preview, draft, stored.path.spline);
      changed();
      await bakeCurves(api, others, viewport);
      this.others = others;
      this.drafted = await this.#bakeDrafted(stored?.path.name, viewport);
      changed();
      await bakeCurves(api, ghost ? [ghost.curve] : [], viewport, ghost?.moment);
      this.ghost = ghost?.curve;
      changed();
    }, context.report);
  }

  get busy() {
    return this.#work.busy;
  }

  /** @param {import('./contents.js').Contents} contents */
  refresh({ path, under, head, splines, movers }) {
    const old = this.#wanted;
    // An asset that moves with another comes again in that revision, and so is a new key here.
    const known = new Map([old.stored, ...old.others].map((curve) => [curve?.path, curve]));
    /** @param {Asset} asset */
    const curveOf = (asset) => known.get(asset) ?? new Curve(asset, { inline: isInline(asset) });
    const stored = path && curveOf(path);
    const earlier = path && this.#context.ghost(path.name);
    const same = earlier === old.ghost?.of && stored === old.stored;
    const ghost = same ? old.ghost : earlier && path && this.#ghost(earlier, path);
    const others = splines.map(curveOf);
    const mostInline = movers.length > CROWD.movers ? CROWD.mostInlinePoints : undefined;
    this.#wanted = { stored, under, mover: head, ghost, others, draft: old.draft, mostInline };
    this.#work.ask();
  }

  /**
   * @param {Asset} of
   * @param {Asset} path
   */
  #ghost(of, path) {
    if (of.spline && partsOf(of).length === 0) return { of, curve: inlineCurve(of.spline, path) };
    const route = of.route ?? of.mover?.route;
    if (!of.spline && !route) return undefined;
    // What it was built on may have moved or gone since, so it is baked in its own revision.
    const curve = new Curve({ ...of, route }, { inline: Boolean(of.mover) });
    return { of, curve, moment: { revision: this.#context.ghostRevision(of.name) } };
  }

  /**
   * @param {string | undefined} own The name of the view's own path, which has its draft.
   * @param {import('./viewport.js').Viewport} viewport
   */
  async #bakeDrafted(own, viewport) {
    const previewed = this.#context.previewed();
    if (!previewed) return [];
    const curves = [...previewed.specs.values()]
      .filter(({ name, spline, route }) => (spline ?? route) && name !== own)
      .slice(0, MOST_DRAFTED)
      .map((spec) => new Curve(spec));
    await bakeCurves(previewed.evaluator.asApi(), curves, viewport);
    return curves;
  }

  /** @param {Spline | undefined} draft */
  preview(draft) {
    if (draft === this.#wanted.draft) return;
    this.#wanted.draft = draft;
    this.#work.ask();
  }

  /** @param {boolean} viewMoved */
  frame(viewMoved) {
    const previewed = this.#context.previewed();
    if (viewMoved || previewed !== this.#previewed) this.#work.ask();
    this.#previewed = previewed;
    this.#work.frame();
  }
}
