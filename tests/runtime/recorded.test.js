// A recorded stream of live edits gives the server's bits at every tick, on every build.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { eventually } from '../web/support/eventually.js';
import { ROOT, Server } from '../web/support/programs.js';
import { WebSocket } from '../web/support/web_socket.js';
import { buildIn, unpack } from './packages.js';
import { replayInWasm } from './replay_wasm.js';
import { WasmRuntime } from './wasm_runtime.js';

const TICK_MS = 1000 / 60;
const CLOCKS = ['', 'match/1', 'match/2'];
const NAMES = ['door', 'flag', 'hinge', 'lane/cart', 'rail/eased', 'rail/steady', 'rail/wagon'];
/** The replays know these by name too. The shunter and the scene are played as instances. */
const [DOLLY, SHUNTER, SIDING] = ['rail/dolly', 'rail/shunter', 'rail/siding'];
const SCENE = 'scene';

const rail = (rise, count = 40) => ({
  name: 'rail/track',
  spline: {
    closed: true,
    markers: [{ name: 'exit', distance: 30 }],
    points: Array.from({ length: count }, (_, i) => {
      const angle = (2 * Math.PI * i) / count;
      return {
        position: [50 * Math.cos(angle), rise * Math.sin(3 * angle), 30 * Math.sin(angle)],
        roll: i / 99,
        channels: { limit: 60 + 30 * Math.sin(2 * angle) },
      };
    }),
  },
});
const lane = (reach) => ({
  name: 'lane/path',
  spline: {
    kind: 'LINEAR',
    points: [
      [0, 0],
      [reach, 1],
      [reach, 9],
    ].map((position) => ({ position })),
  },
});
const steady = (speed) => ({
  name: 'rail/steady',
  mover: { spline: './track', speed, wrap: 'LOOP' },
});
const door = (height) => ({
  name: 'door',
  track: {
    wrap: 'PING_PONG',
    keys: [
      { value: [0], interp: 'EASED', ease: 'ELASTIC_IN_OUT' },
      { time_ms: 710, value: [height] },
    ],
  },
});
const LEVEL = [
  rail(5),
  lane(7),
  steady(40),
  door(3),
  { name: 'match/1', clock: {} },
  { name: 'match/2', clock: {} },
  {
    name: 'rail/eased',
    mover: {
      spline: './track',
      duration_ms: 2100,
      ease: 'SINE_IN_OUT',
      side_offset: 1.5,
      wrap: 'PING_PONG',
    },
  },
  {
    name: 'lane/cart',
    mover: { spline: './path', speed: 9, wrap: 'PING_PONG', stops: [{ point: 1, wait_ms: 150 }] },
  },
  {
    name: SIDING,
    spline: {
      points: [
        { on: { spline: './track', marker: 'exit' } },
        { position: [10, 9, 60] },
        { position: [-90, 0, 200] },
      ],
    },
  },
  {
    name: 'rail/branch',
    route: { legs: [{ spline: './track', to_marker: 'exit' }, { spline: './siding' }] },
  },
  {
    name: 'rail/engine',
    mover: {
      spline: './branch',
      wrap: 'PING_PONG',
      drive: { top_speed: 80, acceleration: 70, cornering: 90, limit: 'limit' },
    },
  },
  { name: 'rail/wagon', mover: { follows: { mover: './engine', behind: 6 } } },
  { name: SHUNTER, mover: { spline: './track', speed: 31, wait_to_play: true } },
  { name: DOLLY, dolly: { spline: './siding', look_at: './steady', fov: 0.7 } },
  { name: 'flag', frame_track: { wrap: 'LOOP', strip: { first: 1, count: 5, frame_ms: 70 } } },
  {
    name: 'hinge',
    track: {
      rotation: true,
      wrap: 'LOOP',
      keys: [{ value: [0, 0, 0, 1] }, { time_ms: 900, value: [0.6, 0, 0.8, 0] }],
    },
  },
  {
    name: SCENE,
    sequence: {
      wrap: 'PING_PONG',
      duration_ms: 1300,
      nodes: [
        { name: 'lid', parent: 'car', translation: [0.1, 2, -1] },
        { name: 'car', scale: [1, -2, 0.3] },
        { name: 'chase', parent: 'lid', translation: [0, 3, -8], camera: { fov: 1.1 } },
        { name: 'wide' },
      ],
      clips: [
        { asset: 'rail/eased', drives: { node: 'car' }, start_ms: 170, rate: 1.3 },
        { asset: 'hinge', drives: { node: 'lid', property: 'rotation' }, from_ms: 55 },
        { asset: 'door', drives: { node: 'chase', property: 'euler.x' }, rate: 0.7 },
        { asset: 'flag', drives: { node: 'lid' } },
        { asset: DOLLY, drives: { node: 'wide' } },
      ],
      cuts: [{ camera: 'wide' }, { time_ms: 600, camera: 'chase' }],
    },
  },
];
const EDITS = [
  {
    clock_operations: [
      { name: 'match/1', rate: 0.73 },
      { name: 'match/2', seek_ms: 12345.6 },
    ],
  },
  { puts: [steady(57)], blend_ms: 500 },
  { puts: [rail(11), door(5)], blend_ms: 700 },
  { clock_operations: [{ name: 'match/1', paused: true }] },
  { puts: [lane(12)], blend_ms: 300 },
  { puts: [rail(2, 3000)], blend_ms: 400 },
  {
    clock_operations: [
      { name: 'match/1', paused: false },
      { name: 'match/2', seek_ms: 0 },
    ],
  },
  { rollback: { prefix: 'rail', revision: 3 }, blend_ms: 600 },
];

