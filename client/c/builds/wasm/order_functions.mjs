// Usage: node order_functions.mjs FROM.wasm TO.wasm
// Puts functions that look alike side by side, such as the copies of a template. gzip sees only the
// last 32 KB, so this takes a fifteenth off the download.

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';

// wasm-opt has put the most called first, where an index takes one byte.
const FIXED = 128;
const WINDOW_BYTES = 20_000;

/**
 * The bodies of a module's functions.
 * @param {Buffer} bytes
 */
function bodiesIn(bytes) {
  let at = 8;
  const size = () => {
    let value = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      more = bytes[at] > 127;
      value |= (bytes[at++] & 127) << shift;
    }
    return value;
  };
  const CODE_SECTION = 10;
  while (bytes[at++] !== CODE_SECTION) at = size() + at;
  size();
  return Array.from({ length: size() }, () => {
    const length = size();
    return bytes.subarray(at, (at += length));
  });
}

/**
 * Each next function is the one that has the largest share of its six-byte runs in the window.
 * @param {Buffer[]} bodies
 */
function orderOf(bodies) {
  /** @type {Map<number, {owners: number[], inWindow: number}>} */
  const known = new Map();
  const runs = bodies.map((body, index) => {
    const own = new Set();
    for (let i = 0; i + 6 <= body.length; i++) own.add(body.readUIntLE(i, 6));
    return [...own].map((key) => {
      const run = known.get(key) ?? { owners: [], inWindow: 0 };
      known.set(key, run);
      run.owners.push(index);
      return run;
    });
  });
  const shared = new Float64Array(bodies.length);
  const count = (/** @type {number} */ index, /** @type {number} */ step) => {
    for (const run of runs[index]) {
      const changes = (run.inWindow += step) === (step > 0 ? 1 : 0);
      // What is everywhere says nothing.
      if (changes && run.owners.length < 200) for (const owner of run.owners) shared[owner] += step;
    }
  };

  const order = [...bodies.keys()];
  const share = (/** @type {number} */ i) => shared[order[i]] / (runs[order[i]].length + 8);
  for (let next = FIXED, oldest = FIXED, bytes = 0; next < order.length; next++) {
    let best = next;
    for (let i = next; i < order.length; i++) if (share(i) > share(best)) best = i;
    order.splice(next, 0, ...order.splice(best, 1));
    count(order[next], 1);
    for (bytes += bodies[order[next]].length; bytes > WINDOW_BYTES && oldest < next; oldest++) {
      count(order[oldest], -1);
      bytes -= bodies[order[oldest]].length;
    }
  }
  return order;
}

const [file, result] = process.argv.slice(2);
const text = execFileSync('wasm-dis', [file], { encoding: 'latin1', maxBuffer: 1 << 30 });
const [head, ...functions] = text.slice(0, text.lastIndexOf('\n)')).split(/(?=\n \(func )/);
const ordered = orderOf(bodiesIn(readFileSync(file))).map((index) => functions[index]);
writeFileSync(`${file}.wat`, `${head}${ordered.join('')}\n)`, 'latin1');
execFileSync('wasm-as', ['--all-features', `${file}.wat`, '-o', result]);
