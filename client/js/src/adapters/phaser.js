// Binds Phaser's sprites and cameras to assets. It does not import Phaser.

import { checkOptions, CurvecastError } from '../error.js';
import { Camera } from '../views/camera.js';
import { Motion } from '../views/motion.js';

/** @import {Replica, Target, View, ViewOptions} from '../api.js' */

/**
 * @typedef {object} Sprite A Phaser.GameObjects.Sprite, or any game object with what is used.
 * @property {number} x
 * @property {number} y
 * @property {number} [rotation]
 * @property {number} [alpha]
 * @property {boolean} [flipX]
 * @property {number} [displayWidth]
 * @property {number} [displayHeight]
 * @property {number} [originX]
 * @property {number} [originY]
 * @property {(frame: any) => unknown} [setFrame]
 * @property {(x: number, y: number) => unknown} [setScale]
 * @property {(event: string, listener: () => void) => unknown} [once]
 */

/**
 * @typedef {object} SpriteOptions
 * @property {Target} [position] A 2D mover or track.
 * @property {ArrayLike<number>} [offset] Added to the position.
 * @property {boolean} [rotate] Turns it to the heading of `position`, which must be a mover.
 * @property {boolean} [flip] Flips it while that mover faces left.
 * @property {Target} [frame] A frame track.
 * @property {readonly (string | number)[]} [frameNames] An atlas's frame for each index.
 * @property {Target} [rotation] A 1D track, in radians.
 * @property {Target} [scale] A 1D or 2D track.
 * @property {Target} [alpha] A 1D track.
 */

/**
 * @typedef {object} SceneCamera A Phaser.Cameras.Scene2D.Camera.
 * @property {number} scrollX
 * @property {number} scrollY
 * @property {number} width
 * @property {number} height
 * @property {number} zoomX
 * @property {number} zoomY
 * @property {number} originX
 * @property {number} originY
 */

/**
 * @typedef {object} Scene A Phaser.Scene.
 * @property {Record<'on' | 'off', (event: string, listener: () => void) => unknown>} events
 */

const SPRITE_OPTIONS =
  ['position', 'offset', 'rotate', 'flip', 'frame', 'frameNames', 'rotation', 'scale', 'alpha'];

/** Sets a sprite from assets. */
export class SpriteBinding {
  /** With `rotate` or `flip`, all about the mover at the last update. */
  motion = new Motion();
  #numbers = new Float64Array(4);
  /** @type {number[]} */
  #scale = [];
  #frame = { index: 0, done: false };

  /**
   * @param {Sprite} sprite
   * @param {SpriteOptions} options
   */
  constructor(sprite, options) {
    checkOptions(options, SPRITE_OPTIONS);
    this.sprite = sprite;
    /** You may change these, as to play another frame track. */
    this.options = { ...options };
  }

