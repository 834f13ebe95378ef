// Makes the stops, ranges, legs and junctions that name a marker follow it to its new name.

import { named } from '../assets.js';
import { randomId } from '../edits/delivery.js';
import { folderOf } from '../edits/references.js';
import { openSandbox } from '../live/sandbox.js';
import { storedUnder } from '../preview.js';
import { isInline, pathOf, pathsUnder } from '../views/space/paths.js';

/** @import {Asset} from '../messages.js' */
/** @import {Catalog} from '../views/view.js' */

/**
 * A field that can name a marker on the path `host`. `stops` is the list that a stop is in.
 * @typedef {{holder: any, field: string, host: Asset | undefined, stops?: object[]}} Mention
 */

/** @param {Asset | undefined} spec */
const markersOf = (spec) => (spec?.spline ?? spec?.route ?? spec?.mover?.route)?.markers ?? [];

/**
 * @param {Catalog} catalog
 * @param {Asset} spec
 * @param {string} marker
 * @returns {Mention[]}
 */
function mentionsIn(catalog, spec, marker) {
  const { spline, route, mover } = spec;
  /** @type {(holder: object, host: Asset | undefined) => Mention[]} */
  const ends = (holder, host) =>
    ['from_marker', 'to_marker'].map((field) => ({ holder, field, host }));
  const path = mover && pathOf(catalog, catalog.get(spec.name)?.spec);
  /** @type {Mention[]} */
  const all = [
    ...(spline?.points ?? []).flatMap(({ on }) =>
      (on ? { holder: on, field: 'marker', host: named(catalog, spec, on.spline) } : [])),
    ...((route ?? mover?.route)?.legs ?? [])
      .flatMap((leg) => ends(leg, named(catalog, spec, leg.spline))),
    ...(mover ? ends(mover, path) : []),
    ...(mover?.stops ?? [])
      .map((holder) => ({ holder, field: 'marker', host: path, stops: mover?.stops })),
  ];
  return all.filter(({ holder, field }) => holder[field] === marker);
}

/**
 * Whether a path passes one marker of the asset `owner`, and whether it passes others of that name.
 * @param {Catalog} catalog
 * @param {Asset | undefined} host
 * @param {Asset} owner
 * @param {number} index
 */
async function passes(catalog, host, owner, index) {
  const marker = markersOf(owner)[index];
  const under = pathsUnder(catalog, host);
  const namesakes = under.flatMap(markersOf).filter(({ name }) => name === marker.name);
  if (!namesakes.includes(marker)) return { it: false, others: true };
  if (namesakes.length === 1) return { it: true, others: false };
  // A route may leave out the stretches that some are on. In a copy of it, each gets a twin whose
  // name tells which it is, and a stop at that name is tried.
  const [it, others] = [randomId(), randomId()];
  const copies = storedUnder(catalog, under).map((stored) => {
    const spec = structuredClone(stored.spec);
    markersOf(stored.spec).forEach((each) => namesakes.includes(each) &&
      markersOf(spec).push({ ...each, name: each === marker ? it : others }));
    return { ...stored, spec };
  });
  const { name } = under[0];
  const path = isInline(under[0])
    ? { route: copies.find(({ spec }) => spec.name === name)?.spec.mover?.route }
    : { spline: name };
  const sandbox = await openSandbox(copies, () => 0);
  /** @param {string} twin */
  const has = (twin) => {
    const mover = { ...path, speed: 1, stops: [{ marker: twin }] };
    const asset = { name: folderOf(name) + twin, mover };
    return Boolean(sandbox.call('Sample', { queries: [{ target: { asset }, at: [0] }] })
      .results[0].samples);
  };
  try {
    return { it: has(it), others: has(others) };
  } finally {
    sandbox.close();
  }
}

/**
 * An edited spec, and then the other assets that must change because it has renamed markers.
 * @param {Catalog} catalog
 * @param {Asset} stored As the catalog has it.
 * @param {Asset} edited
 * @returns {Promise<Asset[]>}
 */
export async function withMarkersRenamed(catalog, stored, edited) {
  const [before, after] = [stored, edited].map(markersOf);
  const changed = new Map([[edited.name, edited]]);
  for (const [index, { name: from }] of before.length === after.length ? before.entries() : []) {
    const to = after[index].name;
    for (const other of from === to ? [] : [...catalog.all()]) {
      const spec = changed.get(other.spec.name) ?? other.spec;
      if (mentionsIn(catalog, spec, from).length === 0) continue;
      const copy = structuredClone(spec);
      for (const { holder, field, host, stops } of mentionsIn(catalog, copy, from)) {
        const { it, others } = await passes(catalog, host, stored, index);
        if (!it || (others && !stops)) continue;
        // A stop waits at every marker of its name, and must go on waiting at all of those.
        if (others) stops?.push({ ...holder, marker: to });
        else holder[field] = to;
        changed.set(copy.name, copy);
      }
    }
  }
  return [...changed.values()];
}
