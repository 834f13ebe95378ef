// The parallel projection from the first three axes of space to pixels.

import { boxAround, gap, mix, plus } from './vectors.js';

const FIT_MARGIN_PX = 64;
// Beyond this, a fraction of a pixel is finer than the server will bake.
const DEEPEST_ZOOM = 1e6;

export class Viewport {
  width = 0;
  height = 0;
  /** Pixels per unit. */
  scale = 1;
  centre = [0, 0, 0];
  right = [1, 0, 0];
  up = [0, 1, 0];
  yaw = 0;
  pitch = 0;
  /** Grows whenever anything would be drawn elsewhere. */
  version = 0;
  #fittedScale = 1;

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.width = width;
    this.height = height;
    this.version++;
  }

  /**
   * With both 0, X points right and Y up. A pitch of π/2 looks down from +Y, and π has Y down.
   * @param {number} yaw
   * @param {number} pitch
   */
  turn(yaw, pitch) {
    // Exact zeros keep a drag in the top view from changing a height.
    const exact = (/** @type {number} */ value) => (Math.abs(value) < 1e-12 ? 0 : value);
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    this.right = [cos, 0, -sin].map(exact);
    this.up = [-sin * Math.sin(pitch), Math.cos(pitch), -cos * Math.sin(pitch)].map(exact);
    this.yaw = yaw;
    this.pitch = pitch;
    this.version++;
  }

  /** Whether it looks along none of the axes, as in an orbit. */
  get oblique() {
    return [...this.right, ...this.up].filter((value) => value !== 0).length > 2;
  }

  /** @param {number[]} position */
  project(position) {
    const { centre, right, up, scale } = this;
    const x = position[0] - centre[0];
    const y = (position.length > 1 ? position[1] : 0) - centre[1];
    const z = (position.length > 2 ? position[2] : 0) - centre[2];
    return [
      this.width / 2 + scale * (x * right[0] + z * right[2]),
      this.height / 2 - scale * (x * up[0] + y * up[1] + z * up[2]),
    ];
  }

  /**
   * The angle on screen of a direction in space, in radians clockwise from the right.
   * @param {number[]} direction
   */
  angle(direction) {
    const { right, up } = this;
    const x = direction.length > 0 ? direction[0] : 0;
    const y = direction.length > 1 ? direction[1] : 0;
    const z = direction.length > 2 ? direction[2] : 0;
    return Math.atan2(-(x * up[0] + y * up[1] + z * up[2]), x * right[0] + z * right[2]);
  }

  /**
   * `position`, moved in the plane of the view by so many pixels.
   * @param {number[]} position
   * @param {number[]} pixels
   */
  shifted(position, [x, y]) {
    return plus(plus(position, this.right, x / this.scale), this.up, -y / this.scale);
  }

  /**
   * The place under a pixel that is as deep in the view as `near`.
   * @param {number[]} pixel
   */
  lift(pixel, near = this.centre) {
    return this.shifted(near, plus(pixel, this.project(near), -1));
  }

  /** @param {number[]} pixel */
  shows(pixel, margin = 0) {
    const x = pixel[0];
    const y = pixel[1];
    return x >= -margin && y >= -margin && x <= this.width + margin && y <= this.height + margin;
  }

  /** @param {number[]} pixels How far the picture moves. */
  pan([x, y]) {
    this.centre = this.shifted(this.centre, [-x, -y]);
    this.version++;
  }

  /**
   * @param {number} factor
   * @param {number[]} pixel Stays over the same place.
   */
  zoom(factor, pixel) {
    const place = this.lift(pixel);
    const wanted = Math.max(this.scale * factor, this.#fittedScale / 1000);
    this.scale = Math.min(wanted, this.#fittedScale * DEEPEST_ZOOM);
    this.pan(plus(pixel, this.project(place), -1));
  }

  /**
   * @param {number[][]} positions At least one.
   * @param {number} [coveredPx] How much of the view's right side to keep clear.
   */
  fit(positions, coveredPx = 0) {
    const box = boxAround(positions);
    this.centre = plus([0, 0, 0], mix(box.min, box.max, 0.5));
    this.scale = 1 / (gap(box.min, box.max) || 1);
    const { min, max } = boxAround(positions.map((position) => this.project(position)));
    this.centre = this.lift(mix(min, max, 0.5));
    const margin = Math.min(FIT_MARGIN_PX, this.width / 12);
    const room = [this.width - coveredPx, this.height]
      .map((size) => Math.max(size - 2 * margin, 50));
    const crowding = Math.max((max[0] - min[0]) / room[0], (max[1] - min[1]) / room[1]);
    this.scale /= crowding > 1e-9 ? crowding : 1 / room[1];
    this.#fittedScale = this.scale;
    this.pan([-coveredPx / 2, 0]);
  }
}
