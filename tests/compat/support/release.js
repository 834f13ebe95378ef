// The fixtures of the release that the command line names: `node pack.test.js 0.1.0`.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';

import { ROOT } from '../../web/support/programs.js';

const [, , version] = process.argv;
assert.match(version ?? '', /^\d+\.\d+\.\d+$/, 'Name a release, such as 0.1.0.');

export const fixturePath = (name) => join(ROOT, 'tests/compat', version, name);

export const readFixture = (name) => readFileSync(fixturePath(name), 'utf8');

/**
 * What a release's store must give, but for the changes that CHANGELOG.md explains. Since 0.1.0, a
 * query by time leaves out the cart's phase of 5,500 ms. Its lane is then 200 long.
 */
export function readExpectations(name) {
  const expected = JSON.parse(readFixture(name));
  if (version !== '0.1.0') return expected;
  for (const series of expected.series) {
    if (series.name !== 'level/cart' || series.revision < 4) continue;
    series.values = series.at.map((ms) => [ms / 20 % 200, 0]);
  }
  const { reply } = expected.calls.find(({ promise }) => promise.endsWith('with its phase'));
  reply.events[0].time_ms = 500;
  return expected;
}

/** Copies a fixture into a folder, so that no program can change it, and returns the copy. */
export async function copyFixture(name, folder) {
  await copyFile(fixturePath(name), join(folder, name));
  return join(folder, name);
}
