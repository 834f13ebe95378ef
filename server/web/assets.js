// What can be read off an asset's spec, and off those that it names.

/** @import {Asset, Kind} from './messages.js' */
/** @import {Catalog} from './views/view.js' */

export const MAIN_CLOCK = 'main';

/** @type {Record<Kind, string>} */
export const KIND_NAMES = {
  spline: 'spline',
  route: 'route',
  mover: 'mover',
  track: 'track',
  frame_track: 'frame track',
  camera_rig: 'camera rig',
  dolly: 'dolly',
  sequence: 'sequence',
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
 * The asset that a reference in `from` stands for.
 * @param {Catalog} catalog
 * @param {Asset} from
 * @param {string | undefined} reference
 */
export function named(catalog, from, reference) {
  return reference ? catalog.get(resolve(from.name, reference))?.spec : undefined;
}

/**
 * The asset whose timing this one has: the head of a carriage's train, what moves a dolly, or else
 * itself.
 * @param {Catalog} catalog
 * @param {Asset} spec
 */
export function leaderOf(catalog, spec) {
  for (let leader = spec; ;) {
    const { mover, dolly } = leader;
    const reference = dolly?.mover || dolly?.look_at || dolly?.fov_track || mover?.follows?.mover;
    const next = named(catalog, leader, reference);
    if (!next) return leader;
    leader = next;
  }
}

/** @param {Asset} spec */
export const timingOf = (spec) => spec.mover ?? spec.track ?? spec.frame_track ?? spec.sequence;

/**
 * The clock that an asset plays by. A clock's is itself.
 * @param {Catalog} catalog
 * @param {Asset} spec
 */
export function clockOf(catalog, spec) {
  if (spec.clock) return spec.name;
  const leader = leaderOf(catalog, spec);
  return resolve(leader.name, timingOf(leader)?.clock || MAIN_CLOCK);
}

/**
 * Whether an asset rests until an instance plays it.
 * @param {Catalog} catalog
 * @param {Asset} spec
 */
export function waitsToPlay(catalog, spec) {
  return timingOf(leaderOf(catalog, spec))?.wait_to_play ?? false;
}

/** The row of the side panel that says so. */
export const WAITING_FACT = /** @type {[string, string]} */ (['Plays', 'waits to be played']);

/**
 * The row of the side panel that says what a track drives, if it says.
 * @param {import('./messages.js').Binding | undefined} drives
 * @returns {[string, string][]}
 */
export function drivesFacts(drives) {
  const text = [drives?.node, drives?.property].filter(Boolean).join(' · ');
  return text ? [['Drives', text]] : [];
}

/**
 * The names of the assets that this one is built on, each once. Its clock is not among them.
 * @param {Asset} spec
 */
export function partsOf({ name, spline, route, mover, dolly, sequence }) {
  const references = [
    ...(spline?.points.flatMap(({ on }) => on?.spline ?? []) ?? []),
    ...((route ?? mover?.route)?.legs.map((leg) => leg.spline) ?? []),
    mover?.spline, mover?.progress, mover?.follows?.mover,
    dolly?.mover, dolly?.spline, dolly?.look_at, dolly?.fov_track,
    ...(sequence?.clips.map((clip) => clip.asset) ?? []),
  ];
  return [...new Set(references.flatMap((part) => (part ? [resolve(name, part)] : [])))];
}
