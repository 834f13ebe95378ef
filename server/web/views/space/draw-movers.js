// Movers as darts. Their elements last from frame to frame, so that they can be clicked.

import { set, svg } from '../../dom.js';
import { leafOf } from './cast.js';
import { placed } from './draw-curves.js';

const DART = 'M13 0L-8 8L-4 0L-8 -8Z';

export class MoverLayer {
  element = svg('g');
  /** @type {Map<string, SVGElement>} */
  #darts = new Map();

  /** @param {import('./cast.js').Cast} cast */
  refresh({ movers, lead, riders }) {
    // A new dart is hidden until it is drawn, so replacing one would make it flicker.
    const before = this.#darts;
    this.#darts = new Map();
    for (const asset of movers) {
      const role = asset === lead ? 'lead' : riders.has(asset) ? 'rider' : 'stranger';
      const attributes = { d: DART, 'data-name': asset.name, visibility: 'hidden' };
      const dart = before.get(asset.name) ??
        svg('path', attributes, svg('title', {}, leafOf(asset.name)));
      this.#darts.set(asset.name, set(dart, { class: `mover ${role}` }));
    }
    this.element.replaceChildren(...[...this.#darts.values()].reverse());
  }

  /**
   * @param {import('./lens.js').Lens} lens
   * @param {ReturnType<import('./traffic.js').Traffic['poses']>} poses
   */
  draw(lens, poses) {
    for (const { asset, pose } of poses) {
      const dart = this.#darts.get(asset.name);
      const transform = placed(lens, pose.value, pose.direction);
      if (dart && dart.getAttribute('transform') !== transform) {
        set(dart, { transform, visibility: undefined });
      }
    }
  }
}
