// Movers as darts, and carriages as boxes. Their elements last from frame to frame, so that they
// can be clicked.

import { waitsToPlay } from '../../assets.js';
import { set, svg } from '../../dom.js';
import { leafOf } from './cast.js';
import { placed } from './draw-curves.js';

const DART = 'M13 0L-8 8L-4 0L-8 -8Z';
const CARRIAGE = 'M8 -4.5H-8V4.5H8Z';

export class MoverLayer {
  element = svg('g');
  /** @type {Map<string, SVGElement>} */
  #darts = new Map();
  /** @type {Map<string, SVGElement>} The labels of those that wait to be played. */
  #notes = new Map();
  #catalog;

  /** @param {import('../view.js').Catalog} catalog */
  constructor(catalog) {
    this.#catalog = catalog;
  }

  /** @param {import('./cast.js').Cast} cast */
  refresh({ movers, lead, subject, followed, riders }) {
    // A new dart is hidden until it is drawn, so replacing one would make it flicker.
    const [darts, notes] = [this.#darts, this.#notes];
    [this.#darts, this.#notes] = [new Map(), new Map()];
    for (const asset of movers) {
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
    this.element.replaceChildren(...this.#notes.values(), ...[...this.#darts.values()].reverse());
  }

  /**
   * @param {import('./lens.js').Lens} lens
   * @param {Map<string, import('./traffic.js').Pose>} poses
   */
  draw(lens, poses) {
    for (const [name, pose] of poses) {
      const dart = this.#darts.get(name);
      const transform = dart && placed(lens, pose.value, pose.direction);
      if (dart && dart.getAttribute('transform') !== transform) {
        set(dart, { transform, visibility: undefined });
      }
      const note = this.#notes.get(name);
      if (!note) continue;
      const [x, y] = lens.project(pose.value);
      set(note, { x, y: y - 16, visibility: undefined });
    }
  }
}
