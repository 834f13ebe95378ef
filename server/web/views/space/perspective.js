// The projection of a dolly's camera from space to pixels.

import { pair } from './polyline.js';
import { cross, dot, mix, plus, unit } from './vectors.js';

// Shapes are cut off this far outside the picture, as a multiple of its half size.
const OVERSCAN = 1.1;

/**
 * The unit vectors along which a camera looks, and which are right and up in its picture.
 * @param {{direction: number[], up: number[]}} pose
 */
export function axesOf({ direction, up }) {
  const forward = unit(direction);
  const right = unit(cross(forward, up));
  return { forward, right, up: cross(right, forward) };
}

export class Perspective {
  #eye;
  #axes;
  #half;
  #focalPx;
  /** The inward normals of the frustum's four sides, which also cut off what is behind. */
  #sides;

  /**
   * @param {{value: number[], direction: number[], up: number[], fov: number[]}} pose
   * @param {number} width
   * @param {number} height Spans the field of view.
   */
  constructor(pose, width, height) {
    this.#eye = pose.value;
    this.#axes = axesOf(pose);
    this.#half = [width / 2, height / 2];
    this.#focalPx = height / 2 / Math.tan(pose.fov[0] / 2);
    const [x, y] = this.#half.map((half) => (OVERSCAN * half) / this.#focalPx);
    this.#sides = [[1, 0, x], [-1, 0, x], [0, 1, y], [0, -1, y]];
  }

  /**
   * How far a position is to the right of the camera, above it and ahead of it.
   * @param {number[]} position
   */
  seen = (position) => {
    const offset = plus(position, this.#eye, -1);
    const { right, up, forward } = this.#axes;
    return [dot(offset, right), dot(offset, up), dot(offset, forward)];
  };

  /**
   * Where a position is drawn, unless it is out of view.
   * @param {number[]} position
   */
  pixelOf(position) {
    const seen = this.seen(position);
    if (this.#sides.some((side) => dot(seen, side) <= 0)) return undefined;
    return this.#pixel(seen).split(' ').map(Number);
  }

  /** @param {number[]} seen */
  #pixel = ([x, y, depth]) => {
    const scale = depth > 0 ? this.#focalPx / depth : 0;
    return pair([this.#half[0] + x * scale, this.#half[1] - y * scale]);
  };

  /**
   * The SVG path data of what is in view of a polyline.
   * @param {number[][]} positions
   */
  line(positions) {
    const seen = positions.map(this.seen);
    let data = '';
    let joined = false;
    for (let i = 1; i < seen.length; i++) {
      let [enter, leave] = [0, 1];
      for (const side of this.#sides) {
        const [a, b] = [dot(seen[i - 1], side), dot(seen[i], side)];
        if (a < 0) enter = Math.max(enter, b < 0 ? 1 : a / (a - b));
        else if (b < 0) leave = Math.min(leave, a / (a - b));
      }
      if (enter < leave) {
        if (!joined) data += `M${this.#pixel(mix(seen[i - 1], seen[i], enter))}`;
        data += `L${this.#pixel(mix(seen[i - 1], seen[i], leave))}`;
      }
      joined = enter < leave && leave === 1;
    }
    return data;
  }

  /**
   * The same for a polygon (Sutherland-Hodgman). It always winds one way, so that those of one
   * path leave no holes where they overlap.
   * @param {number[][]} positions
   */
  polygon(positions) {
    let corners = positions.map(this.seen);
    if (dot(corners[0], cross(corners[1], corners[2])) < 0) corners.reverse();
    for (const side of this.#sides) {
      corners = corners.flatMap((corner, i, all) => {
        const next = all[(i + 1) % all.length];
        const [a, b] = [dot(corner, side), dot(next, side)];
        const crossing = a < 0 === b < 0 ? [] : [mix(corner, next, a / (a - b))];
        return a < 0 ? crossing : [corner, ...crossing];
      });
    }
    return corners.length > 0 ? `M${corners.map(this.#pixel).join('L')}Z` : '';
  }
}
