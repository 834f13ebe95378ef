// Textbook formulas, from which the fixtures' answers come. A point is an array of numbers.

/** The sum of some points, each times its weight. */
export const mix = (points, weights) =>
  points[0].map((_, axis) => points.reduce((sum, point, i) => sum + weights[i] * point[axis], 0));

export const lerp = (a, b, t) => mix([a, b], [1 - t, t]);

const choose = (n, k) => (k === 0 ? 1 : choose(n - 1, k - 1) * n / k);

/** By Bernstein's polynomials. */
export function bezier(points, t) {
  const n = points.length - 1;
  return mix(points, points.map((_, k) => choose(n, k) * t ** k * (1 - t) ** (n - k)));
}

export const hermite = (from, leaving, to, arriving, t) => mix([from, leaving, to, arriving],
  [2 * t ** 3 - 3 * t ** 2 + 1, t ** 3 - 2 * t ** 2 + t, 3 * t ** 2 - 2 * t ** 3, t ** 3 - t ** 2]);

/** A uniform cubic B-spline's segment over four points. */
export function bspline(points, t) {
  const inner = (s) => (3 * s ** 3 - 6 * s ** 2 + 4) / 6;
  return mix(points, [(1 - t) ** 3 / 6, inner(t), inner(1 - t), t ** 3 / 6]);
}

/** Between the middle two of four points, by Barry and Goldman's pyramid. */
export function catmullRom(points, alpha, share) {
  const knots = [0];
  for (let i = 1; i < 4; ++i) {
    knots.push(knots[i - 1] + Math.hypot(...mix([points[i], points[i - 1]], [1, -1])) ** alpha);
  }
  const t = knots[1] + share * (knots[2] - knots[1]);
  const between = (a, b, i, j) => lerp(a, b, (t - knots[i]) / (knots[j] - knots[i]));
  const [a, b, c] = [0, 1, 2].map((i) => between(points[i], points[i + 1], i, i + 1));
  return between(between(a, b, 0, 2), between(b, c, 1, 3), 1, 2);
}

/** Where, from 0 to 1, a rising function reaches `value`. By bisection. */
export function invert(rising, value) {
  let [low, high] = [0, 1];
  for (let i = 0; i < 60; ++i) {
    const middle = (low + high) / 2;
    [low, high] = rising(middle) < value ? [middle, high] : [low, middle];
  }
  return low;
}
