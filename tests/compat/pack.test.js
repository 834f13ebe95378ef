// A release's packs, opened by today's `curvecast`. They were exported from its SQLite store.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { BIN } from '../web/support/programs.js';
import { assertMatches } from './support/matches.js';
import { copyFixture, readExpectations } from './support/release.js';
import { run, withFolder, withServer } from './support/scratch.js';

const { revisions, series } = readExpectations('sqlite.json');
const newest = revisions.at(-1);

/** Bakes a series from a pack, with no server. */
async function checkSeries(pack, { name, revision, by, at, values, tolerance }, ...flags) {
  const { stdout } = await run(join(BIN, 'curvecast'), [
    'bake', name, '--pack', pack, `--by=${by}`, `--from=${at[0]}`, `--to=${at.at(-1)}`,
    `--count=${at.length}`, '--columns=value', '--json', ...flags]);
  assertMatches(JSON.parse(stdout), { revision, samples: values.map((value) => ({ value })) },
    tolerance, `${name} by ${by} at revision ${revision}`);
}

test('the snapshot gives the same answers', () => withFolder(async (folder) => {
  const pack = await copyFixture('snapshot.pack', folder);
  const held = series.filter(({ revision }) => revision === newest.revision);
  assert.notEqual(held.length, 0);
  for (const each of held) await checkSeries(pack, each);
}));

test('the replay gives those of each instant', () => withFolder(async (folder) => {
  const pack = await copyFixture('replay.pack', folder);
  assert.ok(series.some(({ revision }) => revision < newest.revision));
  for (const each of series) {
    const { effect_ms } = revisions.find(({ revision }) => revision === each.revision);
    await checkSeries(pack, each, `--at=${effect_ms}`);
  }
}));

for (const file of ['snapshot.pack', 'replay.pack']) {
  test(`put restores the assets of ${file}`, () => withFolder(async (folder) => {
    const pack = await copyFixture(file, folder);
    await withServer(join(folder, 'store'), async (server) => {
      await server.cli('put', pack, '--lead=0');
      const { assets } = await server.call('List');
      assert.deepEqual(assets.map(({ name }) => name), newest.names);
    });
  }));
}
