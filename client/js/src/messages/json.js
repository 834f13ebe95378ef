// Messages to and from the JSON of the server's HTTP port.

import { checked, fieldsOf } from './fields.js';

/**
 * JSON.stringify would drop the sign of -0, and write null for a number that is not finite.
 * @param {import('./fields.js').Field} field
 * @param {any} value
 * @returns {string}
 */
function writeValue(field, value) {
  if (field.kind === 'message') return write(field.type, value);
  if (Object.is(value, -0)) return '-0.0';
  return JSON.stringify(typeof value === 'number' && !isFinite(value) ? String(value) : value);
}

/**
 * @param {string | undefined} type
 * @param {Record<string, any>} message Checked.
 */
function write(type, message) {
  const members = fieldsOf(type).filter(({ key }) => key in message).map((field) => {
    const value = message[field.key];
    if (!field.shape) return `"${field.name}":${writeValue(field, value)}`;
    const items = Object.values(value);
    if (field.shape === 'list') {
      return `"${field.name}":[${items.map((item) => writeValue(field, item))}]`;
    }
    const entries = Object.keys(value).map((key, i) =>
      `${JSON.stringify(key)}:${writeValue(fieldsOf(field.type)[1], items[i])}`);
    return `"${field.name}":{${entries}}`;
  });
  return `{${members}}`;
}

/**
 * @param {string} type
 * @param {unknown} message
 */
export function toJson(type, message) {
  return write(type, checked(type, message, false));
}
