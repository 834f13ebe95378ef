import assert from 'node:assert/strict';

/**
 * Asserts that `got` has all that `want` has, with numbers within `tolerance`. Lists must be
 * equally long, but an object may have further members, since a release may add fields.
 */
export function assertMatches(got, want, tolerance = 0, path = 'reply') {
  if (typeof want === 'number') {
    assert.ok(typeof got === 'number' && Math.abs(got - want) <= tolerance,
      `${path}: want ${want} within ${tolerance}, got ${got}`);
  } else if (typeof want === 'object') {
    assert.ok(got && typeof got === 'object', `${path}: is missing`);
    if (Array.isArray(want)) {
      assert.equal(got.length, want.length,
        `${path}: want ${JSON.stringify(want)}, got ${JSON.stringify(got)}`);
    }
    for (const [key, part] of Object.entries(want)) {
      assertMatches(got[key], part, tolerance, `${path}.${key}`);
    }
  } else {
    assert.equal(got, want, `${path}: want ${want}, got ${got}`);
  }
}
