// Sends a publish until its outcome is known. Its request id makes it safe to ask again: the server
// repeats its first reply if the publish was stored.

import { ApiError, Code, hasCode } from '../api.js';

/** @import {PublishResponse} from '../messages.js' */

/** It doubles after each silence, so that a very large publish gets through in the end. */
const FIRST_PATIENCE_MS = 15_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;

/** The page has stopped asking, and does not know whether the publish was stored. */
export class Unconfirmed extends Error {}

/** randomUUID is missing from pages that come over plain HTTP from another machine. */
export function randomId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, '0');
}

/**
 * Whether a failure leaves open what the server did. A proxy's 504 does, and its 413 does not.
 * @param {unknown} error
 */
function leavesDoubt(error) {
  return !(error instanceof ApiError) || error.code === Code.UNAVAILABLE || error.httpStatus >= 500;
}

/**
 * @param {import('../views/view.js').Api} api
 * @param {object} fields Of a PublishRequest.
 * @param {object} options
 * @param {() => void} options.doubted Called when an attempt has had no clear answer.
 * @param {() => boolean} options.goOn Whether to ask again.
 * @returns {Promise<PublishResponse>} Rejects with the server's refusal, or with Unconfirmed.
 */
export async function deliver(api, fields, { doubted, goOn }) {
  const request = { ...fields, request_id: `viewer-${randomId()}${randomId()}` };
  let patienceMs = FIRST_PATIENCE_MS;
  for (let pauseMs = 0; ; pauseMs = Math.min(2 * pauseMs || FIRST_PAUSE_MS, LONGEST_PAUSE_MS)) {
    const silence = AbortSignal.timeout(patienceMs);
    try {
      return await api.call('Publish', request, silence);
    } catch (error) {
      // A token is checked before the request id, so its refusal says nothing of an earlier try.
      if (pauseMs > 0 && hasCode(error, Code.UNAUTHENTICATED, Code.PERMISSION_DENIED)) break;
      if (!leavesDoubt(error)) throw error;
    }
    if (silence.aborted) patienceMs *= 2;
    doubted();
    await new Promise((resume) => setTimeout(resume, pauseMs));
    if (!goOn()) break;
  }
  throw new Unconfirmed('The history will show whether this was published.');
}
