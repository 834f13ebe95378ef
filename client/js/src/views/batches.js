// One asset at many places, and many targets at one instant.

import { invalid } from '../error.js';
import { c, check, f64, IN, u32 } from '../wasm/runtime.js';
import { collectColumns, placeColumns, prefillColumns } from './columns.js';

/** @import {Columns} from './columns.js' */
/** @import {Target} from './instance.js' */
/** @import {Viewpoint} from './viewpoint.js' */

/**
 * @typedef {object} TargetOptions
 * @property {Uint8Array} [failed] With this, a target that fails has a 1 here and its row left
 *   alone. Without it, the first such failure is thrown.
 * @property {number} [dimensions] The default is those of the first target that there is.
 */

/**
 * @param {Viewpoint} viewpoint
 * @param {string} name
 * @param {ArrayLike<number>} at
 * @param {Columns | undefined} out
 */
export function sampleAt(viewpoint, name, at, out) {
  if (typeof at !== 'object' || !(at?.length >= 0)) throw invalid('at', 'an array', at);
  const hold = viewpoint.hold(name);
  check(viewpoint.describe(hold));
  out ??= { position: new Float64Array(at.length * hold.dimensions) };
  const places = placeColumns(out, at.length, hold.dimensions, 8 * at.length);
  f64.set(at, places >>> 3);
  check(c.curvecast_sample_at(viewpoint.id, hold.id, places, at.length, IN));
  collectColumns();
  return out;
}

/**
 * @param {Viewpoint} viewpoint
 * @param {readonly Target[]} targets
 */
function firstDimensions(viewpoint, targets) {
  for (let i = 0; i < targets.length; ++i) {
    const hold = viewpoint.hold(targets[i]);
    if (viewpoint.describe(hold) === 0) return hold.dimensions;
  }
  return 1;
}

/**
 * @param {Viewpoint} viewpoint
 * @param {readonly Target[]} targets
 * @param {(Columns & TargetOptions) | undefined} out
 */
export function sampleTargets(viewpoint, targets, out) {
  if (!Array.isArray(targets)) throw invalid('targets', 'an array', targets);
  const count = targets.length;
  const dimensions = out?.dimensions ?? firstDimensions(viewpoint, targets);
  if (dimensions !== 1 && dimensions !== 2 && dimensions !== 3 && dimensions !== 4) {
    throw invalid('dimensions', 'from 1 to 4', dimensions);
  }
  out ??= { position: new Float64Array(count * dimensions) };
  const { failed } = out;
  if (failed && !(failed.length >= count)) {
    throw invalid('failed', `at least ${count} long`, failed.length);
  }
  const ids = placeColumns(out, count, dimensions, 8 * count);
  const statuses = ids + 4 * count;
  for (let i = 0; i < count; ++i) {
    const { id } = viewpoint.hold(targets[i]);
    u32[(ids >>> 2) + i] = id;
  }
  if (failed) prefillColumns();
  check(c.curvecast_sample_targets(viewpoint.id, ids, count, IN, failed ? statuses : 0));
  collectColumns();
  for (let i = 0; failed && i < count; ++i) failed[i] = u32[(statuses >>> 2) + i] === 0 ? 0 : 1;
  return out;
}
