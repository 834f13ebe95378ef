// What replay.c does, with the WebAssembly build.

import { WasmRuntime } from './wasm_runtime.js';

/** Returns a line for each tick. A record has `tickMs`, which is 0 for a message, and `bytes`. */
export async function replayInWasm(file, records, names) {
  const wasm = await WasmRuntime.load(file);
  const replica = wasm.openLink({ spread: 1 });
  const view = wasm.make('create_view');
  const movers = wasm.make('create_movers', '', 3);
  const targets = names.map((name) => wasm.make('create_target', name));
  let watch;
  const open = (socket, forProbes) => {
    if (!forProbes) watch = socket;
    wasm.call('link_opened', replica, socket, 0);
  };
  wasm.pump(replica, 0, { open, send() {} });

  const [positions, velocities] = [wasm.out + 1024, wasm.out + 2048];
  const columns = new Uint32Array([positions, velocities, 0, 0, 0, 0, 0, 0, 3, 16]).buffer;
  const bits = (at, count) => `${wasm.memory.toString('hex', at, at + 8 * count)} `;
  const lines = [];
  for (const { tickMs, bytes } of records) {
    if (tickMs === 0) {
      wasm.call('link_received', replica, watch, bytes, bytes.length, 0);
      while (wasm.make('work', replica, 0));
      continue;
    }
    wasm.call('set_view', view, replica, tickMs, bytes, 0);
    const values = targets.map((target) => {
      wasm.make('describe', view, target);
      wasm.call('get_value', view, target, positions, wasm.word(1));
      return bits(positions, wasm.word(1));
    });
    const count = wasm.make('sample_movers', view, movers, columns);
    lines.push(values.join('') + bits(positions, 3 * count) + bits(velocities, 3 * count));
  }
  return lines;
}
