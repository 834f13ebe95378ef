// Straight lines between baked samples: what of them is on screen, and their SVG path data.

import { firstWhere } from '../graph/scale.js';
import { boxAround, gap, mix } from './vectors.js';

/** @typedef {import('./viewport.js').Viewport} Viewport */

// Lines are cut off this far outside the view, since browsers draw huge coordinates badly.
const CLIP_MARGIN_PX = 100;
// So many lines are found to be in or out of view at once.
const BLOCK = 64;

/**
 * The shares of the way from `a` to `b` between which the line is near the view (Liang-Barsky).
 * @param {number[]} a
 * @param {number[]} b
 * @param {Viewport} viewport
 * @param {number} margin
 */
function clip(a, b, viewport, margin) {
  let enter = 0;
  let leave = 1;
  for (let axis = 0; axis < 2; axis++) {
    const run = b[axis] - a[axis];
    const low = -margin - a[axis];
    const high = (axis === 0 ? viewport.width : viewport.height) + margin - a[axis];
    if (run === 0) {
      if (low > 0 || high < 0) return undefined;
    } else {
      enter = Math.max(enter, Math.min(low / run, high / run));
      leave = Math.min(leave, Math.max(low / run, high / run));
    }
  }
  return enter <= leave ? { enter, leave } : undefined;
}

/** @type {WeakMap<number[][], {middle: number[], radius: number}[]>} */
const knownBalls = new WeakMap();

/**
 * For each BLOCK lines of a long polyline, a ball around them.
 * @param {number[][]} positions
 */
function ballsOf(positions) {
  if (positions.length < 8 * BLOCK) return [];
  const balls = knownBalls.get(positions) ??
    Array.from({ length: Math.floor((positions.length - 1) / BLOCK) }, (_, i) => {
      const { min, max } = boxAround(positions.slice(i * BLOCK, (i + 1) * BLOCK + 1));
      return { middle: mix(min, max, 0.5), radius: gap(min, max) / 2 };
    });
  knownBalls.set(positions, balls);
  return balls;
}

/**
 * Each unbroken stretch near the view: its first and last vertex, and the shares of its first and
 * last line at which it enters and leaves.
 * @param {number[][]} positions
 * @param {Viewport} viewport
 */
export function visibleRuns(positions, viewport, margin = CLIP_MARGIN_PX) {
  /** @type {{first: number, last: number, enter: number, leave: number}[]} */
  const runs = [];
  const balls = ballsOf(positions);
  for (let first = 0, last; first < positions.length - 1; first = last) {
    const ball = first % BLOCK === 0 ? balls[first / BLOCK] : undefined;
    const [pixel, radiusPx] =
      ball ? [viewport.project(ball.middle), ball.radius * viewport.scale] : [];
    const outside = pixel && radiusPx !== undefined && !viewport.shows(pixel, margin + radiusPx);
    const inside = pixel && radiusPx !== undefined && viewport.shows(pixel, margin - radiusPx);
    last = first + (outside || inside ? BLOCK : 1);
    if (outside) continue;
    const part = inside ? { enter: 0, leave: 1 } :
      clip(viewport.project(positions[first]), viewport.project(positions[last]), viewport, margin);
    if (!part) continue;
    const run = runs.at(-1);
    if (run?.last === first && run.leave === 1) {
      run.last = last;
      run.leave = part.leave;
    } else {
      runs.push({ first, last, ...part });
    }
  }
  return runs;
}

/** @param {number[]} pixel */
export function pair([x, y]) {
  return `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;
}

/**
 * Leaves out what is off screen, and vertices within a pixel of the last one drawn.
 * @param {number[][]} positions
 * @param {Viewport} viewport
 */
export function pathData(positions, viewport) {
  const at = (/** @type {number} */ i) => viewport.project(positions[i]);
  let data = '';
  for (const { first, last, enter, leave } of visibleRuns(positions, viewport)) {
    let pen = mix(at(first), at(first + 1), enter);
    data += `M${pair(pen)}`;
    for (let i = first + 1; i < last; i++) {
      const next = at(i);
      if (Math.abs(next[0] - pen[0]) + Math.abs(next[1] - pen[1]) < 1) continue;
      pen = next;
      data += `L${pair(pen)}`;
    }
    data += `L${pair(mix(at(last - 1), at(last), leave))}`;
  }
  return data;
}

/**
 * The share of the way from `a` to `b` that is nearest to a pixel, and how near.
 * @param {number[]} a
 * @param {number[]} b
 * @param {number[]} pixel
 */
export function nearestOn(a, b, pixel) {
  const [runX, runY, x, y] = [b[0] - a[0], b[1] - a[1], pixel[0] - a[0], pixel[1] - a[1]];
  const share = Math.min(Math.max((x * runX + y * runY) / (runX ** 2 + runY ** 2 || 1), 0), 1);
  return { share, pixels: Math.hypot(x - share * runX, y - share * runY) };
}

/**
 * The place on the lines that is drawn nearest to a pixel.
 * @param {number[][]} positions
 * @param {Viewport} viewport
 * @param {number[]} pixel
 */
export function placeUnder(positions, viewport, pixel) {
  let best = { place: positions[0], pixels: Infinity };
  for (let i = 1; i < positions.length; i++) {
    const [a, b] = [viewport.project(positions[i - 1]), viewport.project(positions[i])];
    const { share, pixels } = nearestOn(a, b, pixel);
    if (pixels < best.pixels) best = { place: mix(positions[i - 1], positions[i], share), pixels };
  }
  return best.place;
}

/**
 * The part of a line between two distances along it.
 * @param {import('./curve.js').Line} line
 * @param {number} from
 * @param {number} to
 */
export function stretchOf({ positions, distances }, from, to) {
  const [start, end] = [from, to].map((distance) => {
    const i = firstWhere(positions.length - 2, (j) => distances[j + 1] > distance);
    const [a, b] = [positions[i], positions[i + 1] ?? positions[i]];
    // The end of a closed spline has no distance.
    const span = Number.isFinite(distances[i + 1]) ? distances[i + 1] - distances[i] : gap(a, b);
    return { i, position: mix(a, b, Math.min((distance - distances[i]) / (span || 1), 1)) };
  });
  return [start.position, ...positions.slice(start.i + 1, end.i + 1), end.position];
}
