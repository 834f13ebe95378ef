// Every place where one asset names another.

import { resolve } from '../assets.js';

/** @import {Asset} from '../messages.js' */

/** @param {string} name */
export const folderOf = (name) => name.slice(0, name.lastIndexOf('/') + 1);

/**
 * The objects of a spec that hold a reference, each with its field.
 * @param {Asset} spec
 * @returns {[Record<string, any>, string][]}
 */
function slotsOf({ spline, route, mover, dolly, track, frame_track, sequence }) {
  /** @type {(holders: (object | undefined)[] | undefined, field: string) => [any, string][]} */
  const each = (holders, field) => holders?.map((holder) => [holder, field]) ?? [];
  return [
    ...each(spline?.points.flatMap(({ on }) => on ?? []), 'spline'),
    ...each((route ?? mover?.route)?.legs, 'spline'),
    ...each([mover, dolly], 'spline'),
    ...each([mover], 'progress'),
    ...each([mover?.follows, dolly], 'mover'),
    ...each([dolly], 'look_at'),
    ...each([dolly], 'fov_track'),
    ...each(sequence?.clips, 'asset'),
    ...each([mover, track, frame_track, sequence], 'clock'),
  ].filter(([holder, field]) => holder?.[field]);
}

/**
 * The names that an asset needs, its clock too.
 * @param {Asset} spec
 */
export function referencesOf(spec) {
  return slotsOf(spec).map(([holder, field]) => resolve(spec.name, holder[field]));
}

/**
 * How the asset `from` names `target`: relatively if it can, so that a folder can be moved.
 * @param {string} from
 * @param {string} target
 */
export function referenceTo(from, target) {
  const folder = folderOf(from);
  return folder && target.startsWith(folder) ? `./${target.slice(folder.length)}` : target;
}

/**
 * A copy of a spec after some assets, perhaps itself, have had new names. A reference that still
 * leads to the right asset stays as it was written, and a relative one stays so if it can.
 * @param {Asset} spec
 * @param {Map<string, string>} names From old to new.
 * @param {string} [name] The copy's own.
 */
export function withNames(spec, names, name = names.get(spec.name) ?? spec.name) {
  const copy = { ...structuredClone(spec), name };
  const slots = slotsOf(copy);
  if (copy.camera_rig && copy.labels.follows) slots.push([copy.labels, 'follows']);
  for (const [holder, field] of slots) {
    const old = resolve(spec.name, holder[field]);
    const target = names.get(old) ?? old;
    if (resolve(name, holder[field]) === target) continue;
    holder[field] = holder[field].startsWith('./') ? referenceTo(name, target) : target;
  }
  return copy;
}
