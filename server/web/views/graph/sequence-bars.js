// What a sequence's timeline shows of its clips and its cuts.

import { leaderOf, resolve, timingOf } from '../../assets.js';
import { brief } from '../../numbers.js';
import { enumText } from './inspector.js';

/** @import {Asset, Sequence} from '../../messages.js' */

/** @typedef {{startMs: number, endMs: number, label: string, kind: 'cut' | 'clip'}} Bar */

/**
 * A bar for each stretch in which one camera is live.
 * @param {Sequence} sequence
 * @param {number} endMs
 * @returns {Bar[]}
 */
export function cutBars({ cuts }, endMs) {
  return [...cuts].sort((a, b) => a.time_ms - b.time_ms).map((cut, i, sorted) => ({
    startMs: i === 0 ? 0 : cut.time_ms,
    endMs: sorted[i + 1]?.time_ms ?? endMs,
    label: cut.camera,
    kind: 'cut',
  }));
}

/**
 * The times at which a clip of an asset starts by default, and at which its first pass ends.
 * @param {import('../view.js').Api} api
 * @param {Asset} spec
 * @param {AbortSignal} signal
 */
async function passOf(api, { name, track }, signal) {
  if (track) return [0, track.keys[track.keys.length - 1].time_ms];
  const { start_ms = 0, duration_ms } = await api.call('Measure', { target: { name } }, signal);
  return [start_ms, start_ms + duration_ms];
}

/**
 * A bar for each clip. It covers the clip's `duration_ms`, or else one pass of its asset.
 * @param {import('../view.js').ViewContext} context
 * @param {Sequence} sequence
 * @param {AbortSignal} signal
 */
export async function clipBars({ api, catalog, name }, { clips }, signal) {
  /** @type {Map<Asset, number[]>} */
  const passes = new Map();
  /** @type {Bar[]} */
  const bars = [];
  for (const { asset, drives, start_ms, rate = 1, from_ms, duration_ms } of clips) {
    const spec = catalog.get(resolve(name, asset))?.spec;
    if (!spec) continue;
    const [firstMs, lastMs] = passes.get(spec) ?? await passOf(api, spec, signal);
    passes.set(spec, [firstMs, lastMs]);
    const own = (spec.track ?? spec.frame_track)?.drives;
    const wrap = timingOf(leaderOf(catalog, spec))?.wrap ?? 'CLAMP';
    const words = [drives?.node || own?.node, drives?.property || own?.property, asset,
      rate !== 1 && `${brief(rate)}×`, wrap !== 'CLAMP' && enumText(wrap)];
    bars.push({
      startMs: start_ms,
      endMs: start_ms + (duration_ms ?? Math.max(0, lastMs - (from_ms ?? firstMs)) / rate),
      label: words.filter(Boolean).join(' · '),
      kind: 'clip',
    });
  }
  return bars;
}
