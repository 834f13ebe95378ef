// Server-sent events, read with fetch. EventSource cannot tell a silent connection from a quiet
// one, and gives up for good after one reply that is not a stream.

import { failureOf } from '../api.js';
import { authorization } from '../token.js';

/** @typedef {{data: string, event?: string, id?: string}} ServerEvent */

/** @param {string} block The lines of one event. */
function parse(block) {
  /** @type {Record<string, string>} */
  const fields = {};
  for (const line of block.split('\n')) {
    const colon = line.indexOf(':');
    if (colon > 0) fields[line.slice(0, colon)] = line.slice(colon + 1).trimStart();
  }
  return /** @type {ServerEvent} */ (fields);
}

/**
 * Yields events until the stream ends. Throws if no byte comes for `silenceMs`.
 * @param {string} url
 * @param {{lastId?: string, silenceMs: number, signal: AbortSignal}} options
 * @returns {AsyncGenerator<ServerEvent>}
 */
export async function* readEvents(url, { lastId, silenceMs, signal }) {
  const ended = new AbortController();
  /**
   * @template T
   * @param {Promise<T>} arrival
   */
  const inTime = (arrival) => {
    const timer = setTimeout(() => ended.abort(new Error('It has stopped answering.')), silenceMs);
    return arrival.finally(() => clearTimeout(timer));
  };
  try {
    const response = await inTime(fetch(url, {
      // Without this, a browser may hold a request back until another for the same URL has ended.
      cache: 'no-store',
      headers: { ...authorization(), ...(lastId ? { 'Last-Event-ID': lastId } : {}) },
      signal: AbortSignal.any([signal, ended.signal]),
    }));
    if (!response.ok || !response.body) throw await inTime(failureOf(response));
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = '';
    for (;;) {
      const { done, value } = await inTime(reader.read());
      if (done) return;
      const blocks = (rest + value).split('\n\n');
      rest = blocks.pop() ?? '';
      yield* blocks.map(parse).filter((event) => event.data);
    }
  } finally {
    ended.abort();
  }
}
