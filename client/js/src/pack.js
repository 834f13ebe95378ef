// Packs made in JavaScript, by which a tool plays assets that no server has.

import { encode } from './messages/binary.js';
import { c, loadRuntime } from './wasm/runtime.js';

const encoder = new TextEncoder();
const HEADER = encoder.encode('curvecast pack 1\n');

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let bits = byte;
  for (let i = 0; i < 8; ++i) bits = bits >>> 1 ^ (bits & 1 ? 0xedb88320 : 0);
  return bits;
});

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = -1;
  for (let i = 0; i < bytes.length; ++i) crc = crc >>> 8 ^ CRC_TABLE[(crc ^ bytes[i]) & 255];
  return ~crc >>> 0;
}

/**
 * A commit with its puts in the order of their names' bytes, by which a replica finds their parts.
 * @param {import('./generated/messages.js').CommitInit} commit
 */
function sorted(commit) {
  const keyed = (commit.puts ?? []).map((put) =>
    ({ put, key: String.fromCharCode(...encoder.encode(put.spec?.name)) }));
  keyed.sort((a, b) => a.key < b.key ? -1 : 1);
  return { ...commit, puts: keyed.map(({ put }) => put) };
}

/**
 * The bytes that `Replica.openPack` takes. The evaluator version defaults to this package's.
 * @param {import('./generated/messages.js').PackInit} pack Its snapshot needs the clock "main".
 * @returns {Promise<Uint8Array>}
 */
export async function encodePack(pack) {
  await loadRuntime();
  const body = encode('Pack', {
    ...('evaluator_version' in pack ? {} : { evaluatorVersion: c.curvecast_evaluator_version() }),
    ...pack,
    snapshot: sorted(pack.snapshot ?? {}),
    commits: pack.commits?.map(sorted),
  });
  const bytes = new Uint8Array(HEADER.length + body.length + 4);
  bytes.set(HEADER);
  bytes.set(body, HEADER.length);
  new DataView(bytes.buffer).setUint32(bytes.length - 4, crc32(body), true);
  return bytes;
}
