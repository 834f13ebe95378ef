// Protobuf's wire format, below the level of fields.

import { CurvecastError, invalid } from '../error.js';

export const [VARINT, FIXED64, SIZED, FIXED32] = [0, 1, 2, 5];

const damaged = () => new CurvecastError('DATA_LOSS', 'bytes: are no whole protobuf message');

export class Reader {
  #at = 0;
  #bytes;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
    this.data = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get done() {
    return this.#at >= this.#bytes.length;
  }

  /**
   * Passes over bytes, and returns where they start in `data`.
   * @param {number} size
   */
  take(size) {
    if (this.#at + size > this.#bytes.length) throw damaged();
    this.#at += size;
    return this.#at - size;
  }

  /** Exact up to 2^53. */
  varint() {
    for (let value = 0, weight = 1; weight < 2 ** 70; weight *= 128) {
      const byte = this.#bytes[this.take(1)];
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
    throw damaged();
  }

  /** A field's number, times 8, plus its wire type. */
  tag() {
    const tag = this.varint();
    if (tag < 8 || tag >= 2 ** 32) throw damaged();
    return tag;
  }

  bigVarint() {
    const start = this.#at;
    this.varint();
    return this.#bytes.subarray(start, this.#at)
      .reduceRight((value, byte) => value << 7n | BigInt(byte & 127), 0n);
  }

  sized() {
    return this.#bytes.subarray(this.take(this.varint()), this.#at);
  }

  /**
   * Adds the items of a packed field to a list.
   * @param {(reader: Reader) => unknown} read
   * @param {unknown[]} list
   */
  packed(read, list) {
    const size = this.varint();
    const end = this.#at + size;
    while (this.#at < end) list.push(read(this));
    if (this.#at > end) throw damaged();
  }

  /** @param {number} wireType */
  any(wireType) {
    if (wireType === VARINT) return this.varint();
    if (wireType === SIZED) return this.sized();
    if (wireType !== FIXED64 && wireType !== FIXED32) throw damaged();
    return this.#bytes.subarray(this.take(wireType === FIXED64 ? 8 : 4), this.#at);
  }
}

export class Writer {
  #size = 0;
  #bytes = new Uint8Array(64);
  #data = new DataView(this.#bytes.buffer);

  /**
   * Adds bytes, which `fill` is given the place of.
   * @param {number} size
   * @param {(data: DataView, at: number) => void} fill
   */
  add(size, fill) {
    this.#reserve(size);
    fill(this.#data, this.#size);
    this.#size += size;
  }

  /** @param {number | bigint | string} value */
  varint(value) {
    if (typeof value === 'number' && value >= 0 && value < 2 ** 31) {
      this.#reserve(5);
      for (; value > 127; value >>>= 7) this.#bytes[this.#size++] = value & 127 | 128;
      this.#bytes[this.#size++] = value;
      return;
    }
    let rest = BigInt.asUintN(64, BigInt(value));
    do {
      const byte = Number(rest & 127n) | (rest > 127n ? 128 : 0);
      this.add(1, (data, at) => data.setUint8(at, byte));
      rest >>= 7n;
    } while (rest > 0n);
  }

  /** @param {Uint8Array} bytes */
  sized(bytes) {
    this.varint(bytes.length);
    this.add(bytes.length, (_, at) => this.#bytes.set(bytes, at));
  }

  /**
   * Writes what `fill` adds, after its size.
   * @param {() => void} fill
   */
  nested(fill) {
    // Most messages are short enough for a size of one byte.
    this.varint(0);
    const start = this.#size;
    fill();
    if (this.#size - start < 128) {
      this.#bytes[start - 1] = this.#size - start;
      return;
    }
    const bytes = this.#bytes.slice(start, this.#size);
    this.#size = start - 1;
    this.sized(bytes);
  }

  finish() {
    return this.#bytes.slice(0, this.#size);
  }

  /** @param {number} size */
  #reserve(size) {
    if (this.#size + size <= this.#bytes.length) return;
    const larger = new Uint8Array(2 * (this.#size + size));
    larger.set(this.#bytes);
    this.#bytes = larger;
    this.#data = new DataView(larger.buffer);
  }
}

/**
 * @param {ArrayBuffer | ArrayBufferView} bytes
 * @returns {Uint8Array}
 */
export function asBytes(bytes) {
  if (bytes instanceof Uint8Array) return bytes;
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  if (ArrayBuffer.isView(bytes)) {
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }
  throw invalid('bytes', 'an ArrayBuffer or a typed array', bytes);
}
