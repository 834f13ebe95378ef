// The server's calls. The page's replica answers what it can, and the rest go as JSON over HTTP.

import { CurvecastError } from '/package/api.js';
import { QUERIES } from './live/evaluator.js';
import { authorization } from './token.js';

/** The gRPC status codes that the page tells apart. */
export const Code = {
  UNKNOWN: 2, INVALID_ARGUMENT: 3, NOT_FOUND: 5, PERMISSION_DENIED: 7, FAILED_PRECONDITION: 9,
  ABORTED: 10, OUT_OF_RANGE: 11, UNAVAILABLE: 14, UNAUTHENTICATED: 16,
};

export class ApiError extends Error {
  /** @param {{code: number, message: string, httpStatus?: number}} error */
  constructor({ code, message, httpStatus = 0 }) {
    super(message);
    this.code = code;
    /** Set if the reply was not the server's own, but a proxy's. */
    this.httpStatus = httpStatus;
  }
}

/**
 * @param {unknown} error
 * @param {...number} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof ApiError && codes.includes(error.code);
}

const unreachable = () =>
  new ApiError({ code: Code.UNAVAILABLE, message: 'The server cannot be reached.' });

/**
 * The failure that a reply other than 200 stands for. A proxy's page is no JSON.
 * @param {Response} response
 */
async function failureOf(response) {
  const body = await response.json().catch(() => undefined);
  const message = `The server answered with HTTP status ${response.status}.`;
  return new ApiError(body?.error ?? { code: Code.UNKNOWN, message, httpStatus: response.status });
}

/**
 * Makes a failure of the replica look like the server's.
 * @template T
 * @param {() => T} ask
 */
function asApiError(ask) {
  try {
    return ask();
  } catch (error) {
    throw error instanceof CurvecastError ? new ApiError(error) : error;
  }
}

export class Api {
  /** @type {import('./live/evaluator.js').Evaluator | undefined} Set once the replica is ready. */
  evaluator;
  #connection = new AbortController();

  /**
   * While the server is lost, every call fails at once. So do those under way, which could
   * otherwise hold the browser's few connections for minutes.
   * @param {boolean} reachable
   */
  setReachable(reachable) {
    if (!reachable) this.#connection.abort();
    else if (this.#connection.signal.aborted) this.#connection = new AbortController();
  }

  /** @type {import('./views/view.js').Api['call']} */
  call = async (method, request, signal) => {
    const evaluator = this.#evaluatorFor(method, request, signal);
    if (evaluator) return asApiError(() => evaluator.call(method, request));
    return JSON.parse(await this.#post(method, request, signal));
  };

  /** @type {import('./views/view.js').Api['collect']} */
  collect = async (method, request, signal) => {
    const evaluator = this.#evaluatorFor(method, request, signal);
    if (evaluator) return asApiError(() => evaluator.collect(method, request));
    const lines = (await this.#post(method, request, signal)).split('\n').filter(Boolean);
    const pieces = lines.map((line) => JSON.parse(line));
    if (pieces.at(-1)?.error) throw new ApiError(pieces.at(-1).error);
    return pieces;
  };

  /**
   * @param {string} method
   * @param {{moment?: object, overlays?: boolean}} request
   * @param {AbortSignal} [signal]
   */
  #evaluatorFor(method, { moment, overlays }, signal) {
    signal?.throwIfAborted();
    // The replica follows no overlay.
    if (!QUERIES.has(method) || overlays || (moment && 'overlay' in moment)) return undefined;
    return !moment || this.evaluator?.reaches(moment) ? this.evaluator : undefined;
  }

  /**
   * @param {string} method
   * @param {object} request
   * @param {AbortSignal} [signal]
   */
  async #post(method, request, signal) {
    const options = {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', ...authorization() },
      body: JSON.stringify(request),
      signal: AbortSignal.any([this.#connection.signal, ...(signal ? [signal] : [])]),
    };
    try {
      const response = await fetch(`/v1/${method}`, options);
      if (!response.ok) throw await failureOf(response);
      return await response.text();
    } catch (error) {
      signal?.throwIfAborted();
      throw error instanceof ApiError ? error : unreachable();
    }
  }
}
