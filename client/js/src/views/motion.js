import { f64, newNumbers, OUT, readNumbers, u32 } from '../wasm/runtime.js';

/** All about a mover at one instant. Make one to give to `view.move` again and again. */
export class Motion {
  /** @type {number[]} This and the next three have the mover's dimensions. */
  position = [];
  /** @type {number[]} Per second. Zero while it waits, and once it is done. */
  velocity = [];
  /** @type {number[]} The way that it faces. */
  direction = [];
  /** @type {number[]} Once it is done, the exit speed along its last direction. */
  push = [];
  /** 2D only: the angle of `direction` from +X towards +Y, in radians. */
  heading = NaN;
  /** @type {number[]} 3D only. */
  up = [];
  /** @type {number[]} 3D only: (x, y, z, w), which turns +Z to `direction` and +Y to `up`. */
  orientation = [];
  /** Where it is on the path, by the spline's parameter. */
  u = NaN;
  distance = NaN;
  /** How many passes came before this one. */
  lap = NaN;
  /** From the spline's start, counting every pass. Sort by it for a running order. */
  travelled = NaN;
  done = false;
}

/**
 * @param {number} index
 * @param {number} count
 * @param {number[]} last
 */
function refill(index, count, last) {
  return last.length === count ? readNumbers(index, count, last) : newNumbers(index, count);
}

/**
 * Reads the curvecast_motion in OUT.
 * @param {Motion} out
 */
export function readMotion(out) {
  const at = OUT >>> 3;
  const dimensions = u32[(OUT + 228) >>> 2];
  out.position = refill(at, dimensions, out.position);
  out.velocity = refill(at + 4, dimensions, out.velocity);
  out.direction = refill(at + 8, dimensions, out.direction);
  out.push = refill(at + 12, dimensions, out.push);
  out.heading = f64[at + 16];
  out.up = refill(at + 17, dimensions === 3 ? 3 : 0, out.up);
  out.orientation = refill(at + 20, dimensions === 3 ? 4 : 0, out.orientation);
  out.u = f64[at + 24];
  out.distance = f64[at + 25];
  out.lap = f64[at + 26];
  out.travelled = f64[at + 27];
  out.done = u32[(OUT + 224) >>> 2] !== 0;
  return out;
}
