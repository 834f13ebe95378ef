// What a sequence's timeline shows of its clips and its cuts.

import { leaderOf, resolve, timingOf } from '../../assets.js';
import { brief } from '../../numbers.js';
import { enumText } from '../../field-text.js';

/** @import {Asset, Sequence} from '../../messages.js' */

/**
 * @typedef {object} Bar
 * @property {'cut' | 'clip'} kind
 * @property {number} index Among the sequence's cuts or clips.
 * @property {number} startMs
 * @property {number} endMs
 * @property {string} label
 * @property {number} [firstMs] Clips: the asset's own time at which one starts by default.
 */

/**
 * A bar for each stretch in which one camera is live.
 * @param {Sequence} sequence
 * @param {number} endMs
 * @returns {Bar[]}
 */
export function cutBars({ cuts }, endMs) {
  const order = [...cuts.keys()].sort((a, b) => cuts[a].time_ms - cuts[b].time_ms);
  return order.map((index, i) => ({
    kind: 'cut',
    index,
    startMs: i === 0 ? 0 : cuts[index].time_ms,
    endMs: cuts[order[i + 1]]?.time_ms ?? Math.max(endMs, cuts[index].time_ms),
    label: cuts[index].camera,
  }));
}

/** @type {WeakMap<Asset, number[]>} An asset that is built on an edited one is a new key. */
const knownPasses = new WeakMap();

/**
 * The times at which a clip of an asset starts by default, and at which its first pass ends.
 * @param {import('../../live/evaluator.js').Evaluator} evaluator
 * @param {Asset} spec
 */
function passOf(evaluator, spec) {
  const { name, track } = spec;
  if (track) return [0, track.keys[track.keys.length - 1].time_ms];
  const known = knownPasses.get(spec);
  if (known) return known;
  const { start_ms = 0, duration_ms } = evaluator.call('Measure', { target: { name } });
  const pass = [start_ms, start_ms + duration_ms];
  knownPasses.set(spec, pass);
  return pass;
}

/**
 * A bar for each clip. It covers the clip's `duration_ms`, or else one pass of its asset.
 * @param {import('../view.js').ViewContext} context
 * @param {Sequence} sequence
 * @returns {Bar[]}
 */
export function clipBars({ evaluator, catalog, name }, { clips }) {
  return clips.flatMap(({ asset, drives, start_ms, rate = 1, from_ms, duration_ms }, index) => {
    const spec = catalog.get(resolve(name, asset))?.spec;
    if (!spec) return [];
    const [firstMs, lastMs] = passOf(evaluator(), spec);
    const own = (spec.track ?? spec.frame_track)?.drives;
    const wrap = timingOf(leaderOf(catalog, spec))?.wrap ?? 'CLAMP';
    const words = [drives?.node || own?.node, drives?.property || own?.property, asset,
      rate !== 1 && `${brief(rate)}×`, wrap !== 'CLAMP' && enumText(wrap)];
    return {
      kind: 'clip',
      index,
      firstMs,
      startMs: start_ms,
      endMs: start_ms + (duration_ms ?? Math.max(0, lastMs - (from_ms ?? firstMs)) / rate),
      label: words.filter(Boolean).join(' · '),
    };
  });
}
