// What a dolly's camera sees: the splines, roads and movers of the view, in perspective.

import { button, set, svg } from '../../dom.js';
import { multiples, roundStep } from '../../numbers.js';
import { PacedWork } from './paced-work.js';
import { Perspective, axesOf } from './perspective.js';
import { bakeRibbon, hasWidths } from './path-details.js';
import { boxAround, gap, plus } from './vectors.js';

/** @typedef {import('./curve.js').Curve} Curve */
/** @typedef {import('./mover-poses.js').Pose} Pose */

// Assets give movers no size, so each is drawn at this share of the scene's.
const BODY_SHARE = 1 / 160;
const FLOOR_LINES = 20;
// The length in pixels that roads are baked for, which makes 512 cross-sections.
const ROAD_PX = 2500;
const MOST_ROADS = 12;

/**
 * The lines of a level grid under a box.
 * @param {{min: number[], max: number[]}} box
 */
export function floorUnder({ min, max }) {
  const step = roundStep((gap(min, max) || 1) / FLOOR_LINES);
  const [xs, zs] = [0, 2]
    .map((axis) => multiples(min[axis] - 2 * step, max[axis] + 2 * step, step));
  const ends = (/** @type {number[]} */ list) => [list[0], list[list.length - 1]];
  return [
    ...xs.map((x) => ends(zs).map((z) => [x, min[1], z])),
    ...zs.map((z) => ends(xs).map((x) => [x, min[1], z])),
  ];
}

/**
 * The faces of a wedge that points the way a mover faces.
 * @param {Pose} pose
 * @param {number} length
 */
function wedgeOf({ value, direction }, length) {
  const upright = Math.hypot(direction[0], direction[2]) > 1e-6 ? [0, 1, 0] : [1, 0, 0];
  const { forward, right, up } = axesOf({ direction, up: upright });
  const [nose, tail] = [0.5, -0.5].map((share) => plus(value, forward, share * length));
  const [port, starboard] = [-0.22, 0.22].map((share) => plus(tail, right, share * length));
  const top = plus(tail, up, 0.3 * length);
  return [[nose, port, top], [nose, top, starboard], [port, starboard, top]];
}

export class DollyView {
  shown = false;
  element = svg('svg', { class: 'through', hidden: true, 'aria-label': 'What the dolly sees' });
  button = button({ hidden: true, 'aria-pressed': 'false' }, 'Look through', () => {
    this.shown = !this.shown;
    set(this.element, { hidden: !this.shown });
    set(this.button, { 'aria-pressed': String(this.shown) });
  });
  /** @type {import('./contents.js').Contents | undefined} */
  #contents;
  /** @type {Curve[]} */
  #curves = [];
  /** @type {WeakMap<Curve, import('./path-details.js').PathDetails['ribbon']>} */
  #roads = new WeakMap();
  #box = { min: [0, 0, 0], max: [0, 0, 0] };
  #work;

  /** @param {import('../view.js').ViewContext} context */
  constructor({ api, report }) {
    this.#work = new PacedWork(async () => {
      const { under = [], path } = this.#contents ?? {};
      const wide = this.#curves.filter((curve) =>
        (curve.path === path ? under : [curve.path]).some(hasWidths));
      for (const curve of wide.slice(0, MOST_ROADS)) {
        this.#roads.set(curve, await bakeRibbon(api, curve, ROAD_PX, this.#roads.get(curve)));
      }
    }, report);
  }

  /** @param {import('./contents.js').Contents} contents */
  refresh(contents) {
    this.#contents = contents;
    this.button.hidden = !contents.dolly;
  }

  /**
   * @param {import('./baked-curves.js').BakedCurves} baked
   * @param {Map<string, Pose>} poses
   */
  frame({ path, others }, poses) {
    const pose = this.shown && poses.get(this.#contents?.dolly?.name ?? '');
    if (!pose || !path) return;
    const curves = [path.curve, ...others];
    if (curves.length !== this.#curves.length || curves.some((c, i) => c !== this.#curves[i])) {
      this.#curves = curves;
      this.#box = boxAround(curves.flatMap((curve) => curve.whole?.positions ?? []));
      this.#work.ask();
    }
    this.#work.frame();

    const camera = new Perspective(pose, this.element.clientWidth, this.element.clientHeight);
    /** @type {(kind: string, list: number[][][]) => SVGElement} */
    const lines = (kind, list) =>
      svg('path', { class: kind, d: list.map((line) => camera.line(line)).join('') });
    const roads = curves.flatMap((curve) => this.#roads.get(curve) ?? []);
    const surface = roads.flatMap(({ left, right }) =>
      left.slice(1).map((edge, i) => camera.polygon([left[i], edge, right[i + 1], right[i]])));
    // Seen from on it, a rail is only a line across the picture, unless the dolly looks along it.
    const aims = this.#contents?.subject ?? this.#contents?.dolly?.dolly?.look_at_point.length;
    this.element.replaceChildren(
      lines('floor', floorUnder(this.#box)),
      svg('path', { class: 'surface', d: surface.join('') }),
      lines('kerb', roads.flatMap(({ left, right }) => [left, right])),
      lines('centre', (aims ? others : curves).map((curve) => curve.whole?.positions ?? [])),
      ...this.#bodies(camera, poses));
  }

  /**
   * The movers, the farthest first. The one that carries the camera would be in its way.
   * @param {Perspective} camera
   * @param {Map<string, Pose>} poses
   */
  #bodies(camera, poses) {
    const { movers = [], lead, subject } = this.#contents ?? {};
    const length = BODY_SHARE * gap(this.#box.min, this.#box.max);
    return movers
      .flatMap((asset) => {
        const pose = asset === lead ? undefined : poses.get(asset.name);
        return pose ? [{ asset, pose, depth: camera.seen(pose.value)[2] }] : [];
      })
      .sort((a, b) => b.depth - a.depth)
      .map(({ asset, pose }) => svg('path', {
        class: asset === subject ? 'body subject' : 'body',
        'data-mover': asset.name,
        d: wedgeOf(pose, length).map((face) => camera.polygon(face)).join(''),
      }));
  }
}
