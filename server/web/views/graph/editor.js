// Turns gestures on a track into revisions, and holds the track as it is to be shown meanwhile.

import { QueuedDrag } from '../queued-drag.js';
import { MOST_FOLLOWED, Reshaping } from '../reshaping.js';
import { GestureQueue } from '../gesture-queue.js';
import { keyMoves, placeOf, roughlyMoved } from './key-moves.js';
import { handleOf, keysBetween, moveHandle } from './keys.js';

/** @import {Asset, Track} from '../../messages.js' */
/** @import {Motion} from '../queued-drag.js' */
/** @import {Side} from './keys.js' */
/** @import {Drag, Pointer} from './plot.js' */

// A double click this near a curve adds a key on it.
const ON_CURVE_PX = 8;

/** @param {Asset} asset */
function trackOf({ name, track }) {
  if (!track) throw new Error(`${name} is no longer a track.`);
  return track;
}

/** @param {number[]} indices */
const keysText = (indices) =>
  (indices.length === 1 ? `key ${indices[0]}` : `${indices.length} keys`);

/**
 * The index that a key has after others have come or gone.
 * @param {Track} before
 * @param {Track} after
 * @param {number} index
 */
function indexAfter(before, after, index) {
  if (before.keys.length === after.keys.length) return index;
  const { time_ms } = before.keys[index];
  const [first, end] = keysBetween(after, time_ms, time_ms);
  const found = first + index - keysBetween(before, time_ms, time_ms)[0];
  if (found >= end) throw new Error(`Key ${index} was deleted meanwhile.`);
  return found;
}

/**
 * A track with a copy of one key, to change.
 * @param {Track} track
 * @param {number} index
 */
const withOwnKey = (track, index) =>
  ({ ...track, keys: track.keys.with(index, structuredClone(track.keys[index])) });

