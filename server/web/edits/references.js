// Every place where one asset names another.

import { resolve } from '../assets.js';
import { same } from './merge.js';

/** @import {Asset} from '../messages.js' */

/** @param {string} name */
export const folderOf = (name) => name.slice(0, name.lastIndexOf('/') + 1);

/**
 * The objects of a spec that hold a reference, each with its field.
 * @param {Asset} spec
 * @param {boolean} labels Whether to count the label that names the mover that a rig follows.
 * @returns {[Record<string, any>, string][]}
 */
function slotsOf(spec, labels) {
  const { spline, route, mover, dolly, track, frame_track, sequence, camera_rig } = spec;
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
    ...each(labels && camera_rig ? [spec.labels] : [], 'follows'),
  ].filter(([holder, field]) => holder?.[field]);
}

/**
 * The names that an asset needs, its clock too.
 * @param {Asset} spec
 */
export function referencesOf(spec, { labels = false } = {}) {
  return slotsOf(spec, labels).map(([holder, field]) => resolve(spec.name, holder[field]));
}

/**
 * The assets that need one, even through others, in order of name.
 * @param {import('../views/view.js').Catalog} catalog
 * @param {string} name
 */
export function usersOf(catalog, name) {
  const all = Array.from(catalog.all(), (stored) => ({ stored, needs: referencesOf(stored.spec) }));
  const names = new Set([name]);
  for (let count = 0; count < names.size;) {
    count = names.size;
    for (const { stored, needs } of all) {
      if (needs.some((each) => names.has(each))) names.add(stored.spec.name);
    }
  }
  names.delete(name);
  return all.map(({ stored }) => stored).filter(({ spec }) => names.has(spec.name));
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
  for (const [holder, field] of slotsOf(copy, true)) {
    const old = resolve(spec.name, holder[field]);
    const target = names.get(old) ?? old;
    if (resolve(name, holder[field]) === target) continue;
    holder[field] = holder[field].startsWith('./') ? referenceTo(name, target) : target;
  }
  return copy;
}

/**
 * The name that a delivery gives an asset, if it renames it.
 * @param {import('../views/view.js').Catalog} catalog As it is before the delivery.
 * @param {string} name
 * @param {import('../live/connection.js').Delivery} delivery
 */
export function newNameOf(catalog, name, { puts, deletes }) {
  const old = deletes.includes(name) && catalog.get(name)?.spec;
  const added = puts.filter(({ spec }) => !catalog.get(spec.name));
  if (!old || added.length !== 1) return undefined;
  const [{ spec }] = added;
  // With no folder, every reference is written in full.
  const [before, after] = [old, spec].map((each) => withNames(each, new Map(), ''));
  return same(before, after) ? spec.name : undefined;
}
