// Draws a match. Scripted things are sampled at each frame's own instant, so they are smooth at any
// frame rate.

import { Animator } from 'curvecast/phaser';
import Phaser from 'phaser';

import { FOLDER } from '../shared/level.js';
import { TICK_MS } from '../shared/protocol.js';
import { clouds, farIslands, sky } from './art/sky.js';
import { Hero, RUN_CYCLE } from './hero.js';
import { showProgress } from './hud.js';
import { LevelSprites } from './level_sprites.js';
import { paintedSprite, ZOOM } from './textures.js';

/** @import {CameraBinding} from 'curvecast/phaser' */
/** @import {World} from '../shared/world.js' */
/** @import {Session} from './session.js' */

/** From the back to the front: how fast each bank of cloud scrolls, its top, and its colours. */
const CLOUDS = [
  { scroll: 0.2, y: 440, colours: ['#ffd0a8', '#f0909a'], depth: -1 },
  { scroll: 0.4, y: 524, colours: ['#ffb4a8', '#c06a9e'], depth: -1 },
  { scroll: 0.7, y: 638, colours: ['#c873a4', '#63408f'], depth: 5 },
];

export class IslesScene extends Phaser.Scene {
  /** @type {Hero[]} */
  #heroes = [];
  /** @type {LevelSprites | undefined} */
  #sprites;
  #lastMs = 0;
  /** What the camera follows. The sprite itself would shake it, as it squashes and turns. */
  #focus = { x: 0, y: 0 };
  #session;
  #animator = /** @type {Animator} */ ({});
  #camera = /** @type {CameraBinding} */ ({});

  /** @param {Session} session */
  constructor(session) {
    super();
    this.#session = session;
  }

  create() {
    paintedSprite(this, 'sky', [0, 0, 960, 540], sky).setScrollFactor(0).setDepth(-1);
    paintedSprite(this, 'far', [0, 0, 1200, 200], farIslands)
      .setScrollFactor(0.1).setY(270).setDepth(-1);
    for (const { scroll, y, colours, depth } of CLOUDS) {
      paintedSprite(this, `clouds ${y}`, [0, 0, 1600, 170], (brush) => clouds(brush, colours))
        .setScrollFactor(scroll).setY(y).setDepth(depth);
    }

    const session = this.#session;
    const { replica, clock } = session.stage;
    this.#animator = new Animator(this, replica, { clock, nowMs: () => session.advance() });
    this.#heroes = [0, 1].map((seat) => new Hero(this, this.#animator, seat));
    this.#heroes[session.seat].sprite.setDepth(3.5);
    this.cameras.main.setOrigin(0).setZoom(ZOOM);
    this.#camera = this.#animator.camera(this.cameras.main, 'isles/camera', this.#focus);
  }

  update() {
    const nowMs = this.#animator.view?.serverMs;
    if (nowMs === undefined) return;
    const world = this.#session.stage.at(nowMs);
    const frameMs = Math.min(nowMs - (this.#lastMs || nowMs), 2000);
    this.#lastMs = nowMs;
    const sprites = this.#showLevel(world);
    this.#showPlayers(world, frameMs);
    this.#showMarkers(world, sprites, nowMs - frameMs);
    showProgress(this.#session, world);
  }

  /** @param {World} world */
  #showLevel(world) {
    const { caught, stage: { lift } } = this.#session;
    const old = this.#sprites;
    const sprites = this.#sprites =
      old?.level === world.level ? old : new LevelSprites(this, this.#animator, world);
    if (old !== sprites) old?.destroy(sprites);

    for (const [name, sprite] of sprites.movers) {
      const ledge = world.ledges.get(name);
      if (ledge) sprite.setPosition(ledge.x, ledge.y);
      if (caught.has(name) && sprite.visible && old === sprites) this.#burst(sprite, 12, 46);
      sprite.visible = !caught.has(name);
    }
    const pressed = world.liftRuns || world.view.serverMs < (lift?.startMs ?? 0);
    for (const sprite of sprites.switches) sprite.setFrame(pressed ? 1 : 0);
    for (const sprite of sprites.beams) {
      sprite.visible = [...world.fireflies.keys()].every((name) => caught.has(name));
      sprite.rotation = 0.2 * Math.sin(world.view.timeMs / 1300);
    }
    return sprites;
  }

  /** @type {(world: World, frameMs: number) => void} */
  #showPlayers(world, frameMs) {
    const { player, tick, seat, seats } = this.#session;
    const other = seats[1 - seat];
    this.#heroes[1 - seat].sprite.visible = !!other;
    if (other) this.#heroes[1 - seat].show(other.player, world, frameMs, 45);
    if (!player) return;

    // The prediction is for the end of this tick, so go back along its last step.
    const seconds = (tick * TICK_MS - world.view.serverMs) / 1000;
    const x = player.x - (player.vx + player.drift) * seconds;
    const y = player.y - player.vy * seconds;
    const hero = this.#heroes[seat];
    if (hero.show({ ...player, x, y }, world, frameMs, 0)) this.#camera.state.cut();
    Object.assign(this.#focus, { x: hero.sprite.x, y: hero.sprite.y - 20 });
  }

  /** @type {(world: World, sprites: LevelSprites, fromMs: number) => void} */
  #showMarkers({ view, level, liftRuns }, sprites, fromMs) {
    const { lift } = this.#session.stage;
    const targets = lift && liftRuns ? [lift.instance] : [];
    for (const { name, asset, target } of view.events({ fromMs, prefix: FOLDER, targets })) {
      const sprite = sprites.movers.get(asset);
      // Only the lift's instance counts, and not the asset that it was started from.
      if (name === 'bell' && sprite && (target || level.movers.get(asset)?.role !== 'lift')) {
        this.#burst({ x: sprite.x, y: sprite.y + 14 }, 16, 64);
      } else if (name === 'step' && asset === RUN_CYCLE) {
        for (const hero of this.#heroes) {
          if (hero.runs && hero.sprite.visible) this.#burst(hero.sprite, 3, 9);
        }
      }
    }
  }

  /** Sparks. @type {(at: {x: number, y: number}, count: number, radius: number) => void} */
  #burst({ x, y }, count, radius) {
    for (let i = 0; i < count; i++) {
      const angle = 2 * Math.PI * i / count;
      const spark = this.add.circle(x, y, 2.6, 0xfff0b8).setDepth(4);
      this.tweens.add({
        targets: spark, x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle),
        scale: 0.3, alpha: 0, duration: 600, ease: 'Cubic.Out', onComplete: () => spark.destroy(),
      });
    }
  }
}
