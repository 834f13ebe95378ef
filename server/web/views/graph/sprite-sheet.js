// A local sprite sheet's cells: each in its place on the timeline, and the present one playing.

import { clearLayer, newLayer } from '../../pictures/layer.js';
import { PictureChooser } from '../../pictures/picture-chooser.js';
import { sheetKey } from '../../pictures/picture-store.js';

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const FIELDS = [
  { key: 'width', label: 'Cell width', min: 1, whole: true },
  { key: 'height', label: 'Cell height', min: 1, whole: true },
  { key: 'margin', label: 'Margin', min: 0, whole: true },
  { key: 'spacing', label: 'Spacing', min: 0, whole: true },
];

/** @param {import('../../messages.js').Asset | undefined} spec A frame track's. */
function lastCellOf(spec) {
  const { strip, frames = [] } = spec?.frame_track ?? {};
  if (strip) return strip.first + strip.count - 1;
  return frames.reduce((last, { index }) => Math.max(last, index), 0);
}

/**
 * The side of the largest square cells that fill an image, and are enough to include `lastCell`.
 * @param {ImageBitmap} image
 * @param {number} lastCell
 */
function squareSide({ width, height }, lastCell) {
  for (let side = Math.min(width, height); side > 1; side--) {
    const fills = width % side === 0 && height % side === 0;
    if (fills && (width / side) * (height / side) > lastCell) return side;
  }
  return Math.min(width, height);
}

export class SpriteSheet {
  element = newLayer();
  chooser;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {() => void} changed
   */
  constructor(context, changed) {
    this.chooser = new PictureChooser(context, {
      key: sheetKey(context.name),
      noun: 'Sprite sheet',
      fields: FIELDS,
      defaults: (image) => {
        const side = squareSide(image, lastCellOf(context.catalog.get(context.name)?.spec));
        return { width: side, height: side, margin: 0, spacing: 0 };
      },
      changed,
    });
  }

  /**
   * Where a cell is on the sheet, counting along each row. Nothing if the sheet has no such cell.
   * @param {number} index
   * @returns {Box | undefined}
   */
  cell(index) {
    if (!this.chooser.picture) return undefined;
    const { image, settings: { width, height, margin, spacing } } = this.chooser.picture;
    const columns = Math.floor((image.width - margin + spacing) / (width + spacing));
    const x = margin + (index % columns) * (width + spacing);
    const y = margin + Math.floor(index / columns) * (height + spacing);
    return index >= 0 && columns > 0 && y + height <= image.height ? { x, y, width, height } :
      undefined;
  }

  /** @param {(Box & {index: number})[]} places Each cell is drawn as large as its box allows. */
  draw(places) {
    const image = this.chooser.picture?.image;
    this.element.hidden = !image;
    if (!image) return;
    const pen = clearLayer(this.element);
    for (const place of places) {
      const cell = this.cell(place.index);
      if (!cell || place.width <= 0) continue;
      const most = Math.min(place.width / cell.width, place.height / cell.height);
      // Whole multiples keep pixel art even.
      const scale = most >= 1 ? Math.floor(most) : most;
      const [width, height] = [cell.width * scale, cell.height * scale];
      pen.imageSmoothingEnabled = scale < 1;
      pen.drawImage(image, cell.x, cell.y, cell.width, cell.height,
        Math.round(place.x + (place.width - width) / 2),
        Math.round(place.y + (place.height - height) / 2), width, height);
    }
  }
}
