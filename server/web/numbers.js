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

/**
 * Reads a typed number. A comma is refused, since 1,500 means different things to different people.
 * @param {string} text
 * @returns {number} Finite. Otherwise it throws, with what to type instead.
 */
export function parseNumber(text) {
  const plain = text.trim().replaceAll('−', '-');
  if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain)) {
    if (Number.isFinite(Number(plain))) return Number(plain);
    throw new Error(`${plain} is too large.`);
  }
  if (plain.includes(',')) throw new Error('Write decimals with a point, as in 1.5, and no comma.');
  throw new Error(plain ? `“${plain}” is not a number.` : 'Type a number.');
}

/**
 * A number in so many characters. It gives up digits, and never its exponent.
 * @param {number} value
 * @param {number} characters At least 7.
 */
export function fitted(value, characters) {
  for (let digits = characters; digits > 1; digits--) {
    const rounded = Number(value.toPrecision(digits));
    const texts = [String(rounded), rounded.toExponential().replace('+', '')];
    const text = texts.find(({ length }) => length <= characters);
    if (text) return text;
  }
  return value.toExponential(0).replace('+', '');
}
