// Small assets for tests.

/** A polyline from (0, 0) to (200, 0) by way of (100, peak). */
export function lane(name, peak = 50) {
  const points = [[0, 0], [100, peak], [200, 0]].map((position) => ({ position }));
  return { name, spline: { kind: 'LINEAR', points } };
}

export function peakOf(spec) {
  return spec.spline.points[1].position[1];
}

/** A track that holds one value. */
export function constant(name, value = 1, fields = {}) {
  return { name, track: { keys: [{ value: [value] }], ...fields } };
}
