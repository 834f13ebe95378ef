// examples/node, as a program and by its parts.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';

import { Connection } from '../../examples/node/connection.js';
import { ServerClock } from '../../examples/node/server-clock.js';
import { watch } from '../../examples/node/watch.js';
import { eventually } from '../web/support/eventually.js';
import { ROOT } from '../web/support/programs.js';
import { environment, polyline, run, serverTest, TOKEN } from './support.js';

const FOLLOW = join(ROOT, 'examples/node/follow.js');
const TICK_MS = 20;

/** Straight, and too long for a cart to reach its end during a test. */
const lane = (y) => polyline('yard/lane', [[0, y], [10_000, y]]);
const cart = (name, speed) => ({ name, mover: { spline: 'yard/lane', speed } });

/** Starts the program on the prefix "yard". */
function follow(t, server, token) {
  const child = spawn(process.execPath, [FOLLOW, 'yard', `--tick-ms=${TICK_MS}`],
    { env: environment(server, token) });
  t.after(() => child.kill('SIGKILL'));
  const lines = [];
  let errors = '';
  createInterface({ input: child.stdout }).on('line', (line) => lines.push(JSON.parse(line)));
  child.stderr.on('data', (text) => (errors += text));
  return {
    child,
    all: (...events) => lines.filter((line) => events.includes(line.event)),
    /** Waits for a line that has these fields. */
    line: (fields) => eventually(
      () => lines.find((line) => Object.entries(fields).every(([key, is]) => line[key] === is)),
      () => `${JSON.stringify(fields)} after ${JSON.stringify(lines.at(-1))}\n${errors}`),
  };
}

test('the clock goes by the quickest of its last 16 probes', () => {
  const clock = new ServerClock();
  // The server is 5,000 ms ahead, and takes 3 ms to reply.
  const probe = (outMs, backMs) => clock.add(0, 5000 + outMs, 5003 + outMs, outMs + 3 + backMs);
  probe(90, 10);
  assert.deepEqual(clock.read(200), { serverMs: 5240, errorMs: 50 });
  probe(4, 4);
  for (let i = 0; i < 15; ++i) probe(10, 30);
  assert.deepEqual(clock.read(200), { serverMs: 5200, errorMs: 4 });
  probe(10, 30);
  assert.deepEqual(clock.read(200), { serverMs: 5190, errorMs: 20 });
});

serverTest('its server time lies between two readings by the server', async (server, t) => {
  const before = (await server.call('Probe')).send_ms;
  const { server_ms, error_ms } = await follow(t, server).line({ event: 'synced' });
  const after = (await server.call('Probe')).receive_ms;
  assert.ok(before <= server_ms + error_ms && server_ms - error_ms <= after,
    `${server_ms}, give or take ${error_ms}, is not from ${before} to ${after}`);
});

serverTest('movers are sampled on whole ticks, and a reload lands on time', async (server, t) => {
  const { effect_ms: startMs } = await server.call('Publish', {
    puts: [lane(1), cart('yard/fast', 5), cart('yard/slow', 2), cart('elsewhere', 1)],
    clock_operations: [{ seek_ms: 0 }],
    lead_ms: 0,
  });
  const client = follow(t, server);
  await client.line({ event: 'snapshot' });
  await client.line({ event: 'tick', revision: 1, settled: true });
  const { effect_ms: reloadMs } = await server.call('Publish', { puts: [lane(7)], lead_ms: 200 });
  const commit = await client.line({ event: 'commit' });
  assert.deepEqual([commit.revision, commit.effect_ms], [2, reloadMs]);
  assert.ok(commit.puts.includes('yard/lane'));
  await client.line({ event: 'tick', revision: 2, settled: true });

  let lastMs = 0;
  for (const { server_ms, settled, movers } of client.all('tick')) {
    assert.ok(server_ms > lastMs && server_ms % TICK_MS === 0, `a tick at ${server_ms}`);
    lastMs = server_ms;
    if (!settled || server_ms < startMs) continue;
    assert.deepEqual(Object.keys(movers), ['yard/fast', 'yard/slow']);
    for (const [name, speed] of [['yard/fast', 5], ['yard/slow', 2]]) {
      const want = [(speed * (server_ms - startMs)) / 1000, server_ms < reloadMs ? 1 : 7];
      const gap = Math.hypot(...want.map((coordinate, i) => coordinate - movers[name][i]));
      assert.ok(gap <= 1e-8 * 10_000, `${name} is at ${movers[name]}, not ${want}`);
    }
  }
});

serverTest('it resumes after a restart, and starts afresh on another store', async (server, t) => {
  await server.put([lane(1), cart('yard/cart', 5)]);
  const client = follow(t, server);
  await client.line({ event: 'snapshot' });

  // Frozen, it is sure to miss both commits.
  client.child.kill('SIGSTOP');
  await server.stop();
  await server.start();
  await server.put([cart('yard/spare', 1)]);
  await server.put([], { deletes: ['yard/cart'] });
  client.child.kill('SIGCONT');
  await client.line({ event: 'commit', revision: 3 });
  const tick = await client.line({ event: 'tick', revision: 3 });
  assert.deepEqual(Object.keys(tick.movers), ['yard/spare']);

  await server.stop();
  await server.start('another');
  await client.line({ event: 'snapshot', revision: 0 });
  assert.deepEqual(
    client.all('snapshot', 'commit').map((it) => [it.event, it.revision, it.puts, it.deletes]), [
      ['snapshot', 1, ['main', 'yard/cart', 'yard/lane'], []],
      ['commit', 2, ['yard/spare'], []],
      ['commit', 3, [], ['yard/cart']],
      ['snapshot', 0, ['main'], []],
    ]);
});

serverTest('an asset too large for one message is joined from its pieces', async (server, t) => {
  // 4.5 MB, where the client takes messages of at most 4 MiB.
  const positions = Array.from({ length: 125_000 }, (_, i) => [i, i % 7, i % 5, i % 3]);
  await server.put([polyline('big', positions), polyline('small', [[0], [1]])]);
  const connection = new Connection(server.address, join(ROOT, 'proto'));
  const updates = watch(connection, '');
  t.after(() => updates.return().then(() => connection.close()));

  const { commit, snapshot } = (await updates.next()).value;
  assert.equal(snapshot, true);
  assert.deepEqual(commit.puts.map((put) => put.spec.name), ['big', 'main', 'small']);
  const { kind, points } = commit.puts[0].spec.spline;
  assert.equal(kind, 'LINEAR');
  assert.equal(points.length, positions.length);
  assert.equal(points.findIndex(({ position }, i) => `${position}` !== `${positions[i]}`), -1);
});

serverTest('a token admits it, and a refusal ends it with the reason', async (server, t) => {
  await server.put([lane(1), cart('yard/cart', 5)]);
  await server.requireTokens(`read-only ${TOKEN} yard`);
  const refusals = [
    { args: ['yard'], token: '', reason: /UNAUTHENTICATED/ },
    { args: ['dock'], token: TOKEN, reason: /PERMISSION_DENIED/ },
    { args: ['--tick-ms=0'], token: TOKEN, reason: /--tick-ms: must be from 1/ },
  ];
  for (const { args, token, reason } of refusals) {
    const ended = await run(process.execPath, [FOLLOW, ...args], environment(server, token));
    assert.equal(ended.status, 1);
    assert.match(ended.stderr, reason);
  }
  const client = follow(t, server, TOKEN);
  await client.line({ event: 'snapshot' });
  assert.deepEqual(Object.keys((await client.line({ event: 'tick' })).movers), ['yard/cart']);
});
