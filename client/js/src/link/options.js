import { invalid } from '../error.js';
import { c, f64, IN, OUT, result, room, u32, withTexts } from '../wasm/runtime.js';

/**
 * Makes the runtime's replica for a live connection, and returns its handle.
 * @param {import('../replica.js').ConnectOptions} options
 */
export function openLink({ url, token, name, prefixes = [], historyMs = 0, overlay }) {
  if (!Array.isArray(prefixes)) throw invalid('prefixes', 'an array', prefixes);
  return withTexts((copy) => {
    const texts = [copy(String(url ?? ''), 'url'), copy(token ?? '', 'token'), copy(name, 'name')];
    const overlayText = copy(overlay ?? '', 'overlay');
    const names = prefixes.map((prefix, i) => copy(prefix, `prefixes[${i}]`));
    const list = room(4 * names.length);
    const spread = 1;
    u32.set(names, list >>> 2);
    u32.set([...texts, list, names.length, spread], IN >>> 2);
    f64[(IN + 24) >>> 3] = historyMs;
    u32.set(crypto.getRandomValues(new Uint32Array(2)), (IN + 32) >>> 2);
    u32[(IN + 40) >>> 2] = overlayText;
    return result(c.curvecast_open_link(IN, OUT));
  });
}
