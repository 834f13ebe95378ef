// What replay.c does, with the WebAssembly build.

import { WasmRuntime } from './wasm_runtime.js';

/** The bytes of a struct that has some doubles, and then some words. */
const struct = (doubles, words) =>
  Buffer.concat(
    [new Float64Array(doubles), new Uint32Array(words)].map((part) => Buffer.from(part.buffer)),
  );

/** As instancesFrom in recorded.test.js. */
function startShunter(wasm, view) {
  wasm.make('get_stamp', view);
  const timeMs = wasm.memory.readDoubleLE(wasm.out + 16);
  const options = struct([...Array(11).fill(0), 3], [1, 0, 0]);
  const shunter = wasm.make('start_instance', view, 'rail/shunter', options);
  wasm.memory.write('rail/siding\0', wasm.out);
  wasm.call('steer_instance', view, shunter, struct([0, 0, 0, 0], [0, 0, 0, wasm.out]));
  wasm.call('steer_instance', view, shunter, struct([-0.5, 900, timeMs + 1500, 0], [3, 0, 0, 0]));
  return shunter;
}

function startScene(wasm, view) {
  const options = struct([0, 0.9, 1.5, 0, 0.6, 0, 0.8, 7, 8, 9, 0, 0], [0, 0, 0]);
  return wasm.make('start_instance', view, 'scene', options);
}

/** Returns a line for each tick. A record has `tickMs`, which is 0 for a message, and `bytes`. */
export async function replayInWasm(file, records, names) {
  const wasm = await WasmRuntime.load(file);
  const replica = wasm.openLink({ spread: 1 });
  const view = wasm.make('create_view');
  const movers = wasm.make('create_movers', '', 3);
  const targets = names.map((name) => wasm.make('create_target', name));
  const dolly = wasm.make('create_target', 'rail/dolly');
  const scene = wasm.make('create_target', 'scene');
  let shunter;
  let placed;
  let watch;
  const open = (socket, forProbes) => {
    if (!forProbes) watch = socket;
    wasm.call('link_opened', replica, socket, 0);
  };
  wasm.pump(replica, 0, { open, send() {} });

  const [positions, velocities, travelled] = [1024, 2048, 3072].map((offset) => wasm.out + offset);
  const columns = struct([], [positions, velocities, 0, 0, 0, 0, travelled, 0, 0, 3, 16]);
  const bits = (at, count) => `${wasm.memory.toString('hex', at, at + 8 * count)} `;
  const poseBits = (target, world) => {
    const arrays = [1, 2, 3, 4, 5].map((place) => wasm.out + 512 * place);
    wasm.make('get_pose', view, target, struct([], [...arrays, 0, world, 4, 4]));
    return [
      bits(wasm.out, 2),
      ...[3, 4, 3, 16].map((width, i) => bits(arrays[i], width * wasm.word(6))),
      ...Array.from({ length: wasm.word(7) }, (_, row) => bits(arrays[4] + 32 * row, 1)),
    ].join('');
  };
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
    values.push(bits(positions, 3 * count), bits(velocities, 3 * count), bits(travelled, count));
    wasm.make('get_shot', view, dolly, 0);
    values.push(bits(wasm.out, 14), poseBits(scene, 0));
    if (bytes.length === 0) {
      wasm.make('get_motion', view, (shunter ??= startShunter(wasm, view)));
      values.push(bits(wasm.out, 3).trim(), bits(wasm.out + 8 * 27, 1));
      values.push(poseBits((placed ??= startScene(wasm, view)), 1));
    }
    lines.push(values.join(''));
  }
  return lines;
}
