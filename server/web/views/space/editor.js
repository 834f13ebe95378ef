// Turns gestures on a spline into revisions, one gesture after another.

import { QueuedDrag } from '../queued-drag.js';
import { MOST_FOLLOWED, Reshaping } from '../reshaping.js';
import { GestureQueue } from '../gesture-queue.js';
import { authored, placeJunctions, tieText } from './junctions.js';
import { TANGENT_SHARE, movingWith, oppositeMove, positionOf, withMoves } from './point-moves.js';
import { draggedValue, sectionAt, sectionWith, withProfile } from './road-grips.js';
import { aimOf, curveNear, pointNear, tidy } from './snapping.js';
import { tie } from './join-ends.js';
import { gap, plus } from './vectors.js';

/** @import {Asset, Spline} from '../../messages.js' */
/** @import {Motion} from '../queued-drag.js' */
/** @import {Drag, Keys} from './gestures.js' */
/** @import {Grip, PointMove, Profile} from './point-moves.js' */
/** @import {Aim} from './snapping.js' */

/** @typedef {{pixels: number[], keys: Keys}} Pointer */

// A double-click this near to a point is not a wish for another.
const CROWDED_PX = 4;

/** @param {number[]} indices */
const pointsText = (indices) =>
  (indices.length === 1 ? `point ${indices[0]}` : `${indices.length} points`);

/**
 * The index that a point has after others have come or gone.
 * @param {Spline} before
 * @param {Spline} after
 * @param {number} index
 */
function indexAfter(before, after, index) {
  const gained = after.points.length - before.points.length;
  if (gained === 0) return index;
  const { position } = before.points[index];
  const isIt = (/** @type {number} */ i) =>
    after.points[i] && gap(after.points[i].position, position) === 0;
  const found = [index, index + gained].find(isIt) ?? after.points.findIndex((_, i) => isIt(i));
  if (found < 0) throw new Error(`Point ${index} was replaced meanwhile. Drag it again.`);
  return found;
}

export class Editor {
  /** @type {Spline | undefined} What to show in place of the catalog's, until that has it. */
  draft;
  /** @type {Grip | undefined} What was chosen last. */
  selected;
  /** @type {Set<number>} All the points that are chosen. */
  selection = new Set();
  /** @type {Aim | undefined} Where a drag is. */
  aim;
  /** @type {import('./road-grips.js').Section | undefined} At the one point that is chosen. */
  section;
  /** @type {Asset | undefined} */
  #path;
  #pointCount = 0;
  #queue;
  #context;
  #viewport;
  #others;
  #changed;

