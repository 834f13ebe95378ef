// Turns gestures on a track into revisions, and holds the track as it is to be shown meanwhile.

import { Turns } from '../turns.js';
import { handleOf, insertKey, markersWithinKeys, moveHandle, setTime, withValue } from './keys.js';

/** @typedef {import('../../messages.js').Track} Track */
/** @typedef {import('../view.js').Edit} Edit */
/** @typedef {import('./plot.js').Pointer} Pointer */

// A double click this near a curve adds a key on it.
const ON_CURVE_PX = 8;

/** @param {Edit} edit */
const trackOf = (edit) => /** @type {Track} */ (edit.spec.track);

export class Editor {
  /** @type {number | undefined} The index of the selected key. */
  selected;
  /** @type {Track | undefined} From a gesture's first change until the server has answered. */
  draft;
  /** @type {Track | undefined} */
  #published;
  #keyCount = 0;
  #turns;
  #context;
  #plot;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {import('./plot.js').Plot} plot
   */
  constructor(context, plot) {
    this.#context = context;
    this.#plot = plot;
    this.#turns = new Turns(context.refuse, () => plot.signal.aborted || this.#show(undefined));
  }

  get track() {
    const { catalog, name } = this.#context;
    // A hidden page keeps its view for a while after the asset has gone.
    this.#published = catalog.get(name)?.spec.track ?? this.#published;
    return this.draft ?? /** @type {Track} */ (this.#published);
  }

  /** Drops the selection if keys have come or gone, since its index may then mean another key. */
  refresh() {
    if (this.track.keys.length !== this.#keyCount) this.selected = undefined;
    this.#keyCount = this.track.keys.length;
    this.#plot.stale = true;
  }

  /** @param {number | undefined} index */
  select(index) {
    this.selected = index;
    this.#plot.stale = true;
  }

  /**
   * Publishes a change to the selected key.
   * @param {(track: Track, index: number) => void} change
   */
  changeSelected(change) {
    const index = this.selected;
    if (index !== undefined) this.#changeKey(index, `Change key ${index}`, change);
  }

  removeSelected() {
    const index = this.selected;
    if (index === undefined) return;
    this.select(undefined);
    this.#changeKey(index, `Delete key ${index}`, (track) => track.keys.splice(index, 1));
  }

  /**
   * Adds a key on the curves, and moves the nearest of them to the pointer.
   * @param {Pointer} pointer
   * @param {Set<number>} hidden The series that are not shown.
   */
  add({ x, y }, hidden) {
    const { time, value: scale, signal } = this.#plot;
    const { api, name } = this.#context;
    const timeMs = time.tidy(time.at(x));
    this.#turns.take(async () => {
      const edit = this.#context.edit(name);
      const query = { target: { name }, at: [timeMs], wrap: 'CLAMP', all_columns: true };
      const [result] = (await api.call('Sample', { queries: [query] }, signal)).results;
      if (result.problem) throw new Error(result.problem.message);
      /** @type {{value: number[], velocity: number[]}} */
      const { value, velocity } = result.samples;
      const gaps = value.map((at, i) => (hidden.has(i) ? Infinity : Math.abs(scale.pixel(at) - y)));
      const gap = Math.min(...gaps);
      const moved = withValue(trackOf(edit), value, gaps.indexOf(gap), scale.tidy(scale.at(y)));
      const slope = velocity.map((perSecond) => perSecond / 1000);
      this.selected = insertKey(trackOf(edit), timeMs, gap > ON_CURVE_PX ? moved : value, slope);
      return this.#publish(edit, `Add key ${this.selected}`);
    });
  }

  /**
   * Begins to drag the key or the handle that `target` is, if it is one.
   * @param {Element} target
   * @param {Pointer} start
   * @returns {import('./plot.js').Drag | undefined}
   */
  grab(target, start) {
    const data = /** @type {SVGElement} */ (target).dataset;
    const index = Number(data.key ?? data.handle);
    const key = this.track.keys[index];
    if (!key) return undefined;
    this.select(index);
    const { time, value } = this.#plot;
    const series = Number(data.series);
    const side = /** @type {import('./keys.js').Side | undefined} */ (data.side);
    const handle = side && handleOf(this.track, index, side, series);
    const origin = handle ?? { timeMs: key.time_ms, value: key.value[series] };
    const grip = { x: time.pixel(origin.timeMs) - start.x, y: value.pixel(origin.value) - start.y };
    const note = side ? `Move a handle of key ${index}` : `Move key ${index}`;
    const before = JSON.stringify(key);
    /** @type {number[] | undefined} The key's, when the edit began. */
    let values;
    let place = origin;
    const seen = this.#seen();
    const begin = () => {
      const ready = this.#turns.waiting === 0 && this.#turns.refusals === seen.refusals;
      return ready && this.selected === index ? this.#context.edit(this.#context.name) : undefined;
    };
    let edit = begin();

    /** @param {Track} track */
    const apply = (track) => {
      if (side) return moveHandle(track, index, side, series, place);
      values ??= track.keys[index].value;
      track.keys[index].value = withValue(track, values, series, place.value);
      return setTime(track, index, place.timeMs);
    };
    const cancel = () => {
      edit?.cancel();
      if (edit) this.#show(undefined);
    };
    return {
      cancel,
      move: ({ x, y, shift }) => {
        const [across, up] = [Math.abs(x - start.x), Math.abs(y - start.y)];
        const keepsTime = across < 1 || (shift && across < up);
        const keepsValue = up < 1 || (shift && across >= up);
        place = {
          timeMs: keepsTime ? origin.timeMs : time.tidy(time.at(x + grip.x)),
          value: keepsValue ? origin.value : value.tidy(value.at(y + grip.y)),
        };
        edit ??= begin();
        if (!edit) return;
        apply(trackOf(edit));
        this.#show(trackOf(edit));
        edit.stream(note);
      },
      drop: () => {
        const made = edit;
        if (!made) this.#changeKey(index, note, apply, seen);
        else if (JSON.stringify(trackOf(made).keys[index]) === before) cancel();
        else this.#turns.take(() => this.#publish(made, note));
      },
    };
  }

  /** What a gesture that begins now relies on. */
  #seen() {
    return { keyCount: this.track.keys.length, refusals: this.#turns.refusals };
  }

  /**
   * @param {number} index
   * @param {string} note
   * @param {(track: Track, index: number) => void} change
   */
  #changeKey(index, note, change, { keyCount, refusals } = this.#seen()) {
    this.#turns.take(async () => {
      const edit = this.#context.edit(this.#context.name);
      const track = trackOf(edit);
      if (track.keys.length !== keyCount) throw new Error('The keys changed meanwhile. Try again.');
      const before = JSON.stringify(track.keys[index]);
      change(track, index);
      const same = track.keys.length === keyCount && JSON.stringify(track.keys[index]) === before;
      return same || this.#publish(edit, note);
    }, refusals);
  }

  /**
   * @param {Edit} edit
   * @param {string} note
   */
  async #publish(edit, note) {
    const track = trackOf(edit);
    // A track with no keys cannot be drawn, and the server says why it is refused.
    if (track.keys.length > 0) {
      track.markers = markersWithinKeys(track);
      this.#show(track);
    }
    return edit.publish(note);
  }

  /** @param {Track | undefined} track */
  #show(track) {
    this.draft = track && { ...track, markers: markersWithinKeys(track) };
    if (track) this.#keyCount = track.keys.length;
    this.refresh();
  }
}
