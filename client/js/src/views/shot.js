import { f64, OUT, readNumbers } from '../wasm/runtime.js';

/** What a 3D camera shows at one instant. Make one to give to `view.shot` again and again. */
export class Shot {
  position = [0, 0, 0];
  /** The way that it looks. */
  direction = [0, 0, 1];
  up = [0, 1, 0];
  /** (x, y, z, w), which turns +Z to `direction` and +Y to `up`. */
  orientation = [0, 0, 0, 1];
  /** The vertical field of view, in radians. */
  fov = NaN;
  /** Where it is on its rail, by the spline's parameter. */
  u = NaN;
  distance = NaN;
}

/**
 * Reads the curvecast_shot in OUT.
 * @param {Shot} out
 */
export function readShot(out) {
  const at = OUT >>> 3;
  readNumbers(at, 3, out.position);
  readNumbers(at + 3, 3, out.direction);
  readNumbers(at + 6, 3, out.up);
  readNumbers(at + 9, 4, out.orientation);
  out.fov = f64[at + 13];
  out.u = f64[at + 14];
  out.distance = f64[at + 15];
  return out;
}
