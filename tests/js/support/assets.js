// Assets whose answers can be worked out by hand.

/** A track that always shows `value`. */
export const constant = (name, ...value) => ({ name, track: { keys: [{ time_ms: 0, value }] } });

/** A 1D track whose value is its time in seconds, times `slope`, for 1,024 seconds. */
export const ramp = (name, slope = 1) => ({
  name,
  track: { keys: [{ time_ms: 0, value: [0] }, { time_ms: 1_024_000, value: [1024 * slope] }] },
});

export const line = (name, ...positions) =>
  ({ name, spline: { kind: 'LINEAR', points: positions.map((position) => ({ position })) } });

/** A 3D spline that takes hundreds of milliseconds to compile. */
export const huge = (name) => ({
  name,
  spline: {
    points: Array.from({ length: 20_000 }, (_, i) => ({ position: [i, i * i % 7, i * i % 11] })),
  },
});
