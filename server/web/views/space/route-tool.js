// Makes a route: the shortest way between two places that are clicked.

import { svg } from '../../dom.js';
import { folderOf, referenceTo } from '../../edits/references.js';
import { curveNear, pointNear } from './snapping.js';

/** @import {Leg} from '../../messages.js' */
/** @import {Aim} from './snapping.js' */
/** @import {Tool, ToolContext} from './tools.js' */

/** @implements {Tool} */
export class RouteTool {
  /** @type {Aim | undefined} */
  #start;
  #given;

  /** @param {ToolContext} given */
  constructor(given) {
    this.#given = given;
  }

  get hint() {
    return `Click the place on a spline where the route ${this.#start ? 'ends' : 'begins'}`;
  }

  /** @type {Tool['press']} */
  press(pixel) {
    const { viewport, context } = this.#given;
    return {
      move: (_, step) => viewport.pan(step),
      end: (_, click) => click && this.#click(pixel).catch(context.refuse),
    };
  }

  /** Takes back the start. */
  remove() {
    this.#start = undefined;
    this.#given.changed();
  }

  draw() {
    if (!this.#start) return [];
    const [cx, cy] = this.#given.viewport.project(this.#start.position);
    return [svg('circle', { class: 'sketch-point', cx, cy, r: 6 })];
  }

  /** @param {number[]} pixel */
  async #click(pixel) {
    const { viewport, context, changed, create } = this.#given;
    const curves = this.#given.curves().filter(({ path }) => path.spline);
    const point = pointNear(viewport, pixel,
      curves.map(({ name, placed }) => ({ name, spline: placed })));
    const aim = point?.host ? point : curveNear(viewport, pixel, curves);
    const from = this.#start;
    if (!aim) return;
    this.#start ??= aim;
    changed();
    if (!from) return;

    const [start, end] = await Promise.all([from, aim].map((each) => this.#placeOf(each)));
    let prefix = folderOf(context.name);
    while (![start, end].every(({ spline }) => spline.startsWith(prefix))) {
      prefix = folderOf(prefix.slice(0, -1));
    }
    const { route } = await context.api.call('FindRoute', { prefix, start, end });
    const legs = route.legs.map((/** @type {Leg} */ leg) =>
      ({ ...leg, spline: referenceTo(context.name, leg.spline) }));
    create('route', { route: { ...route, legs } });
  }

  /** @param {Aim} aim One that has a host. */
  async #placeOf({ position, host }) {
    const spline = host?.name ?? '';
    if (host?.point !== undefined) return { spline, point: host.point };
    const { samples } = await this.#given.context.api.call('Nearest',
      { target: { name: spline }, points: position });
    return { spline, distance: samples.distance[0] };
  }
}
