import assert from 'node:assert/strict';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';

import { buf, PROTOS } from './support/buf.js';
import { fixturePath } from './support/release.js';
import { withFolder } from './support/scratch.js';

/** What buf finds in these protos that breaks the release. */
async function breaches(protos) {
  try {
    await buf('breaking', protos, '--against', fixturePath('descriptor.binpb'),
      '--error-format', 'json');
    return [];
  } catch (error) {
    if (!error.stdout) throw error;
    return error.stdout.trim().split('\n').map((line) => JSON.parse(line));
  }
}

/** The rules that are broken by a copy of the protos with one edit. */
function rulesBrokenBy(file, from, to) {
  return withFolder(async (folder) => {
    await cp(PROTOS, folder, { recursive: true });
    const path = join(folder, 'curvecast/v1', file);
    const text = await readFile(path, 'utf8');
    assert.ok(text.includes(from), `${file} has no "${from}"`);
    await writeFile(path, text.replace(from, to));
    return (await breaches(folder)).map(({ type }) => type);
  });
}

test('the protos break nothing of the release', async () => {
  assert.deepEqual(await breaches(PROTOS), []);
});

for (const [change, rule, ...edit] of [
  ['a renamed field', 'FIELD_SAME_NAME', 'spline.proto', 'bool closed = 2;', 'bool loops = 2;'],
  ['a changed number', 'FIELD_NO_DELETE', 'spline.proto', 'closed = 2;', 'closed = 999;'],
  ['a removed rpc', 'RPC_NO_DELETE', 'service.proto', 'rpc Diff(', '// rpc Diff('],
]) {
  test(`${change} is caught`, async () => {
    const rules = await rulesBrokenBy(...edit);
    assert.ok(rules.includes(rule), `want ${rule}, got [${rules}]`);
  });
}

test('an added field passes', async () => {
  assert.deepEqual(
    await rulesBrokenBy('spline.proto', 'closed = 2;', 'closed = 2; bool added = 999;'), []);
});
