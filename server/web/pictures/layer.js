// A canvas as large as a view, on which pictures are drawn.

import { html } from '../dom.js';

export const newLayer = () => html('canvas', { class: 'picture-layer', hidden: true });

/**
 * Empties a layer, and gives a pen that counts in the view's pixels.
 * @param {HTMLCanvasElement} layer
 */
export function clearLayer(layer) {
  layer.hidden = false;
  const [width, height] =
    [layer.clientWidth, layer.clientHeight].map((size) => Math.round(size * devicePixelRatio));
  if (layer.width !== width || layer.height !== height) Object.assign(layer, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (layer.getContext('2d'));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}
