// The tree of assets as a flat list of the rows that are not folded away.

import { KIND_NAMES, kindOf } from '../assets.js';

/** @import {Asset, Kind, StoredAsset} from '../messages.js' */

/**
 * A folder's `id` ends in "/", which no asset's name does, so both can have one name.
 * @typedef {{id: string, label: string, depth: number, kind?: Kind, open?: boolean, count: number
 *   }} Row
 */

/**
 * The ids of the folders around a name, outermost first.
 * @param {string} name
 */
export function foldersOf(name) {
  return [...name.matchAll(/\/(?!$)/g)].map(({ index }) => name.slice(0, index + 1));
}

/**
 * @param {Asset} spec
 * @param {string[]} words In lower case.
 */
function matches(spec, words) {
  if (words.length === 0) return true;
  const parts = [spec.name, KIND_NAMES[kindOf(spec)], ...Object.values(spec.labels)];
  const text = parts.join('\n').toLowerCase();
  return words.every((word) => text.includes(word));
}

/**
 * How well a name answers a search. Less is better.
 * @param {string} name
 * @param {string[]} words In lower case.
 */
function rankOf(name, words) {
  const whole = name.toLowerCase();
  const parts = whole.split('/');
  const leaf = parts[parts.length - 1];
  return words.reduce((sum, word) => sum + [
    whole === word, leaf === word || whole.endsWith(`/${word}`), leaf.startsWith(word),
    parts.includes(word), leaf.includes(word), whole.includes(word), true,
  ].indexOf(true), 0);
}

/**
 * The best matches first, with each folder kept together at the place of its best.
 * @param {Asset[]} specs In order of name.
 * @param {string[]} words
 */
function ranked(specs, words) {
  const best = specs.map((spec) => ({ spec, rank: rankOf(spec.name, words) }))
    .sort((a, b) => a.rank - b.rank);
  /** @type {Map<string, number>} */
  const places = new Map();
  return best.map(({ spec }, place) => {
    const path = foldersOf(spec.name).map((folder) => {
      if (!places.has(folder)) places.set(folder, place);
      return /** @type {number} */ (places.get(folder));
    });
    return { spec, path: [...path, place] };
  }).sort((a, b) => {
    const depth = a.path.findIndex((place, i) => place !== b.path[i]);
    return a.path[depth] - b.path[depth];
  }).map(({ spec }) => spec);
}

/**
 * @param {Iterable<StoredAsset>} assets In order of name, which keeps each folder together.
 * @param {string} query Words that must all be in an asset's name, kind or labels.
 * @param {(folder: string) => boolean} isOpen
 */
export function treeRows(assets, query, isOpen) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @type {Row[]} */
  const rows = [];
  /** @type {Row[]} */
  const around = [];
  /** @param {Row} row */
  const add = (row) => around.every(({ open }) => open) && rows.push(row);
  const found = Array.from(assets, ({ spec }) => spec).filter((spec) => matches(spec, words));
  for (const spec of words.length > 0 ? ranked(found, words) : found) {
    const { name } = spec;
    while (around.length > 0 && !name.startsWith(around[around.length - 1].id)) around.pop();
    const labels = name.split('/');
    for (let depth = around.length; depth < labels.length - 1; depth++) {
      const id = `${around.at(-1)?.id ?? ''}${labels[depth]}/`;
      const folder = { id, label: labels[depth], depth, open: isOpen(id), count: 0 };
      add(folder);
      around.push(folder);
    }
    for (const folder of around) folder.count += 1;
    const depth = around.length;
    add({ id: name, label: labels[depth], depth, kind: kindOf(spec), count: 1 });
  }
  return rows;
}
