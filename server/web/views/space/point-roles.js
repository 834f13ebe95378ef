// How each kind of spline uses its list of points.

/** @typedef {import('../../messages.js').Spline} Spline */

/**
 * How many points a segment adds.
 * @param {Spline} spline
 */
export function stride({ kind }) {
  if (kind === 'CUBIC') return 3;
  return kind === 'QUADRATIC' ? 2 : 1;
}

/**
 * Whether a point is a Bézier handle, as against a point that segments end at.
 * @param {Spline} spline
 * @param {number} index
 */
export function isHandle(spline, index) {
  if (spline.kind !== 'BEZIER') return index % stride(spline) !== 0;
  return index > 0 && (spline.closed || index < spline.points.length - 1);
}

/**
 * The index of the point so many steps on, through the seam of a closed spline.
 * @param {Spline} spline
 * @param {number} index
 * @param {number} steps
 * @returns {number[]} Empty past the end of an open spline.
 */
export function neighbour({ points, closed }, index, steps) {
  if (closed) return [(index + steps + points.length) % points.length];
  return points[index + steps] ? [index + steps] : [];
}

/**
 * The place that a point weighs on most.
 * @param {Spline} spline
 * @param {number} index
 */
export function uOfPoint(spline, index) {
  if (spline.kind === 'BSPLINE') return index - 1;
  if (spline.kind === 'BEZIER') return index / (spline.points.length - (spline.closed ? 0 : 1));
  return index / stride(spline);
}

/**
 * A short open spline that has the same shape as a long one around some of its points, and the
 * range of `u` in which it does. It is quick to send where the whole is not.
 * @param {Spline} spline Not a single BEZIER curve.
 * @param {number} first May be negative on a closed spline.
 * @param {number} last
 */
export function excerpt(spline, first, last) {
  const { points, closed } = spline;
  const step = stride(spline);
  // A point shapes at most two segments on each side. One more takes up the false end.
  let from = (Math.floor(first / step) - 3) * step;
  let to = (Math.ceil(last / step) + 3) * step;
  if (!closed) [from, to] = [Math.max(from, 0), Math.min(to, points.length - 1)];
  const part = Array.from(
    { length: to - from + 1 },
    (_, i) => points[(from + i + points.length) % points.length],
  );
  const segments = spline.kind === 'BSPLINE' ? part.length - 3 : (part.length - 1) / step;
  const trim = spline.kind === 'CATMULL_ROM' ? 1 : 0;
  return {
    spline: { ...spline, closed: false, markers: [], points: part },
    /** The long spline's `u` where the short one's is 0. */
    start: from / step,
    range: {
      from: closed || from > 0 ? trim : 0,
      to: segments - (closed || to < points.length - 1 ? trim : 0),
    },
  };
}

/**
 * The first and last of the points of `spline` that `other` does not share, counted from each end.
 * @param {Spline} spline
 * @param {Spline} other
 */
export function differingPoints({ points, kind, closed }, other) {
  let [first, last] = [0, points.length - 1];
  if (kind !== other.kind || closed !== other.closed) return { first, last };
  const same = (/** @type {number} */ i, /** @type {number} */ j) =>
    other.points[j]?.position.every((value, axis) => value === points[i].position[axis]) &&
    other.points[j].tangent.every((value, axis) => value === points[i].tangent[axis]);
  while (first < last && same(first, first)) first++;
  while (last > first && same(last, last + other.points.length - points.length)) last--;
  // An edit at the seam differs at both ends, and nowhere between.
  if (closed && last - first > points.length - 4 && points.length === other.points.length) {
    const middle = points.length >> 1;
    let [low, high] = [middle, middle];
    while (low > 0 && same(low, low)) low--;
    while (high < points.length - 1 && same(high, high)) high++;
    if (low < high) return { first: high - points.length, last: low };
  }
  return { first, last };
}
