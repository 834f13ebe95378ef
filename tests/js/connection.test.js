// Updates, outages and refusals.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { crc32 } from 'node:zlib';

import { Client, Replica } from 'curvecast';
import WebSocket, { WebSocketServer } from 'ws';

import { constant } from './support/assets.js';
import { failure } from './support/failures.js';
import { runScript } from './support/programs.js';
import {
  connect, eventually, PATIENCE_MS, sampled, serve, serveWith, viewOf,
} from './support/server.js';

const [TOKEN, OTHER_TOKEN] = ['a', 'b'].map((letter) => letter.repeat(32));

test('updates say what changed under the prefixes', async (t) => {
  const server = await serve(t);
  await server.put([constant('level/a', 1), constant('level/b', 1), constant('elsewhere', 1)]);
  const updates = [];
  const replica = await connect(t,
    { url: server.url, prefixes: ['level'], name: 'arena ☃', onUpdate: (u) => updates.push(u) });
  assert.equal(updates[0].fresh, true);
  assert.equal((await viewOf(replica, 1)).has('elsewhere'), false);
  assert.equal((await server.call('GetStatus')).watchers[0].name, 'arena ☃');
  assert.ok(replica.clockErrorMs() > 0);

  const { effect_ms: effectMs } = await server.call('Publish', {
    puts: [constant('level/a', 2), constant('level/é', 1)], deletes: ['level/b'],
    author: 'Zoë', note: '<b>',
  });
  const { late, ...update } = await eventually(() => updates.find((one) => one.revision === 2));
  assert.equal(replica.state.lateRevisions, late ? 1 : 0);
  assert.deepEqual(update, {
    revision: 2, effectMs, author: 'Zoë', note: '<b>', problems: [], fresh: false, missed: 0,
    changes: [
      { name: 'level/a', kind: 'CHANGED' }, { name: 'level/b', kind: 'DELETED' },
      { name: 'level/é', kind: 'ADDED' },
    ],
  });
});

test('a replica shows its overlay', async (t) => {
  const server = await serve(t);
  await server.put([constant('level/a', 1), { ...constant('ann/level/a', 2), overlay: 'ann' }]);
  for (const [overlay, want] of [['ann', 2], [undefined, 1]]) {
    const replica = await connect(t, { url: server.url, prefixes: ['level'], overlay });
    assert.deepEqual((await viewOf(replica, 1)).value('level/a'), [want]);
  }
});

test('the game carries on while its server is killed, and catches up', async (t) => {
  const server = await serve(t, 'coaster');
  const states = [];
  const replica = await connect(t, { url: server.url, onState: (state) => states.push(state) });
  const aheadMs = replica.nowMs() + 60_000;
  const want = await sampled(server, 'coaster/rear_car', { server_ms: aheadMs });
  await server.stop();
  await eventually(() => !states.at(-1).connected);
  assert.equal(states.at(-1).error.status, 'UNAVAILABLE');
  assert.ok(states.at(-1).error.message.includes(new URL(server.url).host));
  assert.deepEqual(replica.at(aheadMs).move('coaster/rear_car').position, want.value);
  const lostMs = replica.nowMs();
  await eventually(() => replica.nowMs() > lostMs);
  await assert.rejects(replica.client.call('GetStatus'), failure('UNAVAILABLE', /no reply from/));
  await assert.rejects(Replica.connect({ url: server.url, timeoutMs: 200 }),
    failure('UNAVAILABLE', /127\.0\.0\.1/));

  const early = await Replica.open({ url: server.url });
  t.after(() => early.close());
  assert.throws(() => early.nowMs(), failure('UNAVAILABLE', /not heard the time/));
  await server.start();
  await early.whenReady(Infinity);
  assert.deepEqual((await viewOf(replica, await server.put([constant('a', 4)]))).value('a'), [4]);
  await eventually(() => states.at(-1).connected && states.at(-1).error === null);
});

test('replicas and calls go on to the next node', async (t) => {
  const [dead, alive] = [await serve(t), await serve(t)];
  await dead.stop();
  const replica = await connect(t, { url: [dead.url, alive.url] });
  const { stamp } = await replica.client.publish({ puts: [constant('a', 1)] });
  assert.deepEqual((await viewOf(replica, stamp.revision)).value('a'), [1]);
  assert.notEqual((await alive.commit(stamp.revision)).request_id, '');
});

test('after a deadline, the next call goes to another node', async (t) => {
  const [frozen, alive] = [await serve(t), await serve(t)];
  await alive.put([constant('a', 1)]);
  await frozen.freeze();
  const client = new Client({ url: [frozen.url, alive.url] });
  const list = (ms) => client.call('List', {}, { signal: AbortSignal.timeout(ms) });
  await assert.rejects(list(20), failure('DEADLINE_EXCEEDED', /List/));
  assert.equal((await list(PATIENCE_MS)).stamp.revision, 1);
});

