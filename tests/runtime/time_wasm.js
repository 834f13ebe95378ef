// For the benchmark: prints the least nanoseconds that a point of the spline "walk" takes.
//
//   time_wasm.js WASM PACK DISTANCES single|batch

import { readFileSync } from 'node:fs';

import { WasmRuntime } from './wasm_runtime.js';

const [wasmFile, packFile, distancesFile, mode] = process.argv.slice(2);
const wasm = await WasmRuntime.load(wasmFile);
const pack = readFileSync(packFile);
const view = wasm.make('create_view');
wasm.call('set_view', view, wasm.make('open_pack', pack, pack.length, 0), 345, 0, 0);
const walk = wasm.make('create_target', 'walk');

const {
  curvecast_allocate: allocate,
  curvecast_get_value_at: valueAt,
  curvecast_sample_at: sampleAt,
} = wasm.exports;
const distances = new Float64Array(new Uint8Array(readFileSync(distancesFile)).buffer);
const count = distances.length;
const [at, out, columns] = [allocate(8 * count), allocate(24 * count), allocate(44)];
new Float64Array(wasm.exports.memory.buffer, at).set(distances);
new Uint32Array(wasm.exports.memory.buffer, columns).set([out, 0, 0, 0, 0, 0, 0, 0, 0, 3, count]);

function single() {
  let status = 0;
  for (let i = 0; i < count; i++) status |= valueAt(view, walk, distances[i], out + 24 * i, 3);
  return status;
}
const run = mode === 'single' ? single : () => sampleAt(view, walk, at, count, columns);

let bestMs = Infinity;
for (let turn = 0; turn < 200; turn++) {
  const start = performance.now();
  for (let i = 0; i < 25; i++) if (run() !== 0) throw new Error('a call failed');
  bestMs = Math.min(bestMs, performance.now() - start);
}
console.log((bestMs * 1e6) / 25 / count);
