// Messages to and from protobuf's binary form.

import { checked, emptyMessage, fieldsOf, noteUnknown, scalarOf } from './fields.js';
import { asBytes, Reader, SIZED, Writer } from './wire.js';

/** @import {Messages} from '../generated/messages.js' */
/** @import {Field} from './fields.js' */

/** @param {Field} field */
const wireTypeOf = (field) => field.kind === 'message' ? SIZED : scalarOf(field).wireType;

/**
 * @param {string | undefined} type
 * @param {Record<string, any>} message Checked.
 */
function write(type, message) {
  const writer = new Writer();
  for (const field of fieldsOf(type)) {
    const given = message[field.key];
    if (given === undefined) continue;
    const items = field.shape === 'list' ? given :
      field.shape === 'map' ? Object.entries(given).map(([key, value]) => ({ key, value })) :
        [given];
    for (const item of items) {
      writer.varint(field.number << 3 | wireTypeOf(field));
      if (field.kind === 'message') writer.sized(write(field.type, item));
      else scalarOf(field).write(writer, item);
    }
  }
  return writer.finish();
}

/**
 * @param {string} type
 * @param {Uint8Array} bytes
 */
function read(type, bytes) {
  const fields = fieldsOf(type);
  const message = emptyMessage(type);
  for (const reader = new Reader(bytes); !reader.done;) {
    const tag = reader.varint();
    const field = fields.find(({ number }) => number === tag >>> 3);
    if (field && (tag & 7) === wireTypeOf(field)) {
      /** @type {any} */
      const item = field.kind === 'message' ? read(field.type ?? '', reader.sized()) :
        scalarOf(field).read(reader);
      if (field.shape === 'list') message[field.key].push(item);
      else if (!field.shape) message[field.key] = item;
      // Assigning would lose a label that is called "__proto__".
      else {
        Object.defineProperty(message[field.key], item.key,
          { value: item.value, enumerable: true, writable: true, configurable: true });
      }
    } else if (field?.shape === 'list' && (tag & 7) === SIZED) {
      const [packed, scalar] = [new Reader(reader.sized()), scalarOf(field)];
      for (const list = message[field.key]; !packed.done;) list.push(scalar.read(packed));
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
  return write(type, checked(type, message, false));
}

/**
 * The reverse.
 * @template {keyof Messages} T
 * @param {T} type
 * @param {ArrayBuffer | ArrayBufferView} bytes
 * @returns {Messages[T][1]}
 */
export function decode(type, bytes) {
  return /** @type {any} */ (read(type, asBytes(bytes)));
}
