const STATUSES = /** @type {const} */ ([
  'OK', 'CANCELLED', 'UNKNOWN', 'INVALID_ARGUMENT', 'DEADLINE_EXCEEDED', 'NOT_FOUND',
  'ALREADY_EXISTS', 'PERMISSION_DENIED', 'RESOURCE_EXHAUSTED', 'FAILED_PRECONDITION', 'ABORTED',
  'OUT_OF_RANGE', 'UNIMPLEMENTED', 'INTERNAL', 'UNAVAILABLE', 'DATA_LOSS', 'UNAUTHENTICATED',
]);

/** @typedef {typeof STATUSES[number]} Status */

/** Why a call of the runtime or the server failed. */
export class CurvecastError extends Error {
  /**
   * @param {Status | number} status
   * @param {string} message
   * @param {{cause?: unknown}} [options]
   */
  constructor(status, message, options) {
    super(message, options);
    this.name = 'CurvecastError';
    /** @type {Status} gRPC's name for it, such as "NOT_FOUND". */
    this.status = typeof status === 'number' ? STATUSES[status] ?? 'UNKNOWN' : status;
    /** gRPC's number for it. */
    this.code = STATUSES.indexOf(this.status);
  }
}

/**
 * @param {string} field
 * @param {string} rule
 * @param {unknown} value
 */
export function invalid(field, rule, value) {
  const got = typeof value === 'string' ? JSON.stringify(value.slice(0, 80)) :
    Object(value) === value ? Object.prototype.toString.call(value) : String(value);
  return new CurvecastError('INVALID_ARGUMENT', `${field}: must be ${rule}, got ${got}`);
}

/** @param {string} what */
export function closed(what) {
  return new CurvecastError('FAILED_PRECONDITION', `the ${what} has been closed`);
}

/**
 * Refuses a misspelt option, which would otherwise do nothing.
 * @param {object} options
 * @param {readonly string[]} known
 */
export function checkOptions(options, known) {
  if (Object(options) !== options) throw invalid('options', 'an object', options);
  for (const key in options) {
    if (!known.includes(key)) throw invalid('options', `among ${known.join(', ')}`, key);
  }
}

/**
 * What went wrong in something that is not ours, such as `fetch`.
 * @param {any} error
 * @returns {string}
 */
export function reasonOf(error) {
  return error?.cause?.message || error?.message || String(error);
}
