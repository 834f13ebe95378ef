// Assets of every spline kind and every interp, each with a formula for its value: `value(x)` for
// x from `from`, or 0, to `to`. Some splines have `arc(u)`, the length of the way to `u`.

import { bezier, bspline, catmullRom, hermite, invert, lerp, mix } from './formulas.js';

const BEND = [[0, 0], [4, 1], [5, 7], [12, 3]];
const QUARTIC = [[0, 0, 0], [1, 5, 2], [4, -2, 3], [6, 6, -1], [9, 0, 4]];
const RING = [[0, 0, 0, 1], [6, 0, 1, 2], [6, 6, 2, 3], [0, 6, 1, 5]];

export const spline = (name, positions, fields) =>
  ({ name, spline: { ...fields, points: positions.map((position) => ({ position })) } });

/** The formula of a curve whose segment i uses `points` i to i + 3. */
const byFours = (points, segment) => (u) => {
  const i = Math.min(Math.floor(u), points.length - 4);
  return segment(points.slice(i, i + 4), u - i);
};

export const SPLINES = [{
  asset: { ...spline('paths/centripetal', BEND), labels: { team: 'levels', zone: 'côte' },
    source: 'paths.json' },
  to: 3,
  value: byFours([lerp(BEND[1], BEND[0], 2), ...BEND, lerp(BEND[2], BEND[3], 2)],
    (four, t) => catmullRom(four, 0.5, t)),
}, {
  asset: spline('paths/uniform', BEND, { alpha: 0, tangent_scale: 1.5, ends: 'REPEAT' }),
  to: 3,
  value: byFours([BEND[0], ...BEND, BEND[3]], ([a, b, c, d], t) =>
    hermite(b, mix([c, a], [0.75, -0.75]), c, mix([d, b], [0.75, -0.75]), t)),
}, {
  asset: spline('paths/linear', [[0, 0], [3, 4], [3, 16]], { kind: 'LINEAR' }),
  to: 2,
  value: (u) => (u < 1 ? [3 * u, 4 * u] : [3, 4 + 12 * (u - 1)]),
  arc: (u) => (u < 1 ? 5 * u : 5 + 12 * (u - 1)),
}, {
  asset: spline('paths/quadratic', [[0, 0], [0.5, 0], [1, 1]], { kind: 'QUADRATIC' }),
  to: 1,
  value: (u) => [u, u ** 2],
  arc: (u) => u * Math.hypot(1, 2 * u) / 2 + Math.asinh(2 * u) / 4,
}, {
  // Tschirnhausen's cubic, whose speed is a polynomial.
  asset: spline('paths/cubic', [[0, 0], [1, 0], [2, 1], [2, 3]], { kind: 'CUBIC' }),
  to: 1,
  value: (u) => [3 * u - u ** 3, 3 * u ** 2],
  arc: (u) => 3 * u + u ** 3,
}, {
  asset: spline('paths/bezier', QUARTIC, { kind: 'BEZIER' }),
  to: 1,
  value: (u) => bezier(QUARTIC, u),
}, {
  asset: { name: 'paths/hermite', spline: { kind: 'HERMITE',
    points: [{ position: [1], tangent: [9] }, { position: [4], tangent: [-2] }] } },
  to: 1,
  value: (u) => hermite([1], [9], [4], [-2], u),
}, {
  asset: spline('paths/bspline', RING, { kind: 'BSPLINE', closed: true }),
  to: 4,
  value: byFours([...RING, ...RING.slice(0, 3)], bspline),
}];

/** A track from 2 at time 0 to 10 at time 800. */
const rise = (name, first, last, fields) => ({ name, track: { ...fields,
  keys: [{ time_ms: 0, value: [2], ...first }, { time_ms: 800, value: [10], ...last }] } });

export const TIMED = [{
  asset: rise('tracks/linear', {}, {},
    { wrap: 'PING_PONG', markers: [{ name: 'click', time_ms: 300 }] }),
  from: -400,
  to: 1200,
  value: (ms) => [10 - Math.abs(800 - Math.abs(ms)) / 100],
}, {
  asset: rise('tracks/step', { interp: 'STEP' }),
  to: 1000,
  value: (ms) => [ms < 800 ? 2 : 10],
}, {
  asset: rise('tracks/eased', { interp: 'EASED', ease: 'SINE_IN_OUT' }, {}, { wrap: 'LOOP' }),
  to: 1200,
  value: (ms) => [6 - 4 * Math.cos(Math.PI * (ms % 800) / 800)],
}, {
  // The slopes are 8 / 200 at the start, 2 / 800 in the middle and -6 / 600 at the end.
  asset: { name: 'tracks/cubic', track: { keys: [{ time_ms: 0, value: [0], interp: 'CUBIC' },
    { time_ms: 200, value: [8], interp: 'CUBIC' }, { time_ms: 800, value: [2] }] } },
  to: 800,
  value: (ms) => (ms < 200 ? hermite([0], [8], [8], [0.5], ms / 200)
    : hermite([8], [1.5], [2], [-6], (ms - 200) / 600)),
}, {
  asset: rise('tracks/hermite', { interp: 'HERMITE', out_slope: [0.05], out_weight: 0.5 },
    { in_slope: [-0.01], in_weight: 0.25 }),
  to: 800,
  value: (ms) =>
    bezier([[2], [22], [12], [10]], invert((t) => bezier([[0], [400], [600], [800]], t)[0], ms)),
}, {
  asset: { name: 'tracks/rotation', track: { rotation: true,
    keys: [{ value: [0, 0, 0, 1] }, { time_ms: 800, value: [0, 1, 0, 1] }] } },
  to: 800,
  value: (ms) => [0, Math.sin(Math.PI * ms / 3200), 0, Math.cos(Math.PI * ms / 3200)],
}, {
  asset: { name: 'sprites/strip',
    frame_track: { wrap: 'PING_PONG', strip: { first: 4, count: 4, frame_ms: 100 } } },
  to: 800,
  value: (ms) => [[4, 5, 6, 7, 6, 5][Math.floor(ms / 100) % 6]],
}, {
  asset: { name: 'sprites/frames', frame_track: { wrap: 'LOOP',
    frames: [{ index: 9, duration_ms: 300 }, { index: 3, duration_ms: 100 }] } },
  to: 800,
  value: (ms) => [ms % 400 < 300 ? 9 : 3],
}];
