// Numbers for people to read.

/**
 * The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
 * @param {number} least Positive.
 * @returns {number}
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
}

/**
 * The multiples of `step` from `from` to `to`, or none if they are too many to draw.
 * @param {number} from
 * @param {number} to
 * @param {number} step
 * @returns {number[]}
 */
export function multiples(from, to, step) {
  const first = Math.ceil(from / step);
  const count = Math.floor(to / step) - first + 1;
  if (!(count > 0 && count < 5000)) return [];
  return Array.from({ length: count }, (_, i) => (first + i) * step);
}

/**
 * @param {number} value
 * @param {number} [digits] Significant digits.
 * @returns {string}
 */
export function brief(value, digits = 6) {
  return String(Number(value.toPrecision(digits)) + 0);
}
