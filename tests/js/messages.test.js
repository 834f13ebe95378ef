// Typed messages, beside protoc, and calls of the server.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { Client, decode, encode, encodePack, Replica } from 'curvecast';

import { constant, line } from './support/assets.js';
import { failure } from './support/failures.js';
import { ROOT, serve } from './support/server.js';

const protos = readdirSync(join(ROOT, 'proto/curvecast/v1')).map((name) => `curvecast/v1/${name}`);
const protoc = (verb, type, input) => execFileSync('protoc',
  [`--${verb}=curvecast.v1.${type}`, ...protos], { cwd: join(ROOT, 'proto'), input });

test("a reply can have the form of the server's JSON", () => {
  const bytes = protoc('encode', 'Moment', 'revision: 7 server_ms: 2');
  assert.deepEqual(decode('Moment', bytes, { protoNames: true }),
    { revision: '7', server_ms: 2, clock: '', live_clocks: false, overlay: '' });
});

test('a pack that is made here plays', async () => {
  const main = { spec: { name: 'main', clock: {} }, state: { clock: { rate: 1 } } };
  // Long enough that its size takes more than one byte.
  const points = Array.from({ length: 50 }, (_, x) => ({ position: [x, 3] }));
  const road = { spec: { name: 'road', spline: { kind: 'LINEAR', points } } };
  const car = { spec: { name: 'z', mover: { spline: 'road', speed: 1 } } };
  const puts = [car, main, road];
  const replica = await Replica.openPack(await encodePack({ snapshot: { puts } }));
  assert.ok(replica.at(replica.nowMs()).has('z'), 'puts may come in any order');
  assert.deepEqual(replica.at(replica.nowMs()).valueAt('road', 100), [49, 3]);
  assert.equal(replica.state.otherEvaluator, false);
  replica.close();
});

test('the binary form agrees with protoc both ways', () => {
  const cases = [
    ['Cursor', 'revision: 9007199254740991 commit_id: 18446744073709551615',
      { revision: 2 ** 53 - 1, commitId: '18446744073709551615' }],
    ['Problem', 'code: -3 message: "\\303\\251"', { code: -3, message: 'é' }],
    ['BakeResponse', 'next: [-1, 300] total: 18446744073709551615',
      { next: [-1, 300], total: '18446744073709551615' }],
    ['Samples', 'value: [-0, inf, nan, 0.1] done: [true, false]',
      { value: [-0, Infinity, NaN, 0.1], done: [true, false] }],
    ['SampleQuery', 'columns: [UP, LAP] wrap: LOOP', { columns: ['UP', 'LAP'], wrap: 'LOOP' }],
    ['Moment', 'revision: 0', { revision: 0 }],
    ['SyncResponse', 'checksum: 4294967295', { checksum: 2 ** 32 - 1 }],
    ['Asset', 'labels {key: "__proto__" value: "x"} clock {}',
      { labels: { ['__proto__']: 'x' }, clock: {} }],
  ];
  for (const [type, text, message] of cases) {
    const bytes = protoc('encode', type, text);
    assert.deepEqual(decode(type, bytes), { ...decode(type, new Uint8Array()), ...message });
    assert.equal(`${protoc('decode', type, encode(type, message))}`,
      `${protoc('decode', type, bytes)}`);
  }
  assert.deepEqual(decode('Moment', new Uint8Array()),
    { clock: '', liveClocks: false, overlay: '' });
  assert.throws(() => decode('Problem', new Uint8Array([18, 5, 1])), failure('DATA_LOSS', /whole/));
});

test('fields that come twice are read as protoc reads them, and bad tags are refused', () => {
  for (const parts of [
    ['spline {closed: true}', 'name: "a"', 'spline {points {}}'],
    ['spline {closed: true}', 'track {}', 'spline {alpha: 1}'],
    ['mover {speed: 2}', 'mover {duration_ms: 5}'],
  ]) {
    const bytes = Buffer.concat(parts.map((text) => protoc('encode', 'Asset', text)));
    const plain = protoc('encode', 'Asset', protoc('decode', 'Asset', bytes));
    assert.deepEqual(decode('Asset', bytes), decode('Asset', plain));
  }
  // Field 0, and the name's tag plus 2^32.
  for (const bytes of [Uint8Array.of(0, 0), Uint8Array.of(0x8a, 0x80, 0x80, 0x80, 0x10, 1, 97)]) {
    assert.throws(() => decode('Asset', bytes), failure('DATA_LOSS', /whole/));
  }
});

test('a bad message is refused by the name of its field', () => {
  for (const [asset, message] of [
    [{ spline: { points: [{ position: [1, '2'] }] } }, /points\[0\].position\[1\]: must be a/],
    [{ spline: { kind: 'wavy' } }, /spline.kind: must be one of .*LINEAR/],
    [{ spline: {}, track: {} }, /track: cannot go with spline/],
    [{ mover: { repeat: -1 } }, /repeat: must be an unsigned integer/],
    [{ labels: new Map() }, /labels: must be a plain object/],
  ]) {
    assert.throws(() => encode('Asset', asset), failure('INVALID_ARGUMENT', message));
  }
});

test('calls', async (t) => {
  const server = await serve(t);
  const client = new Client({ url: server.url });

  await t.test('a publish keeps bits and text, and checks for conflicts', async () => {
    const labels = { start_ms: '"<é>\n' };
    const keys = [{ timeMs: 5, value: Float64Array.of(-0, 0.1 + 0.2), interp: 'step' }];
    const request = { puts: [{ name: 'a', labels, track: { keys } }], expectedRevisions: { a: 0 } };
    assert.equal((await client.publish(request)).stamp.revision, 1);
    const stored = await server.get('a');
    assert.deepEqual([stored.labels, stored.track.keys[0].value], [labels, [-0, 0.1 + 0.2]]);

    const { spec } = (await client.call('Get', { names: ['a'] })).assets[0];
    const { timeMs, value, interp } = spec.track.keys[0];
    assert.deepEqual([spec.labels, timeMs, value, interp], [labels, 5, [-0, 0.1 + 0.2], 'STEP']);
    assert.deepEqual((await client.publish({ puts: [spec] })).changes, []);
    await assert.rejects(client.publish(request), failure('ABORTED', /"a"/));
    await assert.rejects(client.publish({ puts: [constant('b', NaN)] }),
      failure('INVALID_ARGUMENT', /finite/));
  });

  await t.test('a stream comes in pieces, and may fail or be cancelled', async () => {
    await server.put([line('lane', [0], [1])]);
    const bake = async (name, count) => {
      const [pieces, jobs] = [[], [{ target: { name }, count }]];
      for await (const { samples } of client.stream('Bake', { jobs })) pieces.push(samples.value);
      return pieces;
    };
    const pieces = await bake('lane', 2 ** 18 + 1);
    assert.ok(pieces.length > 1);
    assert.ok(pieces.flat().every((value, i) => Math.abs(value - i / 2 ** 18) < 1e-12));
    assert.equal(pieces.flat().length, 2 ** 18 + 1);
    await assert.rejects(bake('gone', 2), failure('NOT_FOUND', /gone/));

    const stop = new AbortController();
    await assert.rejects(async () => {
      for await (const piece of client.stream('Watch', {}, stop)) if (piece.snapshot) stop.abort();
    }, failure('CANCELLED', /Watch/));
  });

  await t.test('a call to a server that hangs can be given a deadline', async () => {
    await server.freeze();
    await assert.rejects(client.call('List', {}, { signal: AbortSignal.timeout(20) }),
      failure('DEADLINE_EXCEEDED', /List/));
  });
});
