// Turns gestures on a sequence's timeline into edits of its clips, cuts and markers.

/** @import {Clip, Sequence} from '../../messages.js' */
/** @import {Bar} from './sequence-bars.js' */

/** @typedef {'clips' | 'cuts' | 'markers'} List */
/** @typedef {{list: List, index: number}} Item */

const SNAP_PX = 6;
const NOUNS = { clips: 'clip', cuts: 'cut', markers: 'marker' };

/**
 * Drops what the subtraction of two tidy times leaves in the last digits.
 * @param {number} timeMs
 */
const tidied = (timeMs) => Number(timeMs.toPrecision(12));

/**
 * A clip with one end at another time. What it plays between its ends stays where it was.
 * @param {Clip} clip
 * @param {Bar} bar
 * @param {string} end
 * @param {number} timeMs
 * @returns {Clip}
 */
function trimmed(clip, { startMs, endMs, firstMs = 0 }, end, timeMs) {
  if (end === 'end') return { ...clip, duration_ms: tidied(Math.max(timeMs - startMs, 0)) };
  const start_ms = Math.min(timeMs, endMs);
  const from_ms = tidied((clip.from_ms ?? firstMs) + (start_ms - startMs) * (clip.rate ?? 1));
  const duration_ms = clip.duration_ms === undefined ? undefined : tidied(endMs - start_ms);
  return { ...clip, start_ms, from_ms, duration_ms };
}

export class SequenceEditor {
  /** @type {Sequence | undefined} What to show in place of the catalog's, until that has it. */
  draft;
  /** @type {Item | undefined} */
  selected;
  /** What the selected item was, by which it is known if others come or go. */
  #selectedText = '';
  #context;
  #plot;
  #timeline;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {import('./plot.js').Plot} plot
   * @param {{bars: () => Bar[], playheadMs: () => number, changed: () => void}} timeline
   */
  constructor(context, plot, timeline) {
    this.#context = context;
    this.#plot = plot;
    this.#timeline = timeline;
  }

  get sequence() {
    const { catalog, name } = this.#context;
    return this.draft ?? /** @type {Sequence} */ (catalog.get(name)?.spec.sequence);
  }

