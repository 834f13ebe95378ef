import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { ROOT } from '../web/support/programs.js';
import { readFixture } from './support/release.js';
import { readSurface } from './support/surface.js';

const promised = readFixture('surface.txt').trim().split('\n');
const offered = new Set(await readSurface());

// A line may go if an item under a "Removed" heading of the changelog starts with it, in backticks.
const changelog = readFileSync(join(ROOT, 'CHANGELOG.md'), 'utf8');
const removed = new Set(changelog.split(/^#+ /m).filter((part) => part.startsWith('Removed\n'))
  .flatMap((part) => [...part.matchAll(/^- `([^`]+)`/gm)].map(([, name]) => name)));
const isGone = (line) => !offered.has(line) && !removed.has(line.slice(line.indexOf(' ') + 1));

for (const kind of ['command', 'flag', 'route', 'metric', 'header']) {
  test(`every ${kind} is still there, unless the changelog removes it`, () => {
    const lines = promised.filter((line) => line.startsWith(`${kind} `));
    assert.notEqual(lines.length, 0);
    assert.deepEqual(lines.filter(isGone), []);
  });
}
