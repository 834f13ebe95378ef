// The words for enums, and for a track's values.

/**
 * @param {number} series
 * @param {number} count How many values a key has.
 */
export function seriesName(series, count) {
  return count === 1 ? 'value' : 'xyzw'[series];
}

/**
 * An enum's value for people to read.
 * @param {string} name
 */
export function enumText(name) {
  return name.toLowerCase().replaceAll('_', ' ');
}
