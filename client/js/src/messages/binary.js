// Messages to and from protobuf's binary form.

import { checkOptions } from '../error.js';
import { checked, emptyMessage, fieldsOf, noteUnknown, scalarOf } from './fields.js';
import { asBytes, Reader, SIZED, Writer } from './wire.js';

/** @import {Messages} from '../generated/messages.js' */
/** @import {Field} from './fields.js' */

/**
 * @typedef {object} ReplyOptions
 * @property {boolean} [protoNames] Gives the form of asset files and of the server's JSON, which
 *   the types do not describe: fields named as in the protos, and 64-bit integers as text.
 */

/** @param {Field} field */
const wireTypeOf = (field) => field.kind === 'message' ? SIZED : scalarOf(field).wireType;

/**
 * @param {string | undefined} type
 * @param {Record<string, any>} message Checked.
 * @param {Writer} writer
 */
function write(type, message, writer) {
  for (const field of fieldsOf(type)) {
    const given = message[field.key];
    if (given === undefined) continue;
    const items = field.shape === 'list' ? given :
      field.shape === 'map' ? Object.entries(given).map(([key, value]) => ({ key, value })) :
        [given];
    for (const item of items) {
      writer.varint(field.number << 3 | wireTypeOf(field));
      if (field.kind === 'message') writer.nested(() => write(field.type, item, writer));
      else scalarOf(field).write(writer, item);
    }
  }
}

/**
 * How to read one field.
 * @typedef {object} FieldPlan
 * @property {Field} field
 * @property {string} key
 * @property {number} wireType
 * @property {string[]} rivals The keys of the others in its oneof.
 * @property {(reader: Reader, earlier?: any) => any} read A message is merged into `earlier`.
 */

/**
 * How to read one type. Looking each field up as it came would take most of a long spline's time.
 * @typedef {object} Plan
 * @property {FieldPlan[]} fields By number.
 * @property {{key: string, shape: Field['shape'], zero: unknown}[]} defaults
 */

/** @type {Map<string, Plan>[]} For the package's form of messages, and for the server's. */
const plans = [new Map(), new Map()];

/**
 * @param {string} type
 * @param {boolean} asServer
 */
function planOf(type, asServer) {
  const known = plans[Number(asServer)].get(type);
  if (known) return known;
  /** @type {Plan} */
  const plan = { fields: [], defaults: [] };
  const empty = emptyMessage(type);
  const keyOf = (/** @type {Field} */ field) => asServer ? field.name : field.key;
  for (const field of fieldsOf(type)) {
    const key = keyOf(field);
    const asText = asServer && field.kind.endsWith('64');
    /** @type {FieldPlan['read']} */
    const readOne = field.kind !== 'message' ? scalarOf(field).read :
      (reader, earlier) => read(field.type ?? '', reader.sized(), asServer, earlier);
    const rivals = fieldsOf(type).filter((other) =>
      other !== field && other.oneof !== undefined && other.oneof === field.oneof);
    plan.fields[field.number] = {
      field, key, wireType: wireTypeOf(field), rivals: rivals.map(keyOf),
      read: asText ? (reader) => String(readOne(reader)) : readOne,
    };
    if (!(field.key in empty)) continue;
    plan.defaults.push({ key, shape: field.shape, zero: asText ? '0' : empty[field.key] });
  }
  plans[Number(asServer)].set(type, plan);
  return plan;
}

/**
 * @param {string} type
 * @param {Uint8Array} bytes
 * @param {boolean} asServer
 * @param {Record<string, any>} [earlier] What came of the same field before, to be added to.
 * @returns {Record<string, any>}
 */
function read(type, bytes, asServer, earlier) {
  const { fields, defaults } = planOf(type, asServer);
  const message = earlier ?? {};
  if (!earlier) {
    for (const { key, shape, zero } of defaults) {
      message[key] = shape === 'list' ? [] : shape === 'map' ? {} : zero;
    }
  }
  for (const reader = new Reader(bytes); !reader.done;) {
    const tag = reader.tag();
    const known = fields[tag >>> 3];
    if (known && (tag & 7) === known.wireType) {
      const { shape } = known.field;
      const item = known.read(reader, shape ? undefined : message[known.key]);
      for (const rival of known.rivals) {
        if (rival in message) delete message[rival];
      }
      if (shape === 'list') message[known.key].push(item);
      else if (!shape) message[known.key] = item;
      // Assigning would lose a label that is called "__proto__".
      else {
        Object.defineProperty(message[known.key], item.key,
          { value: item.value, enumerable: true, writable: true, configurable: true });
      }
    } else if (known?.field.shape === 'list' && (tag & 7) === SIZED) {
      reader.packed(known.read, message[known.key]);
    } else {
      reader.any(tag & 7);
      noteUnknown(type, message, tag >>> 3);
    }
  }
  return message;
}

/**
 * The bytes of a message of curvecast.v1.
 * @template {keyof Messages} T
 * @param {T} type Such as "Instance".
 * @param {Messages[T][0]} message
 * @returns {Uint8Array}
 */
export function encode(type, message) {
  const writer = new Writer();
  write(type, checked(type, message, false), writer);
  return writer.finish();
}

/**
 * The reverse.
 * @template {keyof Messages} T
 * @param {T} type
 * @param {ArrayBuffer | ArrayBufferView} bytes
 * @param {ReplyOptions} [options]
 * @returns {Messages[T][1]}
 */
export function decode(type, bytes, options = {}) {
  checkOptions(options, ['protoNames']);
  return /** @type {any} */ (read(type, asBytes(bytes), Boolean(options.protoNames)));
}
