// Turns gestures on a spline into revisions, one gesture after another.

import { Turns } from '../turns.js';
import { authored, placeJunctions, tieText } from './junctions.js';
import { pointPlaces } from './point-places.js';
import { PROFILES, extended, moved, removed, split } from './reshape.js';
import { gap, plus } from './vectors.js';

/** @typedef {import('../../messages.js').Spline} Spline */
/** @typedef {import('../view.js').Edit} Edit */
/** @typedef {import('./reshape.js').Grip} Grip */

// A double-click this near to a point is not a wish for another.
const CROWDED_PX = 4;

export class Editor {
  /** @type {Spline | undefined} What to show in place of the catalog's, until that has it. */
  draft;
  /** @type {Grip | undefined} */
  selected;
  /** @type {import('../../messages.js').Asset | undefined} */
  #path;
  #pointCount = 0;
  #turns;
  #context;
  #lens;
  #changed;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {import('./lens.js').Lens} lens
   * @param {() => void} changed Called when `draft` or `selected` has.
   */
  constructor(context, lens, changed) {
    this.#context = context;
    this.#lens = lens;
    this.#changed = changed;
    this.#turns = new Turns(context.refuse, () => this.#show(undefined));
  }

  /**
   * Drops the selection if points have come or gone, since its index may then mean another point.
   * @param {import('../../messages.js').Asset | undefined} path The spline in the catalog.
   */
  refresh(path) {
    const count = (this.draft ?? path?.spline)?.points.length ?? 0;
    if (count !== this.#pointCount || path?.name !== this.#path?.name) this.selected = undefined;
    this.#path = path;
    this.#pointCount = count;
  }

  /** @param {Grip | undefined} grip */
  select(grip) {
    this.selected = grip;
    this.#changed();
  }

  /**
   * @param {string} name
   * @param {Grip} grip
   * @returns {import('./gestures.js').Drag}
   */
  drag(name, grip) {
    this.select(grip);
    const pointCount = this.#pointCount;
    let pixels = [0, 0];
    let show = () => {};
    /** @type {(keep: boolean) => void} */
    let end = () => {};
    const ended = new Promise((resolve) => (end = resolve));
    this.#inTurn(name, async (edit, spline) => {
      if (spline.points.length !== pointCount) return;
      const tie = !grip.tangent && spline.points[grip.index].on;
      if (tie) {
        if (!(await ended) || Math.hypot(...pixels) === 0) return;
        throw new Error(`Point ${grip.index} is a junction on ${tieText(name, tie)}, and moves ` +
          'only with that place.');
      }
      const note = `Move ${grip.tangent ? 'the tangent of ' : ''}point ${grip.index}`;
      show = () => {
        const offset = this.#lens.shifted([0, 0, 0], pixels);
        this.#show(moved(spline, grip, (v, times) => this.#tidy(plus(v, offset, times), v)));
        edit.spec.spline = this.draft && authored(this.draft);
        edit.stream(note);
      };
      if (Math.hypot(...pixels) > 0) show();
      const keep = await ended;
      if (keep && Math.hypot(...pixels) > 0) return edit.publish(note);
      return edit.cancel().then(() => undefined);
    });
    return {
      move: (total) => {
        pixels = total;
        show();
      },
      end,
    };
  }

  /**
   * Adds a point at the nearest place, or at `position` if that lies beyond an open end.
   * @param {string} name
   * @param {number[]} position
   */
  add(name, position) {
    this.#inTurn(name, async (edit, spline) => {
      const request = { target: { name }, points: position, all_columns: true };
      const { samples } = await this.#context.api.call('Nearest', request);
      const channels = Object.fromEntries(samples.channels.map(
        (/** @type {{name: string, values: number[]}} */ each) => [each.name, each.values[0]]));
      const place = { u: samples.u[0], value: samples.value, tangent: samples.tangent, channels };
      for (const field of PROFILES) Object.assign(place, { [field]: samples[field][0] });
      const apart = (/** @type {number[]} */ other) =>
        gap(other, place.value) * this.#lens.scale > CROWDED_PX;

      let reshaped;
      if (spline.kind === 'BEZIER' || Math.abs(place.u - Math.round(place.u)) > 1e-9) {
        reshaped = split(spline, place);
      } else if (apart(position)) {
        const { segment_count } = await this.#context.api.call('Measure', { target: { name } });
        const joint = Math.round(place.u);
        if (spline.closed || (joint > 0 && joint < segment_count)) {
          // The nearest place is a joint, which has its point. The next segment gets the new one.
          reshaped = split(spline, { ...place, ...(await this.#placeAt(name, joint + 0.5)) });
        } else {
          reshaped = extended(spline, joint === 0, this.#tidy(position, place.value));
        }
      }
      return reshaped && this.#renumber(edit, spline, reshaped, `Add point ${reshaped.added}`);
    });
  }

  /** @param {string} name */
  removeSelected(name) {
    this.#inTurn(name, async (edit, spline) => {
      const index = this.selected?.index;
      if (index === undefined || !spline.points[index]) return;
      return this.#renumber(edit, spline, removed(spline, index), `Delete point ${index}`);
    });
  }

  /**
   * @param {string} name
   * @param {number} u
   */
  async #placeAt(name, u) {
    const query = { target: { name }, axis: 'U', at: [u], columns: ['VALUE', 'U', 'TANGENT'] };
    const { results } = await this.#context.api.call('Sample', { queries: [query] });
    const { samples, problem } = results[0];
    if (problem) throw new Error(problem.message);
    return { u: samples.u[0], value: samples.value, tangent: samples.tangent };
  }

  /**
   * Publishes new points, with the markers and the places in other assets that name them by index.
   * @param {Edit} edit
   * @param {Spline} spline
   * @param {import('./reshape.js').Reshaped} reshaped
   * @param {string} note
   */
  async #renumber(edit, spline, { points, renumber, added }, note) {
    const { api, catalog } = this.#context;
    const { name } = edit.spec;
    const alongside = [];
    for (const { spec } of catalog.all()) {
      if (pointPlaces(spec, name).every(({ point }) => renumber(point) === point)) continue;
      const other = this.#context.edit(spec.name);
      for (const { point, what, move } of pointPlaces(other.spec, name)) {
        const index = renumber(point);
        if (index === undefined) {
          throw new Error(`${spec.name} ${what} at point ${point}. Change that first.`);
        }
        move(index);
      }
      alongside.push(other);
    }

    const bare = { ...spline, points, markers: [] };
    const markers = [];
    for (const marker of spline.markers) {
      const point = marker.point === undefined ? undefined : renumber(marker.point);
      if (marker.point === undefined || point !== undefined) {
        markers.push({ ...marker, point });
        continue;
      }
      // A marker outlives its point, at the nearest place that is left.
      const target = { asset: { name, spline: authored(bare) } };
      const nearest = await api.call('Nearest', {
        target,
        points: spline.points[marker.point].position,
      });
      markers.push({ name: marker.name, distance: nearest.samples.distance[0] });
    }

    edit.spec.spline = authored({ ...bare, markers });
    this.selected = added === undefined ? undefined : { index: added };
    this.#show({ ...bare, markers });
    return edit.publish(note, alongside);
  }

  /**
   * Rounds what has changed to a tenth of a pixel or finer, so that files stay readable.
   * @param {number[]} vector
   * @param {number[]} old
   */
  #tidy(vector, old) {
    const digits = Math.min(Math.max(Math.ceil(Math.log10(this.#lens.scale)) + 1, 0), 100);
    return vector.map((value, i) => (value === old[i] ? value : Number(value.toFixed(digits))));
  }

  /** @param {Spline | undefined} draft */
  #show(draft) {
    this.draft = draft;
    if (draft) this.#pointCount = draft.points.length;
    this.refresh(this.#path);
    this.#changed();
  }

  /**
   * @param {string} name
   * @param {(edit: Edit, spline: Spline) => Promise<boolean | undefined>} work Is given the spline
   *   with a position for each junction.
   */
  #inTurn(name, work) {
    this.#turns.take(async () => {
      const edit = this.#context.edit(name);
      const stored = { target: { name }, spline: edit.spec.spline };
      const [spline] = await placeJunctions(this.#context.api, [stored]);
      return spline && work(edit, spline);
    });
  }
}
