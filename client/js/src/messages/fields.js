// Messages as plain objects, checked against the generated schema.

import { CurvecastError, invalid } from '../error.js';
import { CALLS, ENUMS, MESSAGES } from '../generated/schema.js';
import { enumScalar, SCALARS } from './scalars.js';

/**
 * @typedef {object} Field
 * @property {string} name As in the proto.
 * @property {string} key In camel case.
 * @property {number} number
 * @property {string} kind A scalar type, "enum" or "message".
 * @property {string} [type] The enum or message.
 * @property {'list' | 'map'} [shape]
 * @property {number} [oneof] Which one it belongs to. An `optional` field has one of its own.
 */

/** @type {Record<string, import('./scalars.js').Scalar>} */
const enums = {};

/** @param {Field} field Not a message. */
export function scalarOf({ kind, type = '' }) {
  return kind === 'enum' ? enums[type] ??= enumScalar(ENUMS[type]) : SCALARS[kind];
}

/** @param {string} type */
export function fieldsOf(type = '') {
  if (!Object.hasOwn(MESSAGES, type)) throw invalid('type', 'a message of curvecast.v1', type);
  return MESSAGES[type];
}

/** @type {Map<string, Map<string, Field>>} */
const knownNames = new Map();

/**
 * A type's fields, by both of their names.
 * @param {string} type
 */
function fieldsByName(type) {
  const names = knownNames.get(type) ??
    new Map(fieldsOf(type).flatMap((field) => [[field.name, field], [field.key, field]]));
  knownNames.set(type, names);
  return names;
}

/** @type {Set<string>} */
const typesInAssets = new Set(['Asset']);
for (const type of typesInAssets) {
  for (const field of fieldsOf(type)) {
    if (field.kind === 'message') typesInAssets.add(field.type ?? '');
  }
}

/**
 * Marks an asset that has lost a newer server's field, so that it cannot be published without it.
 * @param {string} type
 * @param {Record<string, any>} message
 * @param {string | number} field Its name or number.
 */
export function noteUnknown(type, message, field) {
  if (typesInAssets.has(type)) message[`#${field}`] = 'from a newer server';
}

/**
 * The types of a call's messages.
 * @param {string} method
 * @param {boolean} streams
 */
export function callNamed(method, streams) {
  if (CALLS[method]?.streams === streams) return CALLS[method];
  const known = Object.keys(CALLS).filter((name) => CALLS[name].streams === streams);
  const kind = streams ? 'that stream' : 'with one reply';
  throw invalid('method', `one of the calls ${kind} (${known.join(', ')})`, method);
}

/**
 * A message with nothing set: it has every field but those that can be absent.
 * @param {string} type
 */
export function emptyMessage(type) {
  /** @type {Record<string, any>} */
  const message = {};
  for (const field of fieldsOf(type)) {
    if (field.shape) message[field.key] = field.shape === 'map' ? {} : [];
    else if (field.kind !== 'message' && field.oneof === undefined) {
      message[field.key] = scalarOf(field).zero;
    }
  }
  return message;
}

/**
 * @param {Field} field
 * @param {any} value
 * @param {string} path
 * @param {boolean} isReply
 * @returns {any}
 */
function checkedValue(field, value, path, isReply) {
  if (field.kind === 'message') return checked(field.type ?? '', value, isReply, path);
  const scalar = scalarOf(field);
  const accepted = scalar.accept(value);
  const isNewerName = isReply && field.kind === 'enum' && typeof value === 'string';
  if (accepted === undefined && !isNewerName) throw invalid(path, scalar.rule, value);
  return accepted ?? value;
}

/**
 * @param {Field} field
 * @param {any} value
 * @param {string} path
 * @param {boolean} isReply
 */
function checkedField(field, value, path, isReply) {
  if (!field.shape) return checkedValue(field, value, path, isReply);
  if (field.shape === 'list') {
    // In a reply, {"length": 1e9} must not pass for a list.
    const isList = Array.isArray(value) ||
      (!isReply && typeof value === 'object' && value.length >= 0);
    if (!isList) throw invalid(path, 'an array', value);
    return Array.from(value, (item, i) => checkedValue(field, item, `${path}[${i}]`, isReply));
  }
  if (typeof value !== 'object' || Symbol.iterator in value) {
    throw invalid(path, 'a plain object', value);
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) =>
    [key, checkedValue(fieldsOf(field.type)[1], item, `${path}[${key}]`, isReply)]));
}

/**
 * A copy of a message in its usual form. Fields may be named in camel case or as in the proto. A
 * reply gets its defaults, and may have fields from a newer server, which are left out.
 * @param {string} type
 * @param {any} given
 * @param {boolean} isReply
 */
export function checked(type, given, isReply, path = type) {
  if (typeof given !== 'object' || given === null || Symbol.iterator in given) {
    throw invalid(path, 'a plain object', given);
  }
  const fields = fieldsOf(type);
  const message = isReply ? emptyMessage(type) : {};
  const names = fieldsByName(type);
  for (const key of Object.keys(given)) {
    const value = given[key];
    const field = names.get(key);
    if (!field && !isReply) {
      const why = key.startsWith('#') ?
        'is from a newer server, and would be lost; upgrade this package' :
        `is no field of ${type}`;
      throw new CurvecastError('INVALID_ARGUMENT', `${path}.${key}: ${why}`);
    }
    if (!field) noteUnknown(type, message, key);
    if (!field || value === undefined || value === null) continue;
    const rival = field.oneof !== undefined &&
      fields.find((one) => one.oneof === field.oneof && one.key in message);
    if (rival) {
      throw new CurvecastError('INVALID_ARGUMENT', `${path}.${key}: cannot go with ${rival.key}`);
    }
    message[field.key] = checkedField(field, value, `${path}.${key}`, isReply);
  }
  return message;
}
