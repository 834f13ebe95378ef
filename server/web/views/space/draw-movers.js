// Movers as darts, and carriages as boxes. Their elements last from frame to frame, so that they
// can be clicked. Past the first hundred they are a few shapes, which are quicker to draw.

import { waitsToPlay } from '../../assets.js';
import { set, svg } from '../../dom.js';
import { leafOf } from './contents.js';
import { placed } from './draw-curves.js';
import { gap } from './vectors.js';

export const DART = 'M13 0L-8 8L-4 0L-8 -8Z';
const CARRIAGE = 'M8 -4.5H-8V4.5H8Z';
const MOST_ELEMENTS = 100;
// A browser paints in tiles, and goes through all of a shape for each tile that it touches.
const PATCH_PX = 128;

/**
 * The outline of a small dart, in tenths of a pixel. Whole numbers are much quicker to print.
 * @param {number[]} pixel
 * @param {number} angle
 */
function smallDart(pixel, angle) {
  const cos = Math.round(40 * Math.cos(angle));
  const sin = Math.round(40 * Math.sin(angle));
  const nose = `${Math.round(10 * pixel[0]) + 2 * cos} ${Math.round(10 * pixel[1]) + 2 * sin}`;
  return `M${nose}l${-3 * cos - sin} ${cos - 3 * sin} ${2 * sin} ${-2 * cos}Z`;
}

export class MoverLayer {
  element = svg('g');
  /** @type {Map<string, SVGElement>} */
  #darts = new Map();
  /** @type {Map<string, SVGElement>} The labels of those that wait to be played. */
  #notes = new Map();
  #crowd = svg('g', { class: 'crowd', transform: 'scale(0.1)' });
  /** @type {{name: string, pixel: number[]}[]} Those of the crowd that are in view. */
  #crowded = [];
  /** @type {string[]} */
  #crowdNames = [];
  #catalog;

  /** @param {import('../view.js').Catalog} catalog */
  constructor(catalog) {
    this.#catalog = catalog;
    // The view then finds the name on the target of the press, as for any other mover.
    this.#crowd.addEventListener('pointerdown', ({ clientX, clientY, target }) => {
      const { left = 0, top = 0 } = this.#crowd.ownerSVGElement?.getBoundingClientRect() ?? {};
      const away = (/** @type {{pixel: number[]}} */ { pixel }) =>
        gap(pixel, [clientX - left, clientY - top]);
      const [nearest] = this.#crowded.toSorted((a, b) => away(a) - away(b));
      set(/** @type {Element} */ (target), { 'data-name': nearest?.name });
    });
  }

  /** @param {import('./contents.js').Contents} contents */
  refresh({ movers, lead, subject, followed, riders }) {
    // A new dart is hidden until it is drawn, so replacing one would make it flicker.
    const [darts, notes] = [this.#darts, this.#notes];
    [this.#darts, this.#notes] = [new Map(), new Map()];
    this.#crowdNames = movers.slice(MOST_ELEMENTS).map(({ name }) => name);
    for (const asset of movers.slice(0, MOST_ELEMENTS)) {
      const { name, mover } = asset;
      const leads = asset === lead || asset === subject || followed.includes(asset);
      const role = leads ? 'lead' : riders.has(asset) ? 'rider' : 'stranger';
      const waits = waitsToPlay(this.#catalog, asset);
      const dart = darts.get(name) ??
        svg('path', { 'data-name': name, visibility: 'hidden' }, svg('title', {}, leafOf(name)));
      const d = mover?.follows ? CARRIAGE : DART;
      this.#darts.set(name, set(dart, { d, class: `mover ${role}${waits ? ' waiting' : ''}` }));
      if (!waits || mover?.follows) continue;
      const attributes = { class: 'mover-note centred', visibility: 'hidden' };
      this.#notes.set(name, notes.get(name) ?? svg('text', attributes, 'waits to be played'));
    }
    this.element.replaceChildren(
      this.#crowd, ...this.#notes.values(), ...[...this.#darts.values()].reverse());
  }

  /**
   * @param {import('./viewport.js').Viewport} viewport
   * @param {Map<string, import('./mover-poses.js').Pose>} poses
   */
  draw(viewport, poses) {
    this.#drawCrowd(viewport, poses);
    for (const [name, dart] of this.#darts) {
      const pose = poses.get(name);
      if (!pose) continue;
      const transform = placed(viewport, pose.value, pose.direction);
      if (dart.getAttribute('transform') !== transform) {
        set(dart, { transform, visibility: undefined });
      }
      const note = this.#notes.get(name);
      if (!note) continue;
      const [x, y] = viewport.project(pose.value);
      set(note, { x, y: y - 16, visibility: undefined });
    }
  }

  /**
   * @param {import('./viewport.js').Viewport} viewport
   * @param {Map<string, import('./mover-poses.js').Pose>} poses
   */
  #drawCrowd(viewport, poses) {
    /** @type {Map<number, string>} */
    const patches = new Map();
    this.#crowded = [];
    for (const name of this.#crowdNames) {
      const pose = poses.get(name);
      const pixel = pose && viewport.project(pose.value);
      if (!pixel || !viewport.shows(pixel, 10)) continue;
      this.#crowded.push({ name, pixel });
      const patch = Math.floor(pixel[0] / PATCH_PX) * 1024 + Math.floor(pixel[1] / PATCH_PX);
      const dart = smallDart(pixel, viewport.angle(pose.direction));
      patches.set(patch, (patches.get(patch) ?? '') + dart);
    }
    const shapes = this.#crowd.children;
    while (shapes.length < patches.size) this.#crowd.append(svg('path'));
    const outlines = [...patches.values()];
    [...shapes].forEach((shape, i) => {
      const d = outlines[i] ?? '';
      if (shape.getAttribute('d') !== d) set(shape, { d });
    });
  }
}
