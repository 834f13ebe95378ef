import { checkOptions, CurvecastError, invalid, reasonOf } from './error.js';
import { callNamed, checked } from './messages/fields.js';
import { toJson } from './messages/json.js';

/** @import {Calls, PublishRequestInit, Streams} from './generated/messages.js' */

/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal] Cancels the call. `AbortSignal.timeout` gives it a deadline.
 */

/**
 * A node's address, in any form that a replica takes, as the start of a call's URL.
 * @param {string} address
 */
function callsAt(address) {
  const text = address.trim().replace(/^ws/i, (start) => address.includes('://') ? 'http' : start);
  const whole = text.includes('://') ? text : `http://${text || '127.0.0.1:7421'}`;
  if (!/^https?:\/\/[^/@?\\\s][^@?\\\s]*$/i.test(whole)) {
    throw new CurvecastError('INVALID_ARGUMENT',
      'url: must be like http://127.0.0.1:7421, with no user and no query');
  }
  return `${whole.replace(/#.*/, '').replace(/(\/v1\/sync)?\/*$/, '')}/v1/`;
}

/**
 * @param {string} text A reply, a line of a stream, or an error.
 * @param {Response} response
 */
function parse(text, response) {
  let reply;
  try {
    reply = JSON.parse(text);
  } catch {
    // Something else has answered, such as a proxy.
  }
  if (reply?.error?.status) {
    const { code, message } = reply.error;
    throw new CurvecastError(Number.isInteger(code) && code > 0 ? code : 'UNKNOWN',
      typeof message === 'string' ? message : `${response.url} gave an error with no message`);
  }
  if (reply && response.ok) return reply;
  throw new CurvecastError(response.status >= 500 ? 'UNAVAILABLE' : 'UNKNOWN',
    `${response.url} gave HTTP status ${response.status}, and no reply of a Curvecast server`);
}

/**
 * @param {unknown} cause
 * @param {string} url
 * @param {AbortSignal | undefined} signal
 */
function explain(cause, url, signal) {
  if (cause instanceof CurvecastError) return cause;
  const status = !signal?.aborted ? 'UNAVAILABLE' :
    signal.reason?.name === 'TimeoutError' ? 'DEADLINE_EXCEEDED' : 'CANCELLED';
  return new CurvecastError(status, `no reply from ${url}: ${reasonOf(cause)}`, { cause });
}

/** Publishes, and makes any other call of a server. It has nothing to close. */
export class Client {
  #nodes;
  #node = 0;
  /** @type {Record<string, string>} */
  #headers = { 'Content-Type': 'application/json' };

  /**
   * @param {object} [options]
   * @param {string | readonly string[]} [options.url] The server's HTTP address, or one for each
   *   node. A call goes on to the next node if one is unavailable.
   * @param {string} [options.token]
   */
  constructor(options = {}) {
    checkOptions(options, ['url', 'token']);
    const token = options.token ?? '';
    if (typeof token !== 'string' || !/^[!-~]*$/.test(token.trim())) {
      throw invalid('token', 'a string of ASCII with no spaces', typeof token);
    }
    this.#nodes = String(options.url ?? '').split(',').map(callsAt);
    if (token.trim()) this.#headers.Authorization = `Bearer ${token.trim()}`;
  }

  /**
   * Puts and deletes assets and operates clocks, all or nothing.
   * @param {PublishRequestInit} request
   * @param {CallOptions} [options]
   */
  publish(request, options) {
    return this.call('Publish', request, options);
  }

  /**
   * The shortest route between two places, through junctions.
   * @param {Calls['FindRoute'][0]} request
   * @param {CallOptions} [options]
   */
  findRoute(request, options) {
    return this.call('FindRoute', request, options);
  }

  /**
   * Makes a call that has one reply.
   * @template {keyof Calls} M
   * @param {M} method Its name in service.proto.
   * @param {Calls[M][0]} [request]
   * @param {CallOptions} [options]
   * @returns {Promise<Calls[M][1]>}
   */
  async call(method, request = {}, { signal } = {}) {
    const types = callNamed(method, false);
    const message = checked(types.request, request, false);
    // A node may have made the revision and failed to say so. The next must not make it again.
    if (method === 'Publish' && this.#nodes.length > 1) {
      message.requestId ||= crypto.getRandomValues(new Uint32Array(4)).join('-');
    }
    const reply = await this.#post(method, toJson(types.request, message), signal,
      async (response) => parse(await response.text(), response));
    return this.#take(types.response, reply);
  }

  /**
   * Makes a call that streams, such as Bake. Leaving the loop cancels it.
   * @template {keyof Streams} M
   * @param {M} method
   * @param {Streams[M][0]} [request]
   * @param {CallOptions} [options]
   * @returns {AsyncGenerator<Streams[M][1], void>}
   */
  async *stream(method, request = {}, { signal } = {}) {
    const types = callNamed(method, true);
    const response = await this.#post(method, toJson(types.request, request), signal,
      async (head) => head.ok ? head : parse(await head.text(), head));
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    try {
      let rest = '';
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        const lines = read.value.split('\n');
        lines[0] = rest + lines[0];
        rest = lines.pop();
        for (const line of lines) yield this.#take(types.response, parse(line, response));
      }
      if (rest) throw new Error('the stream ended in the middle of a message');
    } catch (error) {
      throw explain(error, response.url, signal);
    } finally {
      reader.cancel().catch(() => {});
    }
  }

  /**
   * Notes a reply's revision, so that another node catches up with it before it answers.
   * @param {string} type
   * @param {unknown} json
   * @returns {any}
   */
  #take(type, json) {
    const reply = checked(type, json, true);
    if (this.#nodes.length > 1 && reply.stamp?.revision > (this.#headers['Curvecast-Seen'] ?? 0)) {
      this.#headers['Curvecast-Seen'] = String(reply.stamp.revision);
    }
    return reply;
  }

  /**
   * Tries each node once, starting with the last that answered.
   * @param {string} method
   * @param {string} body
   * @param {AbortSignal | undefined} signal
   * @param {(response: Response) => Promise<any>} read
   */
  async #post(method, body, signal, read) {
    const first = this.#node;
    for (let tries = 1; ; ++tries) {
      const node = (first + tries - 1) % this.#nodes.length;
      const url = this.#nodes[node] + method;
      try {
        const reply =
          await read(await fetch(url, { method: 'POST', headers: this.#headers, body, signal }));
        this.#node = node;
        return reply;
      } catch (cause) {
        const error = explain(cause, url, signal);
        // The store has lost what was seen. That is reported once, and then calls carry on.
        if (error.status === 'DATA_LOSS') delete this.#headers['Curvecast-Seen'];
        // A frozen node still accepts connections, so the next call starts with another.
        if (error.status === 'DEADLINE_EXCEEDED') this.#node = (node + 1) % this.#nodes.length;
        if (error.status !== 'UNAVAILABLE' || tries === this.#nodes.length) throw error;
      }
    }
  }
}
