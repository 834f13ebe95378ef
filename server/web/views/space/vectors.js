// Arithmetic on positions of 1 to 4 numbers. A number that one of two lacks counts as 0.

/**
 * `a` plus `times` times `b`, with as many numbers as `a`.
 * @param {number[]} a
 * @param {number[]} b
 */
export function plus(a, b, times = 1) {
  return a.map((value, i) => value + times * (b[i] ?? 0));
}

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} share
 */
export function mix(from, to, share) {
  return plus(from, plus(to, from, -1), share);
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
export function gap(a, b) {
  return Math.hypot(...plus(a, b, -1));
}

/**
 * A packed vector column as one array for each entry.
 * @param {number[]} column
 * @param {number} dimensions
 */
export function unpack(column, dimensions) {
  return Array.from({ length: column.length / dimensions }, (_, i) =>
    column.slice(i * dimensions, (i + 1) * dimensions),
  );
}

/**
 * The least and the greatest corner of the box around some positions.
 * @param {number[][]} positions At least one.
 */
export function boxAround(positions) {
  const min = [...positions[0]];
  const max = [...positions[0]];
  for (const position of positions) {
    for (let axis = 0; axis < min.length; axis++) {
      min[axis] = Math.min(min[axis], position[axis]);
      max[axis] = Math.max(max[axis], position[axis]);
    }
  }
  return { min, max };
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
export function dot(a, b) {
  return a.reduce((sum, value, i) => sum + value * (b[i] ?? 0), 0);
}

/**
 * @param {number[]} a 3D.
 * @param {number[]} b 3D.
 */
export function cross(a, b) {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/**
 * The vector with a length of 1, unless it has none.
 * @param {number[]} vector
 */
export function unit(vector) {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}
