// A camera rig: the level's limits and triggers, which stand still, and its view and box.

import { set, svg } from '../../dom.js';
import { pathData } from './polyline.js';
import { boxAround, mix, plus } from './vectors.js';

/** @typedef {import('./viewport.js').Viewport} Viewport */
/** @typedef {import('../../messages.js').CameraRig} CameraRig */
/** @typedef {import('./camera-frames.js').Shot} Shot */

const MOST_LABELLED_TRIGGERS = 40;

/** @param {string} constant Such as "X_LOCKED". */
export const words = (constant) => constant.toLowerCase().replaceAll('_', ' ');

/**
 * @param {Viewport} viewport
 * @param {number[]} corner
 * @param {number[]} size
 */
function rectangle(viewport, corner, size) {
  const { min, max } = boxAround([viewport.project(corner), viewport.project(plus(corner, size))]);
  return { x: min[0], y: min[1], width: max[0] - min[0], height: max[1] - min[1] };
}

/**
 * Beside a trigger, the mode that each crossing sets, on the side that it leads to.
 * @param {Viewport} viewport
 * @param {import('../../messages.js').CameraTrigger} trigger
 */
function triggerLabels(viewport, { from, to, increasing, decreasing }) {
  const upright = from[0] === to[0];
  const ends = boxAround([viewport.project(from), viewport.project(to)]);
  return [increasing, decreasing].flatMap((mode, i) => {
    if (!mode) return [];
    const side = (i === 0 ? 1 : -1) * (upright ? 1 : -viewport.up[1]);
    if (upright) {
      const y = ends.min[1] + (side > 0 ? 14 : 28);
      const at = { x: ends.min[0] + 5 * side, y, 'text-anchor': side > 0 ? 'start' : 'end' };
      const text = side > 0 ? `→ ${words(mode)}` : `${words(mode)} ←`;
      return [svg('text', { class: 'trigger-mode', ...at }, text)];
    }
    const at = { x: ends.max[0], y: ends.max[1] + 4 + 10 * side, 'text-anchor': 'end' };
    const text = `${words(mode)} ${side > 0 ? '↓' : '↑'}`;
    return [svg('text', { class: 'trigger-mode', ...at }, text)];
  });
}

/**
 * @param {Viewport} viewport
 * @param {CameraRig} rig
 */
function drawGhost(viewport, { bounds, triggers }) {
  const lines = triggers.map(({ from, to }) => [from, to]);
  if (bounds) {
    const { min, max } = bounds;
    lines.push([min, [max[0], min[1]], max, [min[0], max[1]], min]);
  }
  return svg('path', { class: 'ghost', d: lines.map((line) => pathData(line, viewport)).join('') });
}

/**
 * @param {Viewport} viewport
 * @param {CameraRig} rig
 * @param {CameraRig | undefined} ghost
 * @returns {SVGElement[]}
 */
export function drawLevel(viewport, { bounds, triggers }, ghost) {
  const seen = triggers
    .map((trigger) => ({ trigger, d: pathData([trigger.from, trigger.to], viewport) }))
    .filter(({ d }) => d);
  const labelled = seen.length <= MOST_LABELLED_TRIGGERS ? seen : [];
  const limits = bounds ? [rectangle(viewport, bounds.min, plus(bounds.max, bounds.min, -1))] : [];
  return [
    ...(ghost ? [drawGhost(viewport, ghost)] : []),
    ...limits.map((at) => svg('rect', { class: 'limits', ...at })),
    svg('path', { class: 'trigger', d: seen.map(({ d }) => d).join('') }),
    ...labelled.flatMap(({ trigger }) => triggerLabels(viewport, trigger)),
  ];
}

/**
 * Where to draw a rig that has nothing to follow: in the middle of its level.
 * @param {CameraRig} rig
 * @returns {Shot}
 */
export function idleShot({ bounds, view_size, view_offset, mode }) {
  const centre = bounds ? mix(bounds.min, bounds.max, 0.5) : [0, 0];
  const corner = plus(centre, view_size, -0.5);
  return { timeMs: 0, corner, box: plus(centre, view_offset, -1), scale: 1, mode };
}

export class ShotLayer {
  #view = svg('rect', { class: 'camera-view' });
  #box = svg('rect', { class: 'camera-box' });
  #mode = svg('text', { class: 'camera-mode' });
  element = svg('g', { visibility: 'hidden' }, this.#view, this.#box, this.#mode);

  /**
   * @param {Viewport} viewport
   * @param {CameraRig} rig
   * @param {Shot} shot
   */
  draw(viewport, rig, { corner, box, scale, mode }) {
    const view = rectangle(viewport, corner, rig.view_size.map((size) => size * scale));
    set(this.element, { visibility: undefined });
    set(this.#view, view);
    set(this.#box, rectangle(viewport, plus(box, rig.box_size, -0.5), rig.box_size));
    const zoom = rig.framing ? `, view × ${scale.toFixed(2)}` : '';
    set(this.#mode, { x: view.x, y: view.y - 6 }).textContent = words(mode) + zoom;
  }
}
