// Protobuf's scalar types, as JavaScript has them.

import { FIXED32, FIXED64, SIZED, VARINT } from './wire.js';

/**
 * @typedef {object} Scalar
 * @property {number} wireType
 * @property {number | string | boolean} zero
 * @property {string} rule What a value must be.
 * @property {(value: any) => any} accept The value in its usual form, or undefined if it is bad.
 * @property {(reader: import('./wire.js').Reader) => any} read
 * @property {(writer: import('./wire.js').Writer, value: any) => void} write
 */

/**
 * An integer too large for a number keeps its digits as text.
 * @param {bigint} value
 */
const narrowed = (value) => Number.isSafeInteger(Number(value)) ? Number(value) : String(value);

/**
 * @param {number} bits
 * @param {boolean} signed
 * @returns {Scalar}
 */
function integer(bits, signed) {
  const wrap = signed ? BigInt.asIntN : BigInt.asUintN;
  return {
    wireType: VARINT,
    zero: 0,
    rule: `${signed ? 'a signed' : 'an unsigned'} integer of ${bits} bits`,
    accept(value) {
      if (Number.isInteger(value) && value > 0 && value < 2 ** 31) return value;
      const isWhole = Number.isSafeInteger(value) || typeof value === 'bigint' ||
        (typeof value === 'string' && /^-?\d+$/.test(value));
      const fits = isWhole && wrap(bits, BigInt(value)) === BigInt(value);
      return fits ? narrowed(BigInt(value)) : undefined;
    },
    read: (reader) => narrowed(wrap(bits, reader.bigVarint())),
    write: (writer, value) => writer.varint(value),
  };
}

/** @type {Scalar} */
const double = {
  wireType: FIXED64,
  zero: 0,
  rule: 'a number',
  accept: (value) => typeof value === 'number' ? value :
    ['NaN', 'Infinity', '-Infinity'].includes(value) ? Number(value) : undefined,
  read: (reader) => reader.data.getFloat64(reader.take(8), true),
  write: (writer, value) => writer.add(8, (data, at) => data.setFloat64(at, value, true)),
};

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();
const uint64 = integer(64, false);

/** @type {Record<string, Scalar>} */
export const SCALARS = {
  double,
  float: {
    ...double,
    wireType: FIXED32,
    accept: (value) => double.accept(value) === undefined ? undefined : Math.fround(value),
    read: (reader) => reader.data.getFloat32(reader.take(4), true),
    write: (writer, value) => writer.add(4, (data, at) => data.setFloat32(at, value, true)),
  },
  int32: integer(32, true),
  uint32: integer(32, false),
  int64: integer(64, true),
  uint64,
  sint64: {
    ...integer(64, true),
    read(reader) {
      const zigzag = reader.bigVarint();
      return narrowed(zigzag >> 1n ^ -(zigzag & 1n));
    },
    write: (writer, value) => writer.varint(BigInt(value) << 1n ^ BigInt(value) >> 63n),
  },
  fixed32: {
    ...integer(32, false),
    wireType: FIXED32,
    read: (reader) => reader.data.getUint32(reader.take(4), true),
    write: (writer, value) => writer.add(4, (data, at) => data.setUint32(at, value, true)),
  },
  // These are ids and hashes, which use all their bits. So they are always text.
  fixed64: {
    ...uint64,
    wireType: FIXED64,
    zero: '0',
    accept: (value) => uint64.accept(value)?.toString(),
    read: (reader) => String(reader.data.getBigUint64(reader.take(8), true)),
    write: (writer, id) => writer.add(8, (data, at) => data.setBigUint64(at, BigInt(id), true)),
  },
  bool: {
    wireType: VARINT,
    zero: false,
    rule: 'true or false',
    accept: (value) => typeof value === 'boolean' ? value : undefined,
    read: (reader) => reader.varint() !== 0,
    write: (writer, value) => writer.varint(value ? 1 : 0),
  },
  string: {
    wireType: SIZED,
    zero: '',
    rule: 'a string',
    accept: (value) => typeof value === 'string' ? value : undefined,
    read: (reader) => decoder.decode(reader.sized()),
    write: (writer, value) => value ? writer.sized(encoder.encode(value)) : writer.varint(0),
  },
};

/**
 * An enum, whose values are their names. One that this version does not know stays a number.
 * @param {Record<string, number>} values
 * @returns {Scalar}
 */
export function enumScalar(values) {
  const names = Object.keys(values);
  /** @param {number} number */
  const nameOf = (number) => names.find((name) => values[name] === number) ?? number;
  return {
    wireType: VARINT,
    zero: nameOf(0),
    rule: `one of ${names.join(', ')}`,
    accept: (value) => Number.isInteger(value) ? nameOf(value) :
      names.find((name) => typeof value === 'string' && name === value.toUpperCase()),
    read: (reader) => nameOf(SCALARS.int32.read(reader)),
    write: (writer, value) => writer.varint(values[value] ?? value),
  };
}
