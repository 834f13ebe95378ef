// Shows one player.

import { feet } from '../shared/player.js';
import { FALLING, hero, RISING } from './art/sprites.js';
import { paintedSprite, ZOOM } from './textures.js';

/** @import {Animator} from 'curvecast/phaser' */
/** @import {Player} from '../shared/player.js' */
/** @import {World} from '../shared/world.js' */

export const RUN_CYCLE = 'isles/cycles/run';
const IDLE_CYCLE = 'isles/cycles/idle';

export class Hero {
  runs = false;
  /** @type {string | null} */
  #on = null;
  /** Where the middle of that ledge was on the last frame. */
  #ledge = { x: 0, y: 0 };
  #squash = 0;

  /**
   * @param {Phaser.Scene} scene
   * @param {Animator} animator
   * @param {number} seat
   */
  constructor(scene, animator, seat) {
    this.sprite = paintedSprite(scene, `hero ${seat}`, [-32, -58, 64, 62],
      (brush, cell) => hero(brush, seat, cell), FALLING + 1).setDepth(3);
    this.binding = animator.sprite(this.sprite, {});
  }

  /**
   * Returns whether it has jumped to a far place, as on a respawn.
   * @param {Player} player
   * @param {World} world Of this frame. A rider is drawn on the ledge as it is now, however old the
   *   news of that rider is.
   * @param {number} frameMs
   * @param {number} smoothingMs Hides the uneven arrival of another player's states.
   */
  show(player, world, frameMs, smoothingMs) {
    const { sprite } = this;
    const ledge = world.ledges.get(player.on ?? '');
    if (ledge && player.on === this.#on) {
      sprite.x += ledge.x - this.#ledge.x;
      sprite.y += ledge.y - this.#ledge.y;
    }
    const { x, y } = feet(player, world);
    const far = Math.hypot(x - sprite.x, y - sprite.y) > 200;
    const left = far || smoothingMs === 0 ? 0 : Math.exp(-frameMs / smoothingMs);
    sprite.setPosition(x + (sprite.x - x) * left, y + (sprite.y - y) * left);

    // It stretches on leaving the ground, and squashes on landing.
    if (!player.on !== !this.#on) this.#squash = player.on ? 0.22 : -0.16;
    this.#squash *= Math.exp(-frameMs / 90);
    sprite.setScale(player.facing * (1 + this.#squash) / ZOOM, (1 - this.#squash) / ZOOM);
    this.#on = player.on;
    this.#ledge = ledge ?? this.#ledge;

    this.runs = !!ledge && Math.abs(player.vx) > 20;
    this.binding.options.frame = !ledge ? undefined : this.runs ? RUN_CYCLE : IDLE_CYCLE;
    if (!ledge) sprite.setFrame(player.vy < 0 ? RISING : FALLING);
    return far;
  }
}
