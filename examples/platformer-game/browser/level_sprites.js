// The sprites of the level. They are made again when an edit takes effect.

import { island } from './art/island.js';
import { beams, button, dot, firefly, platform } from './art/sprites.js';
import { paintedSprite } from './textures.js';

/** @import {Animator} from 'curvecast/phaser' */
/** @import {Island} from '../shared/level.js' */
/** @import {World} from '../shared/world.js' */

export class LevelSprites {
  /** @type {Map<string, Phaser.GameObjects.Sprite>} */
  movers = new Map();
  /** @type {Phaser.GameObjects.Sprite[]} */
  switches = [];
  /** @type {Phaser.GameObjects.Sprite[]} */
  beams = [];
  /** @type {Phaser.GameObjects.Sprite[]} */
  #all = [];

  /**
   * @param {Phaser.Scene} scene
   * @param {Animator} animator
   * @param {World} world
   */
  constructor(scene, animator, { view, level }) {
    this.scene = scene;
    this.level = level;

    // Dots show where the platforms go.
    const platforms = [...level.movers.values()].filter(({ role }) => role !== 'firefly');
    for (const path of new Set(platforms.map((mover) => mover.path))) {
      const length = view.describe(path).to;
      const count = Math.min(200, Math.ceil(length / 16)) || 1;
      for (let i = 0; i <= count; i++) {
        const [x, y] = view.valueAt(path, length * i / count);
        this.#add('dot', [-4, -4, 8, 8], dot).setPosition(x, y + 14);
      }
    }

    for (const [name, shape] of level.islands) this.#addIsland(name, shape);

    for (const [name, { role, width }] of level.movers) {
      if (role === 'firefly') {
        const sprite = this.#add('firefly', [-32, -32, 64, 64], firefly, 4).setDepth(4);
        animator.sprite(sprite, { position: name, frame: 'isles/cycles/firefly' });
        this.movers.set(name, sprite);
      } else {
        const trim = role === 'lift' ? '#ff5d84' : '#35c9c0';
        const sprite = this.#add(`${role} ${width}`, [-width / 2 - 2, -14, width + 4, 58],
          (brush, cell) => platform(brush, width, trim, cell), 4).setDepth(2);
        // The scene places it, from the same World as its riders.
        animator.sprite(sprite, { frame: 'isles/cycles/propeller' });
        this.movers.set(name, sprite);
      }
    }
  }

  /** Keeps the textures that its successor uses. @param {LevelSprites} next */
  destroy(next) {
    const unused = new Set(this.#all.map(({ texture }) => texture));
    for (const { texture } of next.#all) unused.delete(texture);
    for (const sprite of this.#all) sprite.destroy();
    for (const texture of unused) this.scene.textures.remove(texture);
  }

  /** @type {(name: string, shape: Island) => void} */
  #addIsland(name, shape) {
    const [xs, ys] = [0, 1].map((axis) => shape.outline.map((point) => point[axis]));
    const [left, top] = [Math.min(...xs) - 40, Math.min(...ys) - 170];
    const size = [Math.max(...xs) + 40 - left, Math.max(...ys) + 60 - top];
    this.#add(name + JSON.stringify(shape), [0, 0, ...size.map((side) => Math.min(side, 2000))],
      (brush) => brush.at({ x: -left, y: -top }, () => island(brush, name, shape)))
      .setPosition(left, top).setDepth(1);

    for (const { kind, x, y } of shape.things) {
      if (kind === 'switch') {
        const sprite = this.#add('switch', [-30, -36, 60, 60], button, 2);
        this.switches.push(sprite.setPosition(x, y).setDepth(2));
      } else if (kind === 'lighthouse') {
        const sprite = this.#add('beams', [-450, -100, 900, 200], beams);
        this.beams.push(sprite.setPosition(x, y - 118).setDepth(2));
      }
    }
  }

  /** @param {Parameters<typeof paintedSprite> extends [any, ...infer Rest] ? Rest : never} rest */
  #add(...rest) {
    const sprite = paintedSprite(this.scene, ...rest);
    this.#all.push(sprite);
    return sprite;
  }
}
