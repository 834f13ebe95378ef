// Damaged messages give a value or the package's own error. For a longer run, set
// CURVECAST_MUTATIONS to the number of inputs.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { Client, CurvecastError, decode, encode } from 'curvecast';

import { ROOT } from './support/server.js';

const COUNT = Number(process.env.CURVECAST_MUTATIONS ?? 3000);

const specs = JSON.parse(readFileSync(join(ROOT, 'tests/fuzz/seeds/assets/railway.json'), 'utf8'));
const replies = specs.map((spec) => ({
  stamp: { revision: '7' },
  assets: [{ spec: { ...spec, labels: { k: 'é' } }, revision: '3', patch: { splices: [1, 300] } }],
}));

let state = 19;
function below(count) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor(state / 2 ** 32 * count);
}
const pick = (items) => items[below(items.length)];

// Most changes keep the length, since any other breaks the message around it.
function withDamagedBytes(seed, other) {
  const bytes = [...seed];
  for (let left = 1 + below(3); left > 0; --left) {
    const [at, from, size] = [below(bytes.length), below(other.length), 1 + below(12)];
    const piece = pick([
      [below(256)], [bytes[at] ^ 1 << below(8)], Array(size).fill(255),
      other.subarray(from, from + size),
    ]);
    bytes.splice(at, below(8) > 0 ? piece.length : below(4), ...piece);
  }
  return Uint8Array.from(bytes);
}

const ODD_VALUES = [
  'null', 'true', '-1', '0.5', '1e999', '""', '"NaN"', '"18446744073709551616"', '"\\ud800"', '[]',
  '[null]', '[[]]', '{}', '{"length":1e10}', '{"toString":1,"valueOf":1}', '{"__proto__":[]}',
];

// Replaces values, and now and then cuts the text short.
function withDamagedJson(seed) {
  const rate = 5 + below(60);
  const write = (value) => {
    if (below(rate) === 0) return pick(ODD_VALUES);
    if (Array.isArray(value)) return `[${value.map(write)}]`;
    if (typeof value !== 'object') return JSON.stringify(value);
    return `{${Object.entries(value).map(([key, item]) => `"${key}":${write(item)}`)}}`;
  };
  const text = write(seed);
  return below(20) === 0 ? text.slice(0, below(text.length)) : text;
}

// Whatever is read can be written and read again, unless it has what only a newer server knows.
async function checkEach(inputOf, read) {
  let readCount = 0;
  for (let i = 0; i < COUNT; ++i) {
    const input = inputOf();
    let reply;
    try {
      reply = await read(input);
      ++readCount;
      const once = decode('GetResponse', encode('GetResponse', reply));
      assert.deepEqual(decode('GetResponse', encode('GetResponse', once)), once);
    } catch (cause) {
      const isNewer = /is from a newer server|must be one of .*, got "/.test(cause.message);
      if (cause instanceof CurvecastError && cause.code > 0 && (!reply || isNewer)) continue;
      throw new Error(`${cause.message}, for the input ${input}`, { cause });
    }
  }
  assert.ok(readCount > COUNT / 20 && readCount < COUNT, `${readCount} of ${COUNT} were read`);
}

test('damaged bytes', () => {
  const seeds = replies.map((reply) => encode('GetResponse', reply));
  return checkEach(() => withDamagedBytes(pick(seeds), pick(seeds)), (bytes) => {
    decode('GetResponse', bytes, { protoNames: true });
    return decode('GetResponse', bytes);
  });
});

test("a server's damaged JSON", (t) => {
  const realFetch = globalThis.fetch;
  t.after(() => { globalThis.fetch = realFetch; });
  const seeds = [...replies, { error: { code: 5, status: 'NOT_FOUND', message: 'gone' } }];
  // With two nodes, it also reads each reply's stamp.
  const client = new Client({ url: 'http://127.0.0.1:1,http://127.0.0.1:2' });
  return checkEach(() => withDamagedJson(pick(seeds)), (text) => {
    globalThis.fetch = async () => ({ ok: true, status: 200, url: 'mock', text: async () => text });
    return client.call('Get');
  });
});
