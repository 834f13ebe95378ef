// Nothing leaks, and a tick need make no garbage.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { getHeapSpaceStatistics } from 'node:v8';

import { Camera, encodePack, loadRuntime, Motion, MoverSet, Pose, Replica, Shot } from 'curvecast';

import { failure } from './support/failures.js';
import { eventually, packOf, ROOT, serve } from './support/server.js';

const FILES = ['examples/coaster.json', 'examples/platformer.json', 'tests/runtime/yard.json',
  'tests/runtime/cutscene.json'];

/** The module's handles that are in use, and its memory, as seen from outside the package. */
const live = new Set();
let memory;
const { instantiate } = WebAssembly;

test('a module of another ABI, or none, is refused', async (t) => {
  await assert.rejects(loadRuntime(new Uint8Array(8)), failure('UNAVAILABLE', /curvecast.wasm/));
  t.mock.method(WebAssembly, 'instantiate', async (module) =>
    ({ exports: { ...(await instantiate(module)).exports, curvecast_abi_version: () => 99 } }));
  await assert.rejects(loadRuntime(), failure('FAILED_PRECONDITION', /ABI version 99/));
});

test('memory', async (t) => {
  const assets = [];
  for (const file of FILES) assets.push(...JSON.parse(await readFile(join(ROOT, file))).assets);
  const server = await serve(t);
  await server.put(assets);
  const pack = await packOf(server);
  t.mock.method(WebAssembly, 'instantiate', async (module) => {
    const exports = { ...(await instantiate(module)).exports };
    ({ memory } = exports);
    for (const [name, call] of Object.entries(exports)) {
      if (!/^curvecast_(create_|open_|start_|load_|query|destroy)/.test(name)) continue;
      exports[name] = (...args) => {
        const status = call(...args);
        if (name === 'curvecast_destroy') live.delete(args[0]);
        else if (status === 0) live.add(new Uint32Array(memory.buffer, args.at(-1))[0]);
        return status;
      };
    }
    return { exports };
  });
  await loadRuntime();
  t.mock.restoreAll();
  const collected = () => eventually(() => globalThis.gc() ?? live.size === 0, () => [...live]);

  await t.test('more views than there can be handles, with no pause for collection', async () => {
    const replica = await Replica.openPack(pack);
    const startMs = replica.nowMs();
    replica.at(startMs).value('platformer/hero');
    const before = [live.size, memory.buffer.byteLength];
    for (let i = 0; i < 1_100_000; ++i) replica.at(startMs + i).value('platformer/hero');
    assert.deepEqual([live.size, memory.buffer.byteLength], before);
    replica.close();
    assert.equal(live.size, 0);
  });

  await t.test('whatever is dropped is freed, and a live replica hangs up', async () => {
    const watchers = async () => (await server.call('GetStatus')).watchers.length;
    await (async () => {
      const view = (await Replica.connect({ url: server.url })).at(Date.now() + 60_000).keep();
      view.move(view.start('platformer/hero'));
      view.sampleMovers(new MoverSet('', 2));
      view.query('List');
      assert.ok(live.size >= 4);
      assert.equal(await watchers(), 1);
    })();
    await collected();
    await eventually(async () => await watchers() === 0);
  });

  await t.test('a replica with a listener is not collected', async () => {
    const notes = [];
    const replica = new WeakRef(
      await Replica.connect({ url: server.url, onUpdate: ({ note }) => notes.push(note) }));
    await server.revision();
    globalThis.gc();
    await server.put([], { deletes: ['coaster/rear_car'], note: 'heard' });
    await eventually(() => notes.includes('heard'));
    replica.deref().close();
  });

  await t.test('a tick with `out` arguments allocates no object', async () => {
    // V8 boxes a large or fractional number wherever it has not inlined a call, and what it inlines
    // varies from run to run. So the times are small integers, in a pack that starts at 0.
    const main = { spec: { name: 'main', clock: {} }, state: { clock: { rate: 1 } } };
    const puts = [main, ...assets.map((spec) => ({ spec }))];
    const replica = await Replica.openPack(await encodePack({ snapshot: { puts } }));
    const view = replica.at(0);
    const [motion, camera, cars] = [new Motion(), new Camera(), new MoverSet('coaster', 3)];
    const [point, frame, events] = [[], { index: 0, done: false }, []];
    const [places, targets] = [new Float64Array(2), ['coaster/front_car', 'coaster/rear_car']];
    const [columns, subject] = [{ position: new Float64Array(6) }, { position: [0.5, 0.5] }];
    const [nearest, query] = [view.nearest('platformer/route', [0, 0]), { fromMs: 0, targets }];
    const options = { clock: 'main' };
    const [shot, group, wide] = [new Shot(), [subject, subject], new Camera()];
    const pose = new Pose({ world: true, matrices: true });
    const tick = (serverMs) => {
      view.set(serverMs, options).move('platformer/hero', motion);
      view.value('coaster/rear_car', point);
      view.valueAt('coaster/rails', serverMs, point);
      view.frame('platformer/walk', frame);
      view.nearest('platformer/route', motion.position, undefined, nearest);
      view.sampleAt('coaster/rails', places, columns);
      view.sampleTargets(targets, columns);
      view.sampleMovers(cars);
      view.stepCamera('platformer/camera', subject, camera);
      view.stepCamera('race/rig', group, wide);
      view.shot('film/dolly', point, shot);
      view.pose('intro/scene', pose).value('red flag', 'tint');
      view.channel('yard/engine', 'limit');
      query.fromMs = serverMs;
      view.events(query, events);
    };
    const used = () =>
      getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;
    // The smallest object takes 16, and the measuring itself about 1.
    const mostBytes = 4;
    let bytes;
    await eventually(() => {
      for (let i = 0; i < 5000; ++i) tick(i);
      globalThis.gc({ type: 'minor' });
      const before = used();
      for (let i = 0; i < 2000; ++i) tick(i);
      bytes = (used() - before) / 2000;
      return bytes >= 0 && bytes < mostBytes;
    }, () => `no garbage, at ${bytes} bytes a tick`);
  });
});
