// Compares and merges specs, as plain JSON.

/** Both sides of a merge changed the same thing. */
export class Clash extends Error {}

/** @type {(value: unknown) => boolean} */
const isNested = (value) => typeof value === 'object' && value !== null;

/** @param {object[]} objects */
const keysOf = (...objects) => [...new Set(objects.flatMap(Object.keys))];

/** A label may be named "constructor". @type {(object: any, key: string) => any} */
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);

/** @type {(a: any, b: any) => boolean} */
export function same(a, b) {
  if (a === b) return true;
  if (!isNested(a) || !isNested(b)) return false;
  if (Array.isArray(a)) return a.length === b.length && a.every((item, i) => same(item, b[i]));
  return keysOf(a, b).every((key) => same(own(a, key), own(b, key)));
}

/**
 * `onto`, with the changes that lead from `from` to `to`. It shares parts with all three. Throws a
 * Clash if `onto` has changed the same field, or if the items of a list cannot be matched.
 * @type {(from: any, to: any, onto: any) => any}
 */
export function merge(from, to, onto) {
  if (same(from, to) || same(to, onto)) return onto;
  if (same(from, onto)) return to;
  if (![from, to, onto].every(isNested)) throw new Clash();
  if (!Array.isArray(from)) {
    return Object.fromEntries(keysOf(from, to, onto)
      .map((key) => [key, merge(own(from, key), own(to, key), own(onto, key))])
      .filter(([, value]) => value !== undefined));
  }
  if (to.length !== from.length || onto.length !== from.length) throw new Clash();
  return from.map((item, i) => merge(item, to[i], onto[i]));
}
