// What can be read off an asset's spec.

/** @import {Asset, Kind} from './messages.js' */

export const MAIN_CLOCK = 'main';

/** @type {Record<Kind, string>} */
export const KIND_NAMES = {
  spline: 'spline',
  mover: 'mover',
  track: 'track',
  frame_track: 'frame track',
  camera_rig: 'camera rig',
  clock: 'clock',
};

const KINDS = /** @type {Kind[]} */ (Object.keys(KIND_NAMES));

/** @param {Asset} spec */
export function kindOf(spec) {
  return /** @type {Kind} */ (KINDS.find((kind) => spec[kind]));
}

/**
 * The name that a reference in the asset `from` stands for.
 * @param {string} from
 * @param {string} reference
 */
export function resolve(from, reference) {
  if (!reference.startsWith('./')) return reference;
  return from.slice(0, from.lastIndexOf('/') + 1) + reference.slice(2);
}

/**
 * The clock that an asset plays by. A clock's is itself.
 * @param {Asset} spec
 */
export function clockOf(spec) {
  if (spec.clock) return spec.name;
  return resolve(spec.name, (spec.mover ?? spec.track ?? spec.frame_track)?.clock || MAIN_CLOCK);
}

/**
 * The spline and the progress track of a mover. Other assets have none.
 * @param {Asset} spec
 */
export function partsOf({ name, mover }) {
  return [mover?.spline, mover?.progress].flatMap((part) => (part ? [resolve(name, part)] : []));
}
