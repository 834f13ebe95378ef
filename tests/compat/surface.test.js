import assert from 'node:assert/strict';
import { test } from 'node:test';

import { readFixture } from './support/release.js';
import { readSurface } from './support/surface.js';

const promised = readFixture('surface.txt').trim().split('\n');
const offered = new Set(await readSurface());

for (const kind of ['command', 'flag', 'route', 'metric', 'header']) {
  test(`every ${kind} is still there`, () => {
    const lines = promised.filter((line) => line.startsWith(`${kind} `));
    assert.notEqual(lines.length, 0);
    assert.deepEqual(lines.filter((line) => !offered.has(line)), []);
  });
}
