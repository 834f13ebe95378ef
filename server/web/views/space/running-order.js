// Who leads, among the movers that share the view's path or go round the same circuit.

import { leaderOf, waitsToPlay } from '../../assets.js';
import { button, html, patchChildren, set } from '../../dom.js';
import { brief } from '../../numbers.js';
import { linkTo } from '../../selection.js';
import { leafOf } from './contents.js';
import { Curve, bake } from './curve.js';
import { PacedWork } from './paced-work.js';
import { courseOf, isInline, pathOf } from './paths.js';

/** @typedef {import('../../messages.js').Asset} Asset */
/** @typedef {import('./mover-poses.js').Pose} Pose */
/** @typedef {{asset: Asset, path: Asset}} Runner */

const MOST_ROWS = 20;
const PERIOD_MS = 250;
// Nearer than this share of what they have travelled, two are level.
const LEVEL = 1e-7;

export class RunningOrder {
  element = html('ol', { class: 'running-order', 'aria-label': 'Running order', hidden: true });
  button = button({ hidden: true, 'aria-pressed': 'true' }, 'Order', () => {
    this.#wanted = !this.#wanted;
    set(this.button, { 'aria-pressed': String(this.#wanted) });
    this.element.hidden = !this.#wanted;
  });
  #wanted = true;
  /** @type {Runner[]} */
  #runners = [];
  /** @type {Asset | undefined} The circuit, if the runners take different ways round it. */
  #course;
  #current = '';
  /** @type {Map<string, Pose>} */
  #poses = new Map();
  #ranked = { poses: '', atMs: -Infinity };
  /** @type {WeakMap<Asset, {length: number, closed: boolean, start: number}>} For each path. */
  #sizes = new WeakMap();
  /** @type {WeakMap<Asset, number>} For each mover, the time at which its first pass ends. */
  #endsMs = new WeakMap();
  #context;
  #work;

  /** @param {import('../view.js').ViewContext} context */
  constructor(context) {
    this.#context = context;
    this.#work = new PacedWork(() => this.#rank(), context.report);
  }

  /** @param {import('./contents.js').Contents} contents */
  refresh({ rig, course, head, subject, movers }) {
    const { catalog } = this.#context;
    // A train runs as one.
    this.#runners = movers.flatMap((asset) => {
      const own = pathOf(catalog, asset);
      const runs = !rig && !asset.mover?.follows && !waitsToPlay(catalog, asset);
      return runs && own && courseOf(catalog, own) === course ? [{ asset, path: own }] : [];
    });
    this.#course = new Set(this.#runners.map((each) => each.path)).size > 1 ? course : undefined;
    this.#current = (subject ? leaderOf(catalog, subject) : head)?.name ?? '';
    this.#ranked.poses = '';
    this.button.hidden = this.#runners.length < 2;
    this.element.hidden = this.button.hidden || !this.#wanted;
  }

  /** @param {Map<string, Pose>} poses */
  frame(poses) {
    if (this.element.hidden) return;
    this.#poses = poses;
    if (performance.now() - this.#ranked.atMs >= PERIOD_MS) {
      const now = this.#runners.map(({ asset }) => poses.get(asset.name)?.travelled).join();
      if (now !== this.#ranked.poses) this.#work.ask();
      this.#ranked = { poses: now, atMs: performance.now() };
    }
    this.#work.frame();
  }

  /**
   * @param {Asset} path
   * @param {Asset} course
   */
  async #sizeOf(path, course) {
    const known = this.#sizes.get(path);
    if (known) return known;
    const { api } = this.#context;
    const { target, closed } = new Curve(path, { inline: isInline(path) });
    const { length } = await api.call('Measure', { target });
    const [{ positions }] = await bake(api, [{ target, count: 1 }]);
    // Just behind the line, as on a grid, counts as less than 0.
    const { samples } = await api.call('Nearest', {
      target: { name: course.name }, points: positions[0], around: [0], reach: Number.MAX_VALUE,
    });
    const size = { length, closed, start: samples.travelled[0] };
    this.#sizes.set(path, size);
    return size;
  }

  /**
   * How far round the circuit each has come. Its own `travelled` says only which lap that is in.
   * @param {(Runner & {pose: Pose})[]} runners
   * @param {Asset} course
   * @returns {Promise<number[]>}
   */
  async #roundCourse(runners, course) {
    const lap = (await this.#sizeOf(course, course)).length;
    const around = [];
    for (const { path, pose } of runners) {
      const { length, closed, start } = await this.#sizeOf(path, course);
      // Without this, what a pit lane adds to a closed route would build up to a lap.
      const scale = closed ? (Math.max(Math.round(length / lap), 1) * lap) / length : 1;
      around.push(start + scale * pose.travelled[0]);
    }
    const points = runners.flatMap(({ pose }) => pose.value);
    const request = { target: { name: course.name }, points, around, reach: lap / 4 };
    return (await this.#context.api.call('Nearest', request)).samples.travelled;
  }

  /** @param {Runner[]} runners */
  async #measureEnds(runners) {
    const fresh = runners.map(({ asset }) => asset).filter((asset) => !this.#endsMs.has(asset));
    if (fresh.length === 0) return;
    const jobs = fresh.map(({ name }) => ({ target: { name }, count: 2, columns: ['TIME_MS'] }));
    for (const { job, samples } of await this.#context.api.collect('Bake', { jobs })) {
      this.#endsMs.set(fresh[job], samples.time_ms.at(-1));
    }
  }

  async #rank() {
    const course = this.#course;
    const runners = this.#runners.flatMap((runner) => {
      const pose = this.#poses.get(runner.asset.name);
      return pose ? [{ ...runner, pose }] : [];
    });
    if (runners.length === 0) return;
    await this.#measureEnds(runners);
    const travelled = course
      ? await this.#roundCourse(runners, course)
      : runners.map(({ pose }) => pose.travelled[0]);
    const most = Math.max(...travelled);
    const step = LEVEL * Math.abs(most) || 1e-300;
    // Of those that are level, as at the finish, the one that finishes first leads.
    const rows = runners
      .map(({ asset }, i) => {
        const behind = step * Math.round((most - travelled[i]) / step);
        return { name: asset.name, behind, endMs: this.#endsMs.get(asset) ?? 0 };
      })
      .sort((a, b) => a.behind - b.behind || a.endMs - b.endMs);
    const items = rows.slice(0, MOST_ROWS).map(({ name, behind }, i) => html('li', {},
      html('span', {}, String(i + 1)),
      html('a', { href: linkTo(name), 'aria-current': name === this.#current && 'true' },
        leafOf(name)),
      html('span', {}, i === 0 ? 'leads' : behind ? `−${brief(behind, 3)}` : 'level')));
    patchChildren(this.element, items);
  }
}
