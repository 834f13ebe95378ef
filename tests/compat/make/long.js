// A spline and a track that are long enough for a store to keep a small edit as a patch.

import { lerp } from './formulas.js';
import { spline } from './shapes.js';

const COUNT = 400;

/**
 * The two assets after so many edits, each with a formula for its value around those. The first
 * edit moves an item, the second inserts one, and the third deletes one.
 */
export function longShapes(edits) {
  const points = Array.from({ length: COUNT }, (_, i) => [i / 4, i % 3]);
  if (edits >= 1) points[201] = [50.25, 7];
  if (edits >= 2) points.splice(203, 0, [50.625, -5]);
  if (edits >= 3) points.splice(200, 1);
  const atU = (u) => lerp(points[Math.floor(u)], points[Math.floor(u) + 1], u % 1);
  const atX = (x) => {
    const i = points.findLastIndex(([from]) => from <= x);
    return atU(i + (x - points[i][0]) / (points[i + 1][0] - points[i][0]));
  };
  const keys = points.map(([x, y]) => ({ time_ms: 8 * x, value: [y] }));
  return [
    { asset: spline('long/path', points, { kind: 'LINEAR' }), by: 'u', from: 199, to: 205,
      value: atU },
    { asset: { name: 'long/track', track: { keys } }, by: 'time', from: 398, to: 410,
      value: (ms) => [atX(ms / 8)[1]] },
  ];
}
