// The one instance of curvecast.wasm, and the memory that it shares with JavaScript. Offsets into
// structs, here and elsewhere, are those of curvecast.h with 32-bit pointers.

import { CurvecastError, invalid, reasonOf } from '../error.js';
import { platform } from '../platform.js';

const ABI_VERSION = 2;
const KEPT_ROOM_BYTES = 16 << 20;
export const SHORT_BUFFER = 100;

/** @type {Record<string, (...numbers: number[]) => number>} The functions of curvecast.h. */
export let c;
/** @type {WebAssembly.Memory} */
let memory;
/** The memory. Any call may grow it, so use these only after `check` or `refresh`. */
export let u8 = new Uint8Array();
export let u32 = new Uint32Array();
export let f64 = new Float64Array();
/** The addresses of 256 bytes for a call's results, and as many for its arguments. */
export let OUT = 0;
export let IN = 0;

let roomAddress = 0;
let roomBytes = 0;
/** @type {Promise<void> | undefined} */
let loading;
/** @type {(() => Promise<BufferSource>) | undefined} */
let readTools;
let loadsDefault = false;

/**
 * Chooses curvecast-tools.wasm, whichever other entry points are imported before or after.
 * @param {() => Promise<BufferSource>} read
 */
export function useTools(read) {
  if (loading && loadsDefault) {
    throw new CurvecastError('FAILED_PRECONDITION',
      'import "curvecast/tools" before opening the first replica, which loads the module');
  }
  readTools = read;
}

/** @param {BufferSource | WebAssembly.Module | undefined} source */
async function instantiate(source) {
  let exports;
  try {
    loadsDefault = !source && !readTools;
    source ??= await (readTools ?? platform.readWasm)();
    const module = source instanceof WebAssembly.Module ? source :
      await WebAssembly.compile(/** @type {BufferSource} */ (source));
    exports = /** @type {any} */ ((await WebAssembly.instantiate(module)).exports);
    exports._initialize();
  } catch (cause) {
    throw new CurvecastError('UNAVAILABLE', `cannot load curvecast.wasm: ${reasonOf(cause)}`,
      { cause });
  }
  const version = exports.curvecast_abi_version?.();
  if (version !== ABI_VERSION) {
    throw new CurvecastError('FAILED_PRECONDITION',
      `curvecast.wasm has ABI version ${version}, and this package needs ${ABI_VERSION}`);
  }
  c = exports;
  memory = exports.memory;
  OUT = allocate(512);
  IN = OUT + 256;
}

/**
 * Loads the WebAssembly module, once. Opening a replica does this for you. Call it first to load
 * early, or to supply curvecast.wasm yourself.
 * @param {BufferSource | WebAssembly.Module} [source]
 * @returns {Promise<void>}
 */
export function loadRuntime(source) {
  return loading ??= instantiate(source).catch((error) => {
    loading = undefined;
    throw error;
  });
}

export function refresh() {
  if (f64.length !== 0) return;
  u8 = new Uint8Array(memory.buffer);
  u32 = new Uint32Array(memory.buffer);
  f64 = new Float64Array(memory.buffer);
}

/** @param {number} status Of the call that has just failed. */
export function failure(status) {
  refresh();
  return new CurvecastError(status, readText(c.curvecast_error() >>> 0));
}

/** @param {number} status */
export function check(status) {
  if (status !== 0) throw failure(status);
  refresh();
}

/**
 * The handle, count or size that a call has written to OUT.
 * @param {number} status
 */
export function result(status) {
  check(status);
  return u32[OUT >>> 2];
}

/** @param {number} bytes */
export function allocate(bytes) {
  const address = bytes < 2 ** 31 ? c.curvecast_allocate(bytes) >>> 0 : 0;
  refresh();
  if (address === 0) throw new CurvecastError('RESOURCE_EXHAUSTED', `no room for ${bytes} bytes`);
  return address;
}

/**
 * The address of so many bytes, which are good until the next use of this.
 * @param {number} bytes
 */