  /** @param {View} view */
  update(view) {
    const { sprite } = this;
    const { position, offset, rotate, flip, frame, frameNames, rotation, scale, alpha } =
      this.options;
    if (position) {
      const { motion } = this;
      const place = rotate || flip ? view.move(position, motion).position :
        view.value(position, motion.position);
      if (place.length < 2) {
        throw new CurvecastError('INVALID_ARGUMENT', 'position: must be a 2D asset, got a 1D one');
      }
      sprite.x = offset ? place[0] + offset[0] : place[0];
      sprite.y = offset ? place[1] + offset[1] : place[1];
      if (flip && motion.direction[0] !== 0) sprite.flipX = motion.direction[0] < 0;
      // A flipped sprite already points backwards.
      if (rotate) sprite.rotation = motion.heading - (flip && sprite.flipX ? Math.PI : 0);
    }
    if (frame) {
      const { index } = view.frame(frame, this.#frame);
      sprite.setFrame?.(frameNames?.[index] ?? index);
    }
    if (rotation) sprite.rotation = view.value(rotation, this.#numbers)[0];
    if (alpha) sprite.alpha = view.value(alpha, this.#numbers)[0];
    if (scale) {
      const factors = view.value(scale, this.#scale);
      sprite.setScale?.(factors[0], factors[factors.length > 1 ? 1 : 0]);
    }
  }
}

/**
 * Scrolls a camera by a camera rig, and zooms it if the rig has framing. Give the rig the size that
 * the camera shows at the zoom that you set.
 */
export class CameraBinding {
  /** The rig's state. Call its `cut` on a respawn. */
  state = new Camera();
  /** @type {{position: number[], size: number[], airborne: boolean}[]} */
  #subjects = [];
  /** The zoom at a scale of 1, and the zoom that the last update left. */
  #own = { x: NaN, y: NaN };
  #left = { x: NaN, y: NaN };

  /**
   * @param {SceneCamera} camera
   * @param {string} rig
   * @param {Sprite | Sprite[]} subject What it follows. An array is read on each update, and while
   *   it is empty the camera stays put.
   * @param {object} [options]
   * @param {() => boolean} [options.airborne] For the mode PLATFORM_LOCKED.
   */
  constructor(camera, rig, subject, options = {}) {
    checkOptions(options, ['airborne']);
    this.camera = camera;
    this.rig = rig;
    this.subject = subject;
    this.airborne = options.airborne;
  }

  /** @param {View} view */
  update(view) {
    if (this.#readSubjects() === 0) return;
    const { corner, scale } = view.stepCamera(this.rig, this.#subjects, this.state);
    const { camera } = this;
    if (camera.zoomX !== this.#left.x) this.#own.x = camera.zoomX;
    if (camera.zoomY !== this.#left.y) this.#own.y = camera.zoomY;
    this.#left.x = this.#own.x / scale;
    this.#left.y = this.#own.y / scale;
    if (camera.zoomX !== this.#left.x) camera.zoomX = this.#left.x;
    if (camera.zoomY !== this.#left.y) camera.zoomY = this.#left.y;
    // Phaser zooms about the camera's origin, so its scroll is the corner only at a zoom of 1.
    camera.scrollX = corner[0] - camera.originX * camera.width * (1 - 1 / camera.zoomX);
    camera.scrollY = corner[1] - camera.originY * camera.height * (1 - 1 / camera.zoomY);
  }

  /** Returns how many there are. */
  #readSubjects() {
    const sprites = this.subject;
    const count = Array.isArray(sprites) ? sprites.length : 1;
    const airborne = this.airborne?.() ?? false;
    if (this.#subjects.length > count) this.#subjects.length = count;
    for (let i = 0; i < count; ++i) {
      const { x, y, displayWidth = 0, displayHeight = 0, originX = 0.5, originY = 0.5 } =
        Array.isArray(sprites) ? sprites[i] : sprites;
      const subject = this.#subjects[i] ??= { position: [0, 0], size: [0, 0], airborne };
      subject.position[0] = x + (0.5 - originX) * displayWidth;
      subject.position[1] = y + (0.5 - originY) * displayHeight;
      subject.size[0] = Math.abs(displayWidth);
      subject.size[1] = Math.abs(displayHeight);
      subject.airborne = airborne;
    }
    return count;
  }
}

/**
 * Updates bindings on each frame of a scene, until that shuts down: sprites before the scene's
 * `update`, and cameras after it.
 */
export class Animator {
  /** @type {View | undefined} This frame's, once the replica is ready. It is set on each frame. */
  view;
  #replica;
  #scene;
  #nowMs;
  #onError;
  /** @type {Set<SpriteBinding>} */
  #sprites = new Set();
  /** @type {Set<CameraBinding>} */
  #cameras = new Set();
  /** @type {WeakSet<object>} Those whose failure has been reported. */
  #failing = new WeakSet();
  /** @type {View | undefined} */
  #reused;
  #listeners = Object.entries({
    preupdate: () => {
      this.#setView();
      this.#sprites.forEach(this.#update);
    },
    postupdate: () => this.#cameras.forEach(this.#update),
    shutdown: () => this.close(),
    destroy: () => this.close(),
  });

  /**
   * @param {Scene} scene
   * @param {Replica} replica
   * @param {object} [options]
   * @param {string} [options.clock]
   * @param {View} [options.pinned]
   * @param {() => number} [options.nowMs] The server time to draw. The default is the replica's.
   * @param {(error: CurvecastError) => void} [options.onError] Called once when a binding starts to
   *   fail, as when its asset is deleted. Its sprite then stays put. The default warns.
   */
  constructor(scene, replica, options = {}) {
    checkOptions(options, ['clock', 'pinned', 'nowMs', 'onError']);
    this.#scene = scene;
    this.#replica = replica;
    /** @type {ViewOptions} You may change these, as for a new match. */
    this.viewOptions = { clock: options.clock, pinned: options.pinned };
    this.#nowMs = options.nowMs ?? (() => replica.nowMs());
    this.#onError = options.onError ?? ((error) => console.warn(`curvecast: ${error.message}`));
    for (const [event, listener] of this.#listeners) scene.events.on(event, listener);
    this.#setView();
  }

  /**
   * Binds a sprite until it is destroyed.
   * @param {Sprite} sprite
   * @param {SpriteOptions} options
   */
  sprite(sprite, options) {
    const binding = new SpriteBinding(sprite, options);
    this.#sprites.add(binding);
    sprite.once?.('destroy', () => this.remove(binding));
    this.#update(binding);
    return binding;
  }

  /** @param {ConstructorParameters<typeof CameraBinding>} parameters */
  camera(...parameters) {
    const binding = new CameraBinding(...parameters);
    this.#cameras.add(binding);
    return binding;
  }

  /** @param {SpriteBinding | CameraBinding} binding */
  remove(binding) {
    if (binding instanceof SpriteBinding) this.#sprites.delete(binding);
    else this.#cameras.delete(binding);
  }

  /** Stops it. The replica stays open. */
  close() {
    for (const [event, listener] of this.#listeners) this.#scene.events.off(event, listener);
    this.#reused?.close();
    this.view = undefined;
  }

  #setView() {
    this.view = undefined;
    if (this.#replica.closed || (!this.#reused && !this.#replica.state.ready)) return;
    try {
      const serverMs = this.#nowMs();
      this.#reused ??= this.#replica.at(serverMs, this.viewOptions);
      this.view = this.#reused.set(serverMs, this.viewOptions);
      this.#failing.delete(this);
    } catch (error) {
      this.#report(this, error);
    }
  }

  /** @param {SpriteBinding | CameraBinding} binding */
  #update = (binding) => {
    if (!this.view) return;
    try {
      binding.update(this.view);
      this.#failing.delete(binding);
    } catch (error) {
      this.#report(binding, error);
    }
  };

  /**
   * @param {object} what
   * @param {unknown} error
   */
  #report(what, error) {
    if (!(error instanceof CurvecastError)) throw error;
    if (this.#failing.has(what)) return;
    this.#failing.add(what);
    this.#onError(error);
  }
}
