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

// An older release has only some of these.
const KINDS = ['command', 'flag', 'route', 'metric', 'header', 'c', 'js', 'python', 'csharp'];

for (const kind of KINDS) {
  test(`every ${kind} name is still there, unless the changelog removes it`, () => {
    const isOfKind = (line) => line.startsWith(`${kind} `);
    assert.ok([...offered].some(isOfKind));
    assert.deepEqual(promised.filter(isOfKind).filter(isGone), []);
  });
}

test('the release has no other kind of name', () => {
  assert.deepEqual(promised.filter((line) => !KINDS.includes(line.split(' ')[0])), []);
});
