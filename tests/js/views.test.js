// Instants, clocks and pins, and how long a view stays good.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Replica } from 'curvecast';

import { constant, ramp } from './support/assets.js';
import { failure } from './support/failures.js';
import { connect, eventually, packOf, serve, viewOf } from './support/server.js';

/** Makes more views than a replica shelters, twice over, with work in between. */
async function playOn(server, replica) {
  for (let round = 0; round < 2; ++round) {
    for (let i = 0; i < 40; ++i) replica.at(replica.nowMs());
    await viewOf(replica, await server.put([constant('other', Math.random())]));
  }
}

test('views', async (t) => {
  const server = await serve(t);
  const replica = await connect(t, { url: server.url });
  const put = async (...assets) => viewOf(replica, await server.put(assets));

  await t.test('an old view and a past instant have the old revision', async () => {
    const old = await put(constant('door', 1));
    const { revision } = old;
    const next = await put(constant('door', 2));
    await playOn(server, replica);
    assert.deepEqual([old, next, old, replica.at(old.serverMs)].map((view) => view.value('door')),
      [[1], [2], [1], [1]]);
    assert.equal(old.revision, revision);
    await eventually(() => replica.at(old.serverMs).settled);
    assert.equal(replica.at(replica.nowMs() + 60_000).settled, false);
  });

  await t.test('a revision that applies to its instant never alters a view', async () => {
    const aheadMs = (await put(constant('door', 1))).serverMs + 3_600_000;
    const [plain, kept] = [replica.at(aheadMs), replica.at(aheadMs).keep()];
    await put(constant('door', 2));
    assert.deepEqual([replica.at(aheadMs), plain, kept].map((view) => view.value('door')),
      [[2], [1], [1]]);
    await playOn(server, replica);
    assert.throws(() => plain.value('door'), failure('OUT_OF_RANGE', /too old.*keep\(\)/));
    assert.deepEqual(kept.value('door'), [1]);
  });

  await t.test('a view that has left the history is an error, unless it was kept', async () => {
    const brief = await connect(t, { url: server.url, historyMs: 250 });
    const revision = await server.put([constant('door', 3)]);
    await viewOf(brief, revision);
    const nowMs = brief.nowMs();
    const [kept, plain] = [brief.at(nowMs).keep(), brief.at(nowMs)];
    await server.put([constant('door', 4)]);
    await eventually(() => brief.nowMs() > nowMs + 1000);
    assert.deepEqual(plain.value('door'), [3]);
    await playOn(server, brief);
    assert.throws(() => plain.value('door'), failure('OUT_OF_RANGE', /too old/));
    brief.close();
    assert.deepEqual(kept.value('door'), [3]);
  });

  await t.test("a match's clock, and content pinned to its start", async () => {
    const seek = (seek_ms) => ({ clock_operations: [{ name: 'match', seek_ms, paused: true }] });
    const start = await viewOf(replica,
      await server.put([ramp('lift'), { name: 'match', clock: {} }], seek(2000)),
      { clock: 'match' });
    assert.deepEqual([start.timeMs, start.value('lift')], [2000, [2]]);
    const { serverMs } = await viewOf(replica, await server.put([ramp('lift', 2)], seek(4000)));
    assert.deepEqual(replica.at(serverMs, { clock: 'match' }).value('lift'), [8]);
    const pinned = replica.at(serverMs, { clock: 'match', pinned: start });
    assert.deepEqual(pinned.value('lift'), [4]);
    assert.throws(() => replica.at(serverMs, { clock: 'mach' }), failure('NOT_FOUND', /mach/));

    start.set(serverMs);
    assert.throws(() => pinned.value('lift'), failure('OUT_OF_RANGE', /pinned to has been set/));
  });

  await t.test('set moves one view and no other', async () => {
    const [first, second] = [await put(constant('door', 5)), await put(constant('door', 6))];
    const reused = replica.at(first.serverMs);
    assert.deepEqual(reused.set(second.serverMs).value('door'), [6]);
    assert.deepEqual(first.value('door'), [5]);
    assert.throws(() => reused.set(NaN), failure('INVALID_ARGUMENT', /server_ms/));
    assert.throws(() => reused.value('door'), failure('FAILED_PRECONDITION', /shows nothing/));
    assert.deepEqual(reused.set(first.serverMs).value('door'), [5]);
    reused.close();
    assert.throws(() => reused.value('door'), failure('FAILED_PRECONDITION', /view has been/));
  });

  await t.test("a pack's clocks are set and made locally", async () => {
    const pack = await Replica.openPack(await packOf(server));
    const startMs = pack.nowMs();
    pack.setClock({ seekMs: 3000, paused: true }, startMs);
    const paused = pack.at(startMs + 2000);
    pack.setClock({ paused: false, rate: 4 }, startMs + 1000);
    pack.setClock({ name: 'new', seekMs: 500, paused: true }, startMs + 1000);
    assert.deepEqual(pack.at(startMs + 2000, { clock: 'new' }).value('lift'), [1]);
    assert.ok(Math.abs(pack.at(startMs + 2000).timeMs - 7000) < 1e-3);
    assert.deepEqual(paused.value('lift'), [6]);
    assert.throws(() => pack.client, failure('FAILED_PRECONDITION', /no server/));
    assert.throws(() => replica.setClock({ paused: true }), failure('FAILED_PRECONDITION', /pack/));
    await assert.rejects(Replica.openPack(new Uint8Array(64)), { message: /pack/ });
  });

  await t.test("setting a pack's clock never alters an old view", async () => {
    const pack = await Replica.openPack(await packOf(server));
    const startMs = pack.nowMs();
    const [before, after] = [pack.at(startMs + 100), pack.at(startMs + 500)];
    const { timeMs } = before;
    for (let i = 0; i < 40; ++i) pack.at(startMs);
    pack.setClock({ seekMs: 77_000 }, startMs + 200);
    assert.equal(before.timeMs, timeMs);
    assert.throws(() => after.timeMs, failure('OUT_OF_RANGE', /too old/));
  });

  await t.test('a closed replica says so', () => {
    const view = replica.at(replica.nowMs());
    replica.close();
    replica.close();
    for (const use of [() => replica.nowMs(), () => replica.at(0), () => replica.state,
      () => view.value('door'), () => replica.onUpdate(() => {})]) {
      assert.throws(use, failure('FAILED_PRECONDITION', 'the replica has been closed'));
    }
  });
});
