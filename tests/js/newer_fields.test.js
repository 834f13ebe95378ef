// An asset with a newer server's field cannot be published again without it.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';

import { Client, decode, encode } from 'curvecast';

import { failure } from './support/failures.js';

test('in binary form', () => {
  // Asset {name: "a"}, and then field 99.
  const asset = decode('Asset', Uint8Array.of(0x0a, 1, 97, 0x98, 0x06, 1));
  assert.equal(asset.name, 'a');
  assert.throws(() => encode('Asset', asset), failure('INVALID_ARGUMENT', /#99: is from a newer/));
});

test('from a call', async (t) => {
  const spec = { name: 'a', spline: { points: [{ position: [0], unheard_of: { grip: 1 } }] } };
  const server = createServer((_, reply) => {
    reply.writeHead(200, { 'Content-Type': 'application/json', Connection: 'close' });
    reply.end(JSON.stringify({ assets: [{ spec }], novelty: 1 }));
  }).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const client = new Client({ url: `http://127.0.0.1:${server.address().port}` });
  const got = await client.call('Get', { names: ['a'] });
  assert.deepEqual(Object.keys(got), ['assets']);
  await assert.rejects(client.publish({ puts: [got.assets[0].spec] }),
    failure('INVALID_ARGUMENT', /points\[0\]\.#unheard_of: is from a newer/));
});