test('a revision that a failover has lost is reported once', async (t) => {
  const first = await serve(t);
  const second = createServer((request, response) => {
    const isAhead = 'curvecast-seen' in request.headers;
    const error = { code: 15, status: 'DATA_LOSS', message: 'lost' };
    response.writeHead(isAhead ? 500 : 200, { Connection: 'close' });
    response.end(JSON.stringify(isAhead ? { error } : {}));
  }).listen(0, '127.0.0.1');
  t.after(() => second.close());
  await once(second, 'listening');
  const client = new Client({ url: [first.url, `http://127.0.0.1:${second.address().port}`] });
  await client.publish({ puts: [constant('a', 1)] });
  await first.stop();
  await assert.rejects(client.call('List'), failure('DATA_LOSS', /lost/));
  assert.deepEqual((await client.call('List')).assets, []);
});

test('a wrong token is refused at once, and a revoked one stops no game', async (t) => {
  const server = await serve(t);
  await server.put([constant('a', 1)]);
  await server.requireTokens(`read-only ${TOKEN}`);
  const { url } = server;
  await assert.rejects(Replica.connect({ url, token: OTHER_TOKEN, timeoutMs: Infinity }),
    failure('UNAUTHENTICATED', /token/));
  await assert.rejects(new Client({ url }).call('List'), failure('UNAUTHENTICATED', /token/));

  const replica = await connect(t, { url, token: TOKEN });
  await assert.rejects(replica.client.publish({}), failure('PERMISSION_DENIED', /token/));
  await server.requireTokens(`read-only ${OTHER_TOKEN}`);
  await eventually(() => replica.state.refused);
  assert.equal(replica.state.error.status, 'UNAUTHENTICATED');
  assert.deepEqual(replica.at(replica.nowMs()).value('a'), [1]);
});

test('a server of another evaluator version is reported, and views work', async (t) => {
  const server = await serve(t);
  await server.put([constant('a', 1)]);
  const proxy = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  t.after(() => proxy.close());
  proxy.on('connection', (near) => {
    const far = new WebSocket(`${server.url}/v1/sync`);
    const opened = once(far, 'open').catch(() => {});
    near.on('message', (bytes) => opened.then(() => far.send(bytes, () => {})));
    near.on('close', () => far.terminate());
    far.on('message', (bytes) => {
      // Protobuf merges a second `watch {evaluator_version: 99}` into the first. Then the seal.
      const isWatch = bytes[0] === 0x0a;
      const body = Buffer.from([...bytes.subarray(0, -5), 0x0a, 2, 0x40, 99]);
      const seal = Buffer.from([0x7d, 0, 0, 0, 0]);
      seal.writeUInt32LE(crc32(body), 1);
      near.send(isWatch ? Buffer.concat([body, seal]) : bytes);
    });
  });
  await once(proxy, 'listening');
  const problems = [];
  const replica = await connect(t, {
    url: `127.0.0.1:${proxy.address().port}`, onUpdate: (one) => problems.push(...one.problems),
  });
  assert.equal(replica.state.otherEvaluator, true);
  assert.match(problems[0], /evaluator.*99/);
  assert.deepEqual((await viewOf(replica, 1)).value('a'), [1]);
});

test('TLS works with a trusted certificate, and with no other', async (t) => {
  execFileSync('openssl', [
    'req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-subj',
    '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', 'tls.key', '-out', 'tls.pem',
  ], { stdio: 'ignore' });
  const { url } = await serveWith(t, '--tls-cert', 'tls.pem', '--tls-key', 'tls.key');
  const doubter = await Replica.open({ url });
  t.after(() => doubter.close());
  await eventually(() => /self.signed/.test(doubter.state.error.message));
  assert.equal(await runScript(`
    import { Replica } from 'curvecast';
    const replica = await Replica.connect({ url: '${url}', timeoutMs: Infinity });
    await replica.client.publish({ puts: [${JSON.stringify(constant('a', 6))}] });
    while (replica.state.revision < 1) await new Promise((done) => setTimeout(done, 10));
    console.log(...replica.at(replica.nowMs() + 5000).value('a'));
    replica.close();`, { NODE_EXTRA_CA_CERTS: 'tls.pem' }), '6');
});

test('close() lets go of its sockets, even if the server hangs', async (t) => {
  const server = await serve(t);
  const sockets = () => process.getActiveResourcesInfo().filter((name) => /TCPSocket/.test(name));
  await eventually(() => sockets().length === 0);
  const replica = await connect(t, { url: server.url });
  assert.equal(sockets().length, 2);
  await server.freeze();
  // The ws package would give up a closing handshake by a timer.
  const timers = t.mock.method(globalThis, 'setTimeout');
  replica.close();
  assert.equal(timers.mock.callCount(), 0);
  await eventually(() => sockets().length === 0);
});

test('bad options are named', async () => {
  const openSocket = () => assert.fail('no socket is wanted');
  for (const [options, message] of [
    [{ prefix: 'a' }, /options: must be among url, prefixes/],
    [{ prefixes: 'a' }, /prefixes: must be an array/],
    [{ prefixes: ['a//b'] }, /prefixes\[0\]/],
    [{ url: 'ftp://127.0.0.1' }, /url: must/],
    [{ token: 'a secret' }, /^token: (?!.*secret)/],
    [{ historyMs: -1 }, /history_ms/],
  ]) {
    await assert.rejects(Replica.connect({ openSocket, ...options }),
      failure('INVALID_ARGUMENT', message));
  }
});
