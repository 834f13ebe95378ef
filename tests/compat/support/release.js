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

/** Copies a fixture into a folder, so that no program can change it, and returns the copy. */
export async function copyFixture(name, folder) {
  await copyFile(fixturePath(name), join(folder, name));
  return join(folder, name);
}
