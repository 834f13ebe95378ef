// Draws a new spline: a point for each click, or a sketch that is simplified.

import { svg } from '../../dom.js';
import { snaps } from '../snap-button.js';
import { pathData } from './polyline.js';
import { onGrid, pointNear, tidy } from './snapping.js';
import { cross, gap, plus, unpack } from './vectors.js';

/** @import {Keys} from './gestures.js' */
/** @import {Tool, ToolContext} from './tools.js' */

// A click this near to the first point closes the path, and one on the last point ends it.
const END_PX = 8;
const SKETCH_TOLERANCE_PX = 3;
const SKETCH_STEP_PX = 2;
const SAMPLES_PER_POINT = 16;
// Seen more nearly from the side than this, the floor is too thin to draw on.
const LEAST_FLOOR_SINE = 0.15;

/** @implements {Tool} */
export class PathTool {
  hint = 'Click to place points, or drag to sketch · Enter ends · the first point closes';
  /** @type {number[][]} */
  #points = [];
  /** @type {number[][]} The curve through them, or the sketch. */
  #line = [];
  #given;

  /** @param {ToolContext} given */
  constructor(given) {
    this.#given = given;
  }

  /** @type {Tool['press']} */
  press(pixel, keys) {
    // Once there are points, a drag pans, to reach further.
    if (this.#points.length > 0) {
      return {
        move: (_, step) => this.#given.viewport.pan(step),
        end: (_, click) => click && this.#click(pixel, keys),
      };
    }
    const stroke = [pixel];
    return {
      move: (total) => {
        const at = plus(pixel, total);
        if (gap(at, stroke[stroke.length - 1]) < SKETCH_STEP_PX) return;
        stroke.push(at);
        this.#line = stroke.map((each) => this.#lift(each));
        this.#given.changed();
      },
      end: (keep, click) => {
        if (click) this.#click(pixel, keys);
        else if (keep && stroke.length > 1) this.#sketch(stroke).catch(this.#given.context.refuse);
        else this.#setPoints([]);
      },
    };
  }

  /** Takes back the last point. */
  remove() {
    this.#setPoints(this.#points.slice(0, -1));
  }

  finish(closed = false) {
    if (this.#points.length < 2) return;
    const points = this.#points.map((position) => ({ position }));
    this.#given.create('path', { spline: { closed, points } });
  }

  draw() {
    const { viewport } = this.#given;
    return [svg('path', { class: 'sketch', d: pathData(this.#line, viewport) }),
      ...this.#points.map((position) => viewport.project(position))
        .map(([cx, cy]) => svg('circle', { class: 'sketch-point', cx, cy, r: 4.5 }))];
  }

  /**
   * @param {number[]} pixel
   * @param {Keys} keys
   */
  #click(pixel, keys) {
    const { viewport, curves } = this.#given;
    const isOn = (/** @type {number} */ i) =>
      gap(viewport.project(this.#points.at(i) ?? [NaN]), pixel) < END_PX;
    if (isOn(-1)) return this.finish();
    if (isOn(0) && this.#points.length > 2) return this.finish(true);
    const free = this.#lift(pixel);
    const splines = curves().map(({ placed }) => ({ spline: placed }));
    const position = snaps(keys)
      ? (pointNear(viewport, pixel, splines)?.position ?? onGrid(viewport, free))
      : tidy(viewport, free);
    return this.#setPoints([...this.#points, position]);
  }

  /**
   * The place under a pixel. In 3D that is on the floor, at a height of 0, or else at a depth of 0.
   * @param {number[]} pixel
   */
  #lift(pixel) {
    const { viewport, dimensions } = this.#given;
    const place = viewport.lift(pixel, Array(dimensions).fill(0));
    if (dimensions < 3 || Math.abs(Math.sin(viewport.pitch)) < LEAST_FLOOR_SINE) return place;
    const ray = cross(viewport.right, viewport.up);
    return plus(place, ray, -place[1] / ray[1]).with(1, 0);
  }

  /** @param {number[][]} points */
  async #setPoints(points) {
    const { context, dimensions, changed } = this.#given;
    this.#points = points;
    if (points.length < 2) this.#line = [];
    changed();
    if (points.length < 2) return;
    const asset = { spline: { points: points.map((position) => ({ position })) } };
    const count = SAMPLES_PER_POINT * (points.length - 1) + 1;
    const jobs = [{ target: { asset }, axis: 'U', count }];
    const replies = await context.api.collect('Bake', { jobs }).catch(context.report);
    if (points !== this.#points || !replies) return;
    this.#line = unpack(replies.flatMap(({ samples }) => samples.value), dimensions);
    changed();
  }

  /** @param {number[][]} stroke Pixels. */
  async #sketch(stroke) {
    const { context, viewport, create } = this.#given;
    const awayPx = Math.max(...stroke.map((pixel) => gap(pixel, stroke[0])));
    const closed = awayPx > 4 * END_PX && gap(stroke[0], stroke[stroke.length - 1]) < 2 * END_PX;
    // The tail of a loop would overlap its start.
    const end = stroke.findLastIndex((pixel) => !closed || gap(pixel, stroke[0]) >= 2 * END_PX) + 1;
    const points = stroke.slice(0, end).map((pixel) => ({ position: this.#lift(pixel) }));
    const { asset } = await context.api.call('Simplify', {
      target: { asset: { spline: { kind: 'LINEAR', closed, points } } },
      tolerance: SKETCH_TOLERANCE_PX / viewport.scale,
    });
    for (const point of asset.spline.points) point.position = tidy(viewport, point.position);
    create('path', { spline: asset.spline });
  }
}
