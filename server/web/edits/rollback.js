// What to publish to bring back the past. The API's own rollback takes a prefix, and so would take
// a folder of the same name along, and leave out what changed with the asset elsewhere.

import { partsOf } from '../assets.js';
import { editOf, RevisionLog } from '../revisions.js';
import { Clash, merge, same } from './merge.js';
import { referencesOf, usersOf } from './references.js';

/** @import {Api} from '../api.js' */
/** @import {Catalog} from '../catalog.js' */
/** @import {Asset, Change, StoredAsset} from '../messages.js' */
/** @import {Part} from './gesture.js' */

/** @typedef {{api: Api, catalog: Catalog}} Page */

const NAMES_A_CALL = 500;

/**
 * @param {Api} api
 * @param {string[]} names
 * @param {number} revision
 * @returns {Promise<Asset[]>}
 */
async function specsAt(api, names, revision) {
  const specs = [];
  for (let first = 0; first < names.length; first += NAMES_A_CALL) {
    const request = { names: names.slice(first, first + NAMES_A_CALL), moment: { revision } };
    /** @type {{assets: StoredAsset[]}} */
    const { assets } = await api.call('Get', request);
    specs.push(...assets.map(({ spec }) => spec));
  }
  return specs;
}

/**
 * The revisions after `since` that changed an asset, newest first, and how each did.
 * @param {Api} api
 * @param {string} name
 * @param {number} since
 */
async function editsSince(api, name, since) {
  const log = new RevisionLog(api, name);
  /** @param {import('../messages.js').Commit} commit */
  const reached = (commit) => Number(commit.revision) <= since;
  while (!log.complete && !log.commits.some(reached)) await log.fetchOlder(1, reached);
  return log.commits.flatMap((commit) => {
    const edit = !reached(commit) && editOf(commit, name);
    return edit ? [{ revision: Number(commit.revision), kind: edit.kind }] : [];
  });
}

/**
 * Adds the assets that `parts` refer to and that are gone, as they were at `revision`.
 * @param {Page} page
 * @param {Part[]} parts
 * @param {number} revision
 * @returns {Promise<Part[]>}
 */
async function withMissing({ api, catalog }, parts, revision) {
  const have = new Set(parts.map(({ name }) => name));
  const missing = [...new Set(parts.flatMap(({ after }) => (after ? referencesOf(after) : [])))]
    .filter((name) => !have.has(name) && !catalog.get(name));
  if (missing.length === 0) return parts;
  const added = (await specsAt(api, missing, revision)).map(addition);
  return withMissing({ api, catalog }, [...parts, ...added], revision);
}

/** @type {(after: Asset) => Part} */
const addition = (after) => ({ name: after.name, before: undefined, after, expected: '0' });

/** @param {Asset} spec */
const withoutPlaces = (spec) => JSON.parse(JSON.stringify(spec,
  (key, value) => (/^(from_|to_)?(point|distance)$/.test(key) ? undefined : value)));

/**
 * The paths whose edits since `revision` did nothing to an asset but keep its places. Its old
 * places would be wrong on them as they are now.
 * @param {Page} page
 * @param {string} name
 * @param {number} revision
 * @param {Set<number>} together The revisions since then that changed the asset.
 */
async function pathsThatMoved({ api, catalog }, name, revision, together) {
  const spec = catalog.get(name)?.spec;
  const under = new Set(spec ? partsOf(spec) : []);
  const paths = [];
  for (const part of under) {
    const stored = catalog.get(part);
    for (const deeper of stored ? partsOf(stored.spec) : []) under.add(deeper);
    if (!stored?.spec.spline || Number(stored.revision) <= revision) continue;
    const shared = (await editsSince(api, part, revision))
      .findLast((edit) => edit.kind === 'CHANGED' && together.has(edit.revision));
    if (!shared) continue;
    const [[before], [after]] = await Promise.all(
      [shared.revision - 1, shared.revision].map((at) => specsAt(api, [name], at)));
    if (same(withoutPlaces(before), withoutPlaces(after))) paths.push(stored);
  }
  return paths;
}

/**
 * Makes an asset what it was. In what is built on it, such as a mover whose stops were renumbered,
 * this reverses what changed in the same revisions, and keeps any other change. Rolling that mover
 * back does the same to its spline.
 * @param {Page} page
 * @param {string} name
 * @param {number} revision
 * @param {string} expected The asset's revision as the user last saw it.
 * @returns {Promise<Part[]>}
 */
export async function rollbackParts(page, name, revision, expected) {
  const { api, catalog } = page;
  const [after] = await specsAt(api, [name], revision);
  const parts = [{ name, before: catalog.get(name)?.spec, after, expected }];
  const together = new Set((await editsSince(api, name, revision))
    .filter(({ kind }) => kind === 'CHANGED').map((edit) => edit.revision));
  const paths = await pathsThatMoved(page, name, revision, together);
  const users = [name, ...paths.map(({ spec }) => spec.name)].flatMap((of) => usersOf(catalog, of));
  const changed = [...new Set([...paths, ...users])]
    .filter((stored) => stored.spec.name !== name && Number(stored.revision) > revision);
  for (const stored of changed) {
    const other = stored.spec.name;
    const own = await editsSince(api, other, revision);
    let spec = stored.spec;
    for (let i = 0; i < own.length && own[i].kind === 'CHANGED'; i++) {
      const last = own[i].revision;
      if (!together.has(last)) continue;
      while (own[i + 1]?.kind === 'CHANGED' && together.has(own[i + 1].revision)) i++;
      const [[from], [to]] = await Promise.all(
        [last, own[i].revision - 1].map((at) => specsAt(api, [other], at)));
      try {
        spec = merge(from, to, spec);
      } catch (error) {
        if (!(error instanceof Clash)) throw error;
        throw new Error(`${other} changed along with ${name} in revision ${last}, and the same ` +
          'fields have been edited since. Roll that back first.');
      }
    }
    if (spec === stored.spec) continue;
    parts.push({ name: other, before: stored.spec, after: spec, expected: stored.revision });
  }
  return withMissing(page, parts, revision);
}

/**
 * Brings back what a revision deleted and is still gone, with whatever that needs.
 * @param {Page} page
 * @param {number} revision
 * @param {string} [only] One asset's name. Unset means all.
 * @returns {Promise<Part[]>}
 */
export async function restoreParts(page, revision, only) {
  const { api, catalog } = page;
  const names = only ? [only] : [];
  for (let page_token = ''; !only;) {
    /** @type {{changes: Change[], next_page_token: string}} */
    const diff = await api.call('Diff',
      { from_revision: revision - 1, to_revision: revision, page_token });
    for (const { name, kind } of diff.changes) {
      if (kind === 'DELETED' && !catalog.get(name)) names.push(name);
    }
    page_token = diff.next_page_token;
    if (!page_token) break;
  }
  return withMissing(page, (await specsAt(api, names, revision - 1)).map(addition), revision - 1);
}