export class Editor {
  /** @type {Set<number>} The indices of the keys that are chosen. */
  selection = new Set();
  /** @type {Track | undefined} From a gesture's first change until the server has answered. */
  draft;
  /** @type {[Pointer, Pointer] | undefined} The corners of the box that is being dragged. */
  box;
  /** @type {Track | undefined} */
  #published;
  #keyCount = 0;
  #queue;
  #context;
  #plot;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {import('./plot.js').Plot} plot
   */
  constructor(context, plot) {
    this.#context = context;
    this.#plot = plot;
    this.#queue = new GestureQueue(context.refuse, () => {
      context.preview([]);
      if (!plot.signal.aborted) this.#show(undefined);
    });
  }

  get track() {
    const { catalog, name } = this.#context;
    // A hidden page keeps its view for a while after the asset has gone.
    this.#published = catalog.get(name)?.spec.track ?? this.#published;
    return this.draft ?? /** @type {Track} */ (this.#published);
  }

  /** The index of the chosen key, if there is just one. */
  get selected() {
    return this.selection.size === 1 ? [...this.selection][0] : undefined;
  }

  /** Drops the selection if keys have come or gone, since its indices may then mean other keys. */
  refresh() {
    if (this.track.keys.length !== this.#keyCount) this.selection = new Set();
    this.#keyCount = this.track.keys.length;
    this.#plot.stale = true;
  }

  /** @param {Iterable<number>} indices */
  select(indices) {
    this.selection = new Set(indices);
    this.#plot.stale = true;
  }

  removeSelected() {
    this.#inTurn(async (reshaping) => {
      const indices = [...this.selection];
      if (indices.length === 0) return undefined;
      this.#show((await reshaping.ask({ delete_keys: { indices } })).asset.track);
      return reshaping.publish(`Delete ${keysText(indices)}`);
    });
  }

  /**
   * Adds a key on the curves. If none is near the pointer, the nearest is moved there.
   * @param {Pointer} pointer
   * @param {Set<number>} hidden The series that are not shown.
   */
  add({ x, y }, hidden) {
    const { time, value: scale } = this.#plot;
    const time_ms = time.tidy(time.at(x));
    // On a steep curve, the pointer may be beside it and yet far above it.
    const at = [time_ms, time.at(x - ON_CURVE_PX / 2), time.at(x + ON_CURVE_PX / 2)];
    const [wanted, reach] = [scale.tidy(scale.at(y)), ON_CURVE_PX * scale.perPixel];
    this.#inTurn(async (reshaping) => {
      const queries = [{ target: { name: reshaping.base.name }, at, wrap: 'CLAMP' }];
      const [{ samples, problem }] = (await reshaping.query('Sample', { queries })).results;
      if (problem) throw new Error(problem.message);
      const gaps = Array.from({ length: samples.dimensions }, (_, series) => {
        const heights = at.map((_ms, i) => samples.value[i * samples.dimensions + series]);
        const gap = Math.max(Math.min(...heights) - wanted, wanted - Math.max(...heights), 0);
        return hidden.has(series) ? Infinity : gap;
      });
      const gap = Math.min(...gaps);
      const off =
        gap > reach && gap < Infinity && { component: gaps.indexOf(gap), value: [wanted] };
      const { asset, added = 0 } = await reshaping.ask({ add_key: { time_ms, ...off } });
      this.#show(asset.track);
      this.select([added]);
      return reshaping.publish(`Add key ${added}`);
    });
  }

  /**
   * Begins to drag the key or the handle that `target` is, or with Shift or Ctrl a box. A click
   * chooses a key alone, or with one of those adds it or takes it out.
   * @param {Element} target
   * @param {Pointer} start
   * @param {Set<number>} hidden The series that are not shown.
   * @returns {Drag | undefined}
   */
  grab(target, start, hidden) {
    const data = /** @type {SVGElement} */ (target).dataset;
    const [index, series, shown] =
      [Number(data.key ?? data.handle), Number(data.series), this.track];
    const side = /** @type {Side | undefined} */ (data.side);
    const toggles = (start.shift || start.ctrl) && !side;
    if (!shown.keys[index]) return toggles ? this.#dragBox(start, hidden) : undefined;

    const before = this.selection;
    const dragged = before.has(index) && !side ? [...before] : [index];
    this.select(toggles ? [...before, index] : dragged);
    /** @type {QueuedDrag<Pointer>} */
    const held = new QueuedDrag();
    this.#inTurn((reshaping, track) => held.run(reshaping, () => {
      const now = indexAfter(shown, track, index);
      if (side) return this.#handleMotion(reshaping, now, side, series, start);
      const moving = new Set(dragged.map((each) => indexAfter(shown, track, each)));
      return this.#keyMotion(reshaping, now, series, start, moving);
    }));
    return {
      move: held.move,
      drop: () => held.end(true),
      cancel: () => held.end(false),
      click: () => {
        if (!toggles) this.select([index]);
        else if (before.has(index)) this.select([...before].filter((each) => each !== index));
        held.end(false);
      },
    };
  }

  /**
   * @param {Reshaping} reshaping
   * @param {number} index
   * @param {number} series
   * @param {Pointer} start
   * @param {Set<number>} moving
   * @returns {Motion<Pointer>}
   */
  #keyMotion(reshaping, index, series, start, moving) {
    const track = trackOf(reshaping.base);
    const origin = { timeMs: track.keys[index].time_ms, value: track.keys[index].value[series] };
    const note = `Move ${keysText([...moving])}`;
    const movesTo = (/** @type {Pointer} */ pointer) => keyMoves(track, moving, index, series,
      placeOf(this.#plot, track, { origin, start, series, moving }, pointer));
    return {
      show: (pointer) => {
        const moves = movesTo(pointer);
        this.select(moving);
        if (track.keys.length <= MOST_FOLLOWED) {
          const operation = { move_keys: { moves: moves.length > 0 ? moves : [{ key: index }] } };
          return reshaping.follow(operation, note, ({ asset }) => this.#show(asset.track));
        }
        this.#show(roughlyMoved(track, moves));
        reshaping.take({ ...reshaping.base, track: this.draft });
        return reshaping.stream(note);
      },
      drop: async (pointer) => {
        const moves = movesTo(pointer);
        if (moves.length === 0) return reshaping.cancel();
        this.#show((await reshaping.ask({ move_keys: { moves } })).asset.track);
        return reshaping.publish(note);
      },
    };
  }

  /**
   * @param {Reshaping} reshaping
   * @param {number} index
   * @param {Side} side
   * @param {number} series
   * @param {Pointer} start
   * @returns {Motion<Pointer>}
   */
  #handleMotion(reshaping, index, side, series, start) {
    const track = trackOf(reshaping.base);
    const origin = handleOf(track, index, side, series);
    if (!origin) throw new Error(`Key ${index} has lost that handle meanwhile.`);
    const note = `Move a handle of key ${index}`;
    /** @param {Pointer} pointer */
    const apply = (pointer) => {
      const draft = withOwnKey(track, index);
      const drag = { origin, start, series, moving: new Set() };
      moveHandle(draft, index, side, series, placeOf(this.#plot, track, drag, pointer));
      this.#show(draft);
      reshaping.take({ ...reshaping.base, track: draft });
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

  /**
   * Adds the keys within a box to those that are chosen.
   * @param {Pointer} start
   * @param {Set<number>} hidden
   * @returns {Drag}
   */
  #dragBox(start, hidden) {
    const { time, value } = this.#plot;
    /** @param {Pointer} [corner] */
    const reach = (corner) => {
      this.box = corner && [start, corner];
      this.#plot.stale = true;
    };
    /** @type {(at: number, a: number, b: number) => boolean} */
    const between = (at, a, b) => (at - a) * (at - b) <= 0;
    return {
      move: reach,
      cancel: () => reach(),
      drop: () => {
        const end = this.box?.[1] ?? start;
        const within = this.track.keys.flatMap((key, index) =>
          (between(time.pixel(key.time_ms), start.x, end.x) && key.value.some((height, series) =>
            !hidden.has(series) && between(value.pixel(height), start.y, end.y)) ? [index] : []));
        this.select([...this.selection, ...within]);
        reach();
      },
    };
  }

  /** @param {(reshaping: Reshaping, track: Track) => Promise<boolean | undefined>} work */
  #inTurn(work) {
    this.#queue.take(() => {
      const reshaping = new Reshaping(this.#context, this.#context.name);
      return work(reshaping, trackOf(reshaping.base));
    });
  }

  /** @param {Track | undefined} track */
  #show(track) {
    this.draft = track;
    this.refresh();
  }
}