/** Follows `server` with the WebAssembly build. Each tick is recorded as soon as it is settled. */
async function startRecording(t, server, wasmFile) {
  const wasm = await WasmRuntime.load(wasmFile);
  const replica = wasm.openLink();
  const view = wasm.make('create_view');
  const recording = { records: [], tickMs: (await server.call('Probe')).send_ms };
  const isSettled = () => {
    wasm.make('get_state', replica);
    if (!wasm.word(5)) return false;
    wasm.call('set_view', view, replica, recording.tickMs, 0, 0);
    wasm.make('get_stamp', view);
    return wasm.word(6) !== 0;
  };

  const sockets = new Map();
  const pump = () =>
    wasm.pump(replica, performance.now(), {
      open,
      send: (id, bytes) => sockets.get(id).send(bytes),
    });
  function open(id, forProbes) {
    const socket = new WebSocket(`${server.url}/v1/sync`);
    sockets.set(id, socket);
    socket.on('open', () => wasm.call('link_opened', replica, id, performance.now()));
    socket.on('message', (bytes) => {
      wasm.call('link_received', replica, id, bytes, bytes.length, performance.now());
      if (forProbes) return;
      recording.records.push({ tickMs: 0, bytes });
      for (; isSettled(); recording.tickMs += TICK_MS) {
        recording.records.push(
          ...CLOCKS.map((clock) => ({ tickMs: recording.tickMs, bytes: Buffer.from(clock) })),
        );
      }
    });
  }
  const timer = setInterval(pump, 10);
  recording.stop = () => {
    clearInterval(timer);
    sockets.forEach((socket) => socket.removeAllListeners('message').terminate());
  };
  t.after(recording.stop);
  await eventually(() => recording.records.length > 0, 'the snapshot');
  return recording;
}

/** The instances that the replays make on their first tick, by starting and steering them. */
async function instancesFrom(server, { tickMs }) {
  const queries = [{ target: { name: 'main' }, now: true }];
  const { results } = await server.call('Sample', { moment: { server_ms: tickMs }, queries });
  const [startMs] = results[0].samples.value;
  const started = { start_ms: startMs, revision: results[0].revision };
  const transform = { scale: 1.5, rotation: [0, 0.6, 0, 0.8], translation: [7, 8, 9] };
  const scene = { ...started, target: { name: SCENE }, rate: 0.9, transform };
  const shunter = {
    ...started,
    target: { name: SHUNTER },
    start_distance: 3,
    changes: [
      { time_ms: startMs, spline: SIDING },
      { time_ms: startMs + 1500, rate: -0.5, ramp_ms: 900 },
    ],
  };
  return { shunter, scene };
}

