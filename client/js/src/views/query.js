import { decode, encode } from '../messages/binary.js';
import { callNamed } from '../messages/fields.js';
import { c, OUT, readBytes, result, withTexts, writeBytes } from '../wasm/runtime.js';

/**
 * The messages with which a view answers a call.
 * @param {number} view
 * @param {string} method
 * @param {any} request
 * @param {boolean} streams
 * @param {import('../messages/binary.js').ReplyOptions} [options]
 * @returns {any[]}
 */
export function answer(view, method, request, streams, options) {
  const types = /** @type {any} */ (callNamed(method, streams));
  const bytes = encode(types.request, request);
  const reply = withTexts((copy) =>
    result(c.curvecast_query(view, copy(method, 'method'), writeBytes(bytes), bytes.length, OUT)));
  try {
    return Array.from({ length: result(c.curvecast_count_reply(reply, OUT)) }, (_, index) =>
      decode(types.response, readBytes((buffer, capacity) =>
        c.curvecast_read_reply(reply, index, buffer, capacity, OUT)), options));
  } finally {
    c.curvecast_destroy(reply);
  }
}