  /** Drops the selection if someone has changed its item, or put another in its place. */
  refresh() {
    if (this.selected && this.#textOf(this.selected) !== this.#selectedText) this.select(undefined);
  }

  /** @param {Item | undefined} item */
  select(item) {
    this.selected = item;
    this.#selectedText = item ? this.#textOf(item) : '';
    this.#plot.stale = true;
  }

  /**
   * @param {Element} target
   * @param {import('./plot.js').Pointer} start
   * @returns {import('./plot.js').Drag | undefined}
   */
  grab(target, start) {
    const { list, index, end } = /** @type {SVGElement} */ (target).dataset;
    if (!list) return undefined;
    const item = { list: /** @type {List} */ (list), index: Number(index) };
    this.select(item);
    const { time } = this.#plot;
    const before = this.sequence;
    const bar = this.#timeline.bars()
      .find((each) => `${each.kind}s` === list && each.index === item.index);
    const edges = item.list !== 'clips' ? [before[item.list][item.index].time_ms] :
      [end !== 'end' && bar?.startMs, end !== 'start' && bar?.endMs]
        .filter((edge) => typeof edge === 'number');
    const magnets = this.#magnets(item);
    const edit = this.#context.edit(this.#context.name);
    const note = `${end ? 'Trim' : 'Move'} ${this.#nameOf(item)}`;
    return {
      move: ({ x, shift }) => {
        const shiftMs = time.at(x) - time.at(start.x);
        const timeMs = this.#snapped(edges, shiftMs, shift ? [] : magnets);
        const old = before[item.list][item.index];
        const moved = !('start_ms' in old) ? { ...old, time_ms: Math.max(timeMs, 0) } :
          end && bar ? trimmed(old, bar, end, timeMs) : { ...old, start_ms: timeMs };
        const items = before[item.list].map((each) => (each === old ? moved : each));
        this.#show(edit, { ...before, [item.list]: items });
        edit.stream(note);
      },
      drop: () => this.#finish(edit, edit.publish(note)),
      cancel: () => this.#finish(edit, edit.cancel()),
    };
  }

  removeSelected() {
    const item = this.selected;
    if (!item) return;
    const { sequence } = this;
    const edit = this.#context.edit(this.#context.name);
    const note = `Delete ${this.#nameOf(item)}`;
    this.select(undefined);
    this.#show(edit, { ...sequence, [item.list]: sequence[item.list].toSpliced(item.index, 1) });
    this.#finish(edit, edit.publish(note));
  }

  /**
   * Cuts to a camera at the playhead, in place of any cut that is there.
   * @param {string} camera
   * @param {string} live The camera that is live now, which keeps the time before the first cut.
   */
  cutTo(camera, live) {
    const { sequence } = this;
    const time_ms = this.#plot.time.tidy(this.#timeline.playheadMs());
    const earlier = sequence.cuts.length > 0 ? sequence.cuts : [{ time_ms: 0, camera: live }];
    const cuts = [...earlier.filter((cut) => cut.time_ms !== time_ms), { time_ms, camera }];
    const edit = this.#context.edit(this.#context.name);
    this.#show(edit, { ...sequence, cuts });
    this.select({ list: 'cuts', index: cuts.length - 1 });
    this.#finish(edit, edit.publish(`Cut to ${camera}`));
  }

  /**
   * The times that a dragged item snaps to.
   * @param {Item} item
   */
  #magnets({ list, index }) {
    const bars = this.#timeline.bars()
      .filter((bar) => bar.kind === 'clip' && (list !== 'clips' || bar.index !== index));
    const instants = /** @type {const} */ (['cuts', 'markers']).flatMap((other) =>
      this.sequence[other].filter((_, i) => other !== list || i !== index)
        .map(({ time_ms }) => time_ms));
    const playhead = this.#context.time.scrubbing() ? [this.#timeline.playheadMs()] : [];
    return [0, ...playhead, ...instants, ...bars.flatMap((bar) => [bar.startMs, bar.endMs])];
  }

  /**
   * Where the first of some edges goes when all are shifted, and the nearest lands on a magnet.
   * @param {number[]} edges
   * @param {number} shiftMs
   * @param {number[]} magnets
   */
  #snapped(edges, shiftMs, magnets) {
    const { time } = this.#plot;
    let best = { gapMs: SNAP_PX * time.perPixel, timeMs: time.tidy(edges[0] + shiftMs) };
    for (const edge of edges) {
      for (const magnet of magnets) {
        const gapMs = Math.abs(edge + shiftMs - magnet);
        if (gapMs >= best.gapMs) continue;
        best = { gapMs, timeMs: edge === edges[0] ? magnet : tidied(magnet - edge + edges[0]) };
      }
    }
    return best.timeMs;
  }

  /**
   * @param {import('../view.js').Edit} edit
   * @param {Sequence} sequence
   */
  #show(edit, sequence) {
    this.draft = edit.spec.sequence = sequence;
    this.select(this.selected);
    this.#context.preview([{ ...edit.spec }]);
    this.#timeline.changed();
  }

  /**
   * @param {import('../view.js').Edit} edit
   * @param {Promise<unknown>} outcome
   */
  async #finish(edit, outcome) {
    const shown = edit.spec.sequence;
    await outcome;
    // A later gesture may have a draft of its own by now.
    if (this.draft !== shown) return;
    this.draft = undefined;
    this.#context.preview([]);
    this.refresh();
    this.#timeline.changed();
  }

  /** @param {Item} item */
  #textOf({ list, index }) {
    const fields = Object.entries(this.sequence?.[list][index] ?? {});
    return JSON.stringify(fields.filter(([, value]) => value !== undefined).sort());
  }

  /** @param {Item} item */
  #nameOf({ list, index }) {
    const item = this.sequence[list][index];
    const what = 'asset' in item ? `of ${item.asset}` :
      'camera' in item ? `to ${item.camera}` : item.name;
    return `the ${NOUNS[list]} ${what}`;
  }
}
