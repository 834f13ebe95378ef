// Dollies: each camera with its frustum, and for the view's own the line to what it looks at.

import { set, svg } from '../../dom.js';
import { leafOf } from './contents.js';
import { axesOf } from './perspective.js';
import { pathData } from './polyline.js';
import { plus } from './vectors.js';

/** @typedef {import('./mover-poses.js').Pose} Pose */

const FRUSTUM_PX = 44;
// A dolly gives only the vertical field of view.
const ASPECT = 16 / 9;

/**
 * The edges of a pyramid from the camera, with a peak on the side that is up.
 * @param {Pose} pose
 * @param {number} reach From the camera to the middle of the far end's top edge.
 */
function frustumOf(pose, reach) {
  const { forward, right, up } = axesOf(pose);
  const half = pose.fov[0] / 2;
  const middle = plus(pose.value, forward, reach * Math.cos(half));
  const rise = reach * Math.sin(half);
  /** @param {number[]} shares Of the half width and the half height. */
  const at = ([x, y]) => plus(plus(middle, right, x * rise * ASPECT), up, y * rise);
  const corners = [[-1, 1], [1, 1], [1, -1], [-1, -1]].map(at);
  return [
    [...corners, corners[0]],
    ...corners.map((corner) => [pose.value, corner]),
    [[-0.3, 1], [0, 1.5], [0.3, 1]].map(at),
  ];
}

export class DollyLayer {
  #sight = svg('path', { class: 'sight' });
  element = svg('g');
  /** @type {Map<string, SVGElement>} */
  #cameras = new Map();
  /** @type {import('./contents.js').Contents | undefined} */
  #contents;

  /** @param {import('./contents.js').Contents} contents */
  refresh(contents) {
    const before = this.#cameras;
    this.#contents = contents;
    this.#cameras = new Map(contents.dollies.map(({ name }) => {
      const attributes = { class: name === contents.dolly?.name ? 'dolly lead' : 'dolly' };
      return [name, before.get(name) ?? svg('g', { ...attributes, visibility: 'hidden' },
        svg('path', { class: 'frustum' }),
        svg('circle', { r: 6, 'data-name': name }, svg('title', {}, leafOf(name))))];
    }));
    this.element.replaceChildren(this.#sight, ...this.#cameras.values());
  }

  /**
   * @param {import('./viewport.js').Viewport} viewport
   * @param {Map<string, Pose>} poses
   */
  draw(viewport, poses) {
    for (const [name, camera] of this.#cameras) {
      const pose = poses.get(name);
      if (!pose) continue;
      const d = frustumOf(pose, FRUSTUM_PX / viewport.scale)
        .map((edge) => pathData(edge, viewport));
      const [cx, cy] = viewport.project(pose.value);
      set(camera.children[0], { d: d.join('') });
      set(camera.children[1], { cx, cy });
      set(camera, { visibility: undefined });
    }
    const { dolly, subject } = this.#contents ?? {};
    if (!dolly?.dolly) return;
    const eye = poses.get(dolly.name)?.value;
    const aim = subject ? poses.get(subject.name)?.value : dolly.dolly.look_at_point;
    const line = eye && aim?.length ? [eye, plus(aim, dolly.dolly.look_offset)] : [];
    set(this.#sight, { d: pathData(line, viewport) });
  }
}
