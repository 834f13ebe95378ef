// Turns drawing code into Phaser's textures, as sharp as the window needs.

import { Brush } from './art/brush.js';

/** Screen pixels for each pixel of the level, in quarters. */
export const ZOOM = Math.min(2, Math.ceil(4 * devicePixelRatio * innerWidth / 960) / 4);

/**
 * Adds a sprite, whose texture is painted on first use.
 * @param {Phaser.Scene} scene
 * @param {string} key
 * @param {number[]} box The left, top, width and height of a cell, from the sprite's position.
 * @param {(brush: Brush, cell: number) => void} draw
 * @param {number} [cells]
 */
export function paintedSprite(scene, key, [left, top, width, height], draw, cells = 1) {
  const [cellWidth, cellHeight] = [Math.ceil(width * ZOOM), Math.ceil(height * ZOOM)];
  const texture = !scene.textures.exists(key) &&
    scene.textures.createCanvas(key, cellWidth * cells, cellHeight);
  for (let cell = 0; texture && cell < cells; cell++) {
    const brush = new Brush(texture.context);
    const place = { x: cell * cellWidth - left * ZOOM, y: -top * ZOOM, scale: ZOOM };
    brush.at(place, () => draw(brush, cell));
    texture.add(cell, 0, cell * cellWidth, 0, cellWidth, cellHeight);
  }
  return scene.add.sprite(0, 0, key, 0)
    .setOrigin(-left * ZOOM / cellWidth, -top * ZOOM / cellHeight).setScale(1 / ZOOM);
}