export function room(bytes) {
  if (bytes >= roomBytes || (roomBytes > KEPT_ROOM_BYTES && bytes < roomBytes / 4)) {
    c.curvecast_free(roomAddress);
    roomAddress = roomBytes = 0;
    const size = Math.ceil(bytes * 1.25) + 4096;
    roomAddress = allocate(size);
    roomBytes = size;
  }
  refresh();
  return roomAddress;
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

/** @param {number} address */
export function readText(address) {
  return address === 0 ? '' : decoder.decode(u8.subarray(address, u8.indexOf(0, address)));
}

/**
 * Copies text into the module. The caller frees it.
 * @param {string} text
 * @param {string} field What an error calls it.
 */
export function allocateText(text, field) {
  if (typeof text !== 'string' || text.includes('\0')) {
    throw invalid(field, 'a string with no zero character', field === 'token' ? typeof text : text);
  }
  const bytes = encoder.encode(`${text}\0`);
  const address = allocate(bytes.length);
  u8.set(bytes, address);
  return address;
}

/**
 * Runs `body` with a function that copies text into the module, for as long as `body` runs.
 * @template T
 * @param {(copy: (text: string | undefined, field: string) => number) => T} body
 */
export function withTexts(body) {
  /** @type {number[]} */
  const copies = [];
  refresh();
  try {
    return body((text, field) =>
      text === undefined ? 0 : copies[copies.push(allocateText(text, field)) - 1]);
  } finally {
    for (const copy of copies) c.curvecast_free(copy);
  }
}

/**
 * Copies bytes into `room`, and returns their address.
 * @param {Uint8Array} bytes
 */
export function writeBytes(bytes) {
  const address = room(bytes.length);
  u8.set(bytes, address);
  return address;
}

/**
 * The bytes that a call gives, which writes their size to `sizeAddress`.
 * @param {(buffer: number, capacity: number) => number} call
 */
export function readBytes(call, sizeAddress = OUT) {
  let status = call(room(0), roomBytes);
  refresh();
  if (status === SHORT_BUFFER) status = call(room(u32[sizeAddress >>> 2]), roomBytes);
  check(status);
  return u8.slice(roomAddress, roomAddress + u32[sizeAddress >>> 2]);
}

/** @param {number} address */
export function readUint64(address) {
  return u32[address >>> 2] + u32[(address >>> 2) + 1] * 2 ** 32;
}

/**
 * Up to four doubles from the module, in a new array. Literals are much quicker than growing one.
 * @param {number} index In `f64`.
 * @param {number} count
 */
export function newNumbers(index, count) {
  const from = f64;
  if (count === 2) return [from[index], from[index + 1]];
  if (count === 3) return [from[index], from[index + 1], from[index + 2]];
  if (count === 4) return [from[index], from[index + 1], from[index + 2], from[index + 3]];
  return count === 1 ? [from[index]] : [];
}

/**
 * Copies up to four doubles out of the module. A plain array is given their length.
 * @template {number[] | Float64Array | Float32Array} T
 * @param {number} index In `f64`.
 * @param {number} count
 * @param {T} out
 */
export function readNumbers(index, count, out) {
  if (out.length !== count) fit(out, count);
  const from = f64;
  if (count > 0) out[0] = from[index];
  if (count > 1) out[1] = from[index + 1];
  if (count > 2) out[2] = from[index + 2];
  if (count > 3) out[3] = from[index + 3];
  return out;
}

/**
 * @param {ArrayLike<number>} out
 * @param {number} count
 */
function fit(out, count) {
  if (Array.isArray(out)) out.length = Math.min(out.length, count);
  else if (!(out.length > count)) throw invalid('out', `an array of ${count} numbers`, out);
}

/**
 * Copies from `least` to `most` numbers into the module.
 * @param {number} index In `f64`.
 * @param {ArrayLike<number>} numbers
 * @param {number} least
 * @param {number} most
 * @param {string} field
 */
export function writeNumbers(index, numbers, least, most, field) {
  if (!(numbers?.length >= least && numbers.length <= most)) {
    const count = least === most ? least : `${least} to ${most}`;
    throw invalid(field, `an array of ${count} numbers`, numbers?.length ?? numbers);
  }
  for (let i = 0; i < numbers.length; ++i) f64[index + i] = numbers[i];
}