/** What the replays should print for a tick. */
async function serversLine(server, { tickMs, bytes }, { shunter, scene }) {
  const moment = { server_ms: tickMs, clock: bytes.toString() };
  const bits = (numbers) => `${Buffer.from(new Float64Array(numbers).buffer).toString('hex')} `;
  const queries = [...NAMES, DOLLY].map((name) => ({
    target: { name },
    now: true,
    all_columns: true,
  }));
  const posed = ['VALUE', 'FOV', 'TRANSLATION', 'ROTATION', 'SCALE', 'MATRIX', 'CHANNELS'];
  const poseBits = ({ samples: { value, fov, translation, rotation, scale, matrix, channels } }) =>
    [[...value, ...fov], translation, rotation, scale, matrix]
      .concat(channels.map(({ values }) => values)).map(bits).join('');
  queries.push({ target: { name: SCENE }, now: true, columns: posed });
  const { results } = await server.call('Sample', { moment, queries });
  const pose = results.pop();
  const { groups: placed } = await server.call('SampleScene', {
    moment: { server_ms: tickMs },
    instances: [scene],
    columns: posed,
    world: true,
  });
  const { samples: shot } = results.pop();
  const { groups: steered } = await server.call('SampleScene', {
    moment: { server_ms: tickMs },
    instances: [shunter],
    columns: ['VALUE', 'TRAVELLED'],
  });
  const { groups } = await server.call('SampleScene', {
    moment,
    prefix: 'rail',
    columns: ['VALUE', 'VELOCITY', 'TRAVELLED'],
  });
  return (
    results.map(({ samples }) => bits(samples.value)).join('') +
    bits(groups[0].samples.value) +
    bits(groups[0].samples.velocity) +
    bits(groups[0].samples.travelled) +
    bits([...shot.value, ...shot.direction, ...shot.up, ...shot.orientation, ...shot.fov]) +
    poseBits(pose) +
    (moment.clock ? '' : bits([...steered[0].samples.value, ...steered[0].samples.travelled])) +
    (moment.clock ? '' : poseBits(placed[0]))
  );
}

function encoded({ tickMs, bytes }) {
  const head = Buffer.alloc(12);
  head.writeUInt32LE(bytes.length, head.writeDoubleLE(tickMs));
  return Buffer.concat([head, bytes]);
}

test("a recorded stream gives the server's bits", async (t) => {
  const server = new Server();
  t.after(() => server.dispose());
  await server.start();
  await server.put(LEVEL);
  const wasmFile = join(unpack(t, 'wasm'), 'curvecast.wasm');
  const recording = await startRecording(t, server, wasmFile);
  const reach = (serverMs) =>
    eventually(() => recording.tickMs > serverMs, `a tick after ${serverMs}`);
  for (const edit of EDITS)
    await reach((await server.call('Publish', { lead_ms: 100, ...edit })).effect_ms + 100);
  await reach(recording.tickMs + 700);
  recording.stop();

  const want = [];
  const ticks = recording.records.filter(({ tickMs }) => tickMs !== 0);
  const instances = await instancesFrom(server, ticks[0]);
  for (const tick of ticks) want.push(await serversLine(server, tick, instances));
  assert.ok(new Set(want).size > 300, `only ${new Set(want).size} ticks differ`);
  t.diagnostic(`${want.length} ticks`);

  await t.test('in WebAssembly', async () => {
    assert.deepEqual(await replayInWasm(wasmFile, recording.records, NAMES), want);
  });
  for (const platform of ['linux', 'windows']) {
    await t.test(`on ${platform}`, () => {
      const folder = unpack(t, platform);
      writeFileSync(join(folder, 'recording'), Buffer.concat(recording.records.map(encoded)));
      const [program, ...args] = buildIn(folder, join(ROOT, 'tests/runtime/replay.c'));
      const printed = execFileSync(program, [...args, 'recording', ...NAMES], {
        cwd: folder,
        maxBuffer: 1 << 28,
      });
      assert.deepEqual(printed.toString().split(/\r?\n/).slice(0, -1), want);
    });
  }
});
