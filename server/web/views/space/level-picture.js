// A picture of the level behind the curves, to trace over. The assets of a folder share it.

import { clearLayer, newLayer } from '../../pictures/layer.js';
import { PictureChooser } from '../../pictures/picture-chooser.js';
import { plus } from './vectors.js';

const FIELDS = [
  { key: 'left', label: 'Left' },
  { key: 'top', label: 'Top' },
  { key: 'width', label: 'Width', min: 1e-9 },
  { key: 'opacity', label: 'Opacity', min: 0, max: 1 },
];

export class LevelPicture {
  element = newLayer();
  chooser;
  #dimensions = 2;
  #drawnVersion = -1;
  #viewport;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {import('./viewport.js').Viewport} viewport
   */
  constructor(context, viewport) {
    this.#viewport = viewport;
    this.chooser = new PictureChooser(context, {
      key: `level ${context.name.slice(0, context.name.lastIndexOf('/') + 1)}`,
      noun: 'Picture',
      fields: FIELDS,
      // One unit for each pixel, upright as the view is now, and with a corner at the origin.
      defaults: ({ width, height }) => {
        const down = this.#dimensions > 2 || viewport.up[1] < 0 ? 1 : -1;
        return { left: 0, top: down > 0 ? 0 : height, width, opacity: 0.5, down };
      },
      changed: () => (this.#drawnVersion = -1),
    });
  }

  /** @param {{dimensions: number}} scene */
  refresh({ dimensions }) {
    if (dimensions !== this.#dimensions) this.#drawnVersion = -1;
    this.#dimensions = dimensions;
  }

  /** Where its top left, top right and bottom left corners are. In 3D it lies on the ground. */
  corners() {
    if (!this.chooser.picture) return [];
    const { image, settings: { left, top, width, down } } = this.chooser.picture;
    const bottom = top + (down * width * image.height) / image.width;
    return [[left, top], [left + width, top], [left, bottom]]
      .map(([x, y]) => (this.#dimensions > 2 ? [x, 0, y] : [x, y]));
  }

  frame() {
    const viewport = this.#viewport;
    if (viewport.version === this.#drawnVersion) return;
    this.#drawnVersion = viewport.version;
    this.element.hidden = true;
    if (!this.chooser.picture) return;
    const { image, settings } = this.chooser.picture;
    const [origin, ...ends] = this.corners().map((corner) => viewport.project(corner));
    const [across, down] = ends.map((end) => plus(end, origin, -1));
    const pen = clearLayer(this.element);
    pen.globalAlpha = settings.opacity;
    // Enlarged, its pixels stay sharp, so that a point can be put on one.
    pen.imageSmoothingEnabled = settings.width * viewport.scale < 2 * image.width;
    pen.transform(across[0], across[1], down[0], down[1], origin[0], origin[1]);
    pen.drawImage(image, 0, 0, 1, 1);
  }
}