  /**
   * @param {import('../view.js').ViewContext} context Its calls must outlive the view.
   * @param {import('./viewport.js').Viewport} viewport
   * @param {() => import('./curve.js').Curve[]} others The splines to snap to.
   * @param {() => void} changed Called when any of the fields has.
   */
  constructor(context, viewport, others, changed) {
    this.#context = context;
    this.#viewport = viewport;
    this.#others = others;
    this.#changed = changed;
    this.#queue = new GestureQueue(context.refuse, () => {
      context.preview([]);
      this.aim = undefined;
      this.#show(undefined);
    });
  }

  /**
   * Drops the selection if points have come or gone, since its indices may then mean other points.
   * @param {Asset | undefined} path The spline in the catalog.
   */
  refresh(path) {
    const count = (this.draft ?? path?.spline)?.points.length ?? 0;
    const isStale = count !== this.#pointCount || path?.name !== this.#path?.name;
    this.#path = path;
    this.#pointCount = count;
    if (isStale) this.select(undefined);
    else this.#findSection();
  }

  /**
   * @param {Grip | undefined} grip
   * @param {Iterable<number>} [selection]
   */
  select(grip, selection = grip ? [grip.index] : []) {
    this.selected = grip && { index: grip.index, tangent: grip.tangent };
    this.selection = new Set(selection);
    if (this.section?.index !== grip?.index || this.selection.size !== 1) this.section = undefined;
    this.#findSection();
    this.#changed();
  }

  /** @param {Iterable<number>} indices */
  selectAll(indices) {
    const all = [...indices];
    this.select(all.length > 0 ? { index: all[all.length - 1] } : undefined, all);
  }

  /**
   * A click chooses the point alone, or with Shift or Ctrl adds it or takes it out. A drag moves
   * all that are chosen.
   * @param {string} name
   * @param {Spline} shown The spline as it was drawn at the press.
   * @param {Grip} grip
   * @param {Keys} keys
   * @returns {Drag}
   */
  drag(name, shown, grip, { shift, ctrl }) {
    const toggles = (shift || ctrl) && !grip.tangent && !grip.part;
    const wasChosen = this.selection.has(grip.index);
    const withOthers = (wasChosen || toggles) && !grip.tangent;
    const chosen = new Set([...(withOthers ? this.selection : []), grip.index]);
    // Shift also locks an axis, so a point that it drags alone does not join the others.
    const dragged = wasChosen && !grip.tangent ? [...chosen] : [grip.index];
    this.select(grip, chosen);
    /** @type {QueuedDrag<Pointer>} */
    const held = new QueuedDrag();
    this.#queue.take(() => {
      const reshaping = new Reshaping(this.#context, name);
      return held.run(reshaping, async () => {
        const spline = await this.#placed(reshaping);
        const now = { ...grip, index: indexAfter(shown, spline, grip.index) };
        const indices = dragged.map((index) => indexAfter(shown, spline, index));
        return grip.part && grip.part !== 'lift'
          ? this.#profileMotion(reshaping, spline, now.index, grip.part)
          : this.#pointMotion(reshaping, spline, now, indices);
      });
    });
    return {
      move: (pixels, _, keys) =>
        held.move({ pixels, keys: grip.part === 'lift' ? { ...keys, axis: 1 } : keys }),
      end: (keep, click) => {
        if (click && toggles && wasChosen && chosen.delete(grip.index)) this.selectAll(chosen);
        if (click && !toggles && !grip.part) this.select(grip);
        held.end(keep);
      },
    };
  }

  /**
   * Adds a point at the nearest place, or at `position` if that lies beyond an open end.
   * @param {string} name
   * @param {number[]} position
   * @param {boolean} exact Whether the spline may become CUBIC to keep its shape.
   */
  add(name, position, exact) {
    this.#queue.take(async () => {
      const reshaping = new Reshaping(this.#context, name);
      const target = { name };
      const { samples } =
        await reshaping.query('Nearest', { target, points: position, all_columns: true });
      const [u, joint] = [samples.u[0], Math.round(samples.u[0])];
      /** @type {object} */
      let operation = { split: { u, exact } };
      if (Math.abs(u - joint) <= 1e-9) {
        if (gap(position, samples.value) * this.#viewport.scale <= CROWDED_PX) return undefined;
        const { segment_count } = await reshaping.query('Measure', { target });
        const isEnd = !reshaping.base.spline?.closed && (joint === 0 || joint === segment_count);
        const extend =
          { position: tidy(this.#viewport, position, samples.value), at_start: !joint };
        // Any other joint has its point, so the next segment gets the new one.
        operation = isEnd
          ? { extend }
          : { split: { u: (joint % segment_count) + 0.5, exact } };
      }
      const { asset, added = 0 } = await reshaping.ask(operation);
      await this.#showAsset(asset);
      this.select({ index: added });
      return reshaping.publish(`Add point ${added}`);
    });
  }

  /** @param {string} name */
  removeSelected(name) {
    this.#queue.take(async () => {
      const indices = [...this.selection];
      if (indices.length === 0) return undefined;
      const reshaping = new Reshaping(this.#context, name);
      const { asset } = await reshaping.ask({ delete_points: { indices } });
      await this.#showAsset(asset);
      const remain = asset.spline?.points.length === reshaping.base.spline?.points.length;
      this.select(undefined);
      return reshaping.publish(`${remain ? 'Straighten' : 'Delete'} ${pointsText(indices)}`);
    });
  }

  /**
   * @param {Reshaping} reshaping
   * @param {Spline} spline
   * @param {Grip} grip
   * @param {number[]} indices
   * @returns {Motion<Pointer>}
   */
  #pointMotion(reshaping, spline, grip, indices) {
    const { index, tangent } = grip;
    const viewport = this.#viewport;
    const { on } = spline.points[index];
    if (on && !tangent) {
      throw new Error(`Point ${index} is a junction on ${tieText(reshaping.base.name, on)}, and ` +
        'moves only with that place.');
    }
    const note = `Move ${tangent ? 'the tangent of ' : ''}${pointsText(indices)}`;
    const origin = positionOf(spline, grip);
    const moving = movingWith(spline, indices);
    const alone = indices.length === 1 && !tangent;
    const ties = alone && !spline.closed && (index === 0 || index === spline.points.length - 1);
    /** @param {number[]} pixel */
    const near = (pixel) => {
      const others = this.#others().map(({ name, placed }) => ({ name, spline: placed }));
      const found = pointNear(viewport, pixel, [{ spline, skipped: moving }, ...others]);
      if (!ties) return found && { ...found, host: undefined };
      return found ?? curveNear(viewport, pixel, this.#others());
    };

    /** @type {(aim: Aim, keys: Keys) => PointMove[]} */
    const movesTo = ({ position }, { alt }) => {
      const offset = plus(position, origin, -1);
      /** @type {(vector: number[], times: number) => number[]} Without the noise of the sum. */
      const shifted = (vector, times) => plus(vector, offset, times)
        .map((value, i) => (offset[i] === 0 ? value : Number(value.toPrecision(14))));
      if (tangent) {
        const turned = shifted(spline.points[index].tangent, tangent / TANGENT_SHARE);
        return [{ point: index, tangent: tidy(viewport, turned, spline.points[index].tangent) }];
      }
      const moves = [...moving].map((point) => ({
        point,
        position: point === index ? position : shifted(spline.points[point].position, 1),
      }));
      return alone && !alt ? [...moves, ...oppositeMove(spline, index, position)] : moves;
    };

    let { markers } = spline;
    return {
      show: (pointer) => {
        this.aim = aimOf(viewport, origin, pointer, near);
        const moves = movesTo(this.aim, pointer.keys);
        const draft = { ...withMoves(spline, moves), markers };
        this.#show(draft);
        this.select(grip, indices);
        if (spline.points.length > MOST_FOLLOWED) {
          reshaping.take({ ...reshaping.base, spline: authored(draft) });
          return reshaping.stream(note);
        }
        return reshaping.follow({ move_points: { moves } }, note, ({ asset }) => {
          markers = asset.spline?.markers ?? [];
          this.#show(this.draft && { ...this.draft, markers });
        });
      },
      drop: async (pointer) => {
        const aim = aimOf(viewport, origin, pointer, near);
        const moves = movesTo(aim, pointer.keys);
        if (aim.host) {
          await tie(reshaping, spline, moves, index, aim.host);
          return reshaping.publish(`Join point ${index} to ${aim.host.name}`);
        }
        if (gap(aim.position, origin) === 0) return reshaping.cancel();
        if (spline.points.length > MOST_FOLLOWED && !reshaping.hasDistances()) {
          // Asking would take long, and would only move these points.
          reshaping.take({ ...reshaping.base, spline: authored(withMoves(spline, moves)) });
        } else {
          await reshaping.ask({ move_points: { moves } });
        }
        return reshaping.publish(note);
      },
    };
  }

  /**
   * @param {Reshaping} reshaping
   * @param {Spline} spline
   * @param {number} index
   * @param {Profile} part
   * @returns {Promise<Motion<Pointer>>}
   */
  async #profileMotion(reshaping, spline, index, part) {
    const { base } = reshaping;
    const section = await sectionAt(reshaping.query.bind(reshaping), base.name, spline, index);
    if (!section) throw new Error(`Point ${index} has no width to drag.`);
    const note = `Set the ${part === 'roll' ? part : 'width'} at point ${index}`;
    /** @param {Pointer} pointer */
    const apply = (pointer) => {
      const value = draggedValue(this.#viewport, section, part, pointer);
      const draft = withProfile(spline, index, part, value, pointer.keys);
      this.section = sectionWith(section, draft.points[index]);
      this.#show(draft);
      reshaping.take({ ...base, spline: authored(draft) });
    };
    return {
      show: (pointer) => {
        apply(pointer);
        reshaping.stream(note);
      },
      drop: (pointer) => {
        apply(pointer);
        return reshaping.publish(note);
      },
    };
  }

  async #findSection() {
    const [path, grip] = [this.#path, this.selected];
    if (!path?.spline || !grip || this.selection.size !== 1 || this.draft) return;
    // A spline that has gone has no grips, and the page says so elsewhere.
    const section = await sectionAt(this.#context.api.call, path.name, path.spline, grip.index)
      .catch(() => undefined);
    if (path !== this.#path || grip !== this.selected || this.draft) return;
    this.section = section;
    this.#changed();
  }

  /**
   * The spline that a gesture starts from, with a position for each junction.
   * @param {Reshaping} reshaping
   */
  async #placed({ base: { name, spline } }) {
    const [placed] = await placeJunctions(this.#context.api, [{ target: { name }, spline }]);
    if (!placed) throw new Error(`${name} is no longer a spline.`);
    return placed;
  }

  /** @param {Asset} asset */
  async #showAsset(asset) {
    const [placed] =
      await placeJunctions(this.#context.api, [{ target: { asset }, spline: asset.spline }]);
    this.#show(placed);
  }

  /** @param {Spline | undefined} draft */
  #show(draft) {
    this.draft = draft;
    this.refresh(this.#path);
    this.#changed();
  }
}
