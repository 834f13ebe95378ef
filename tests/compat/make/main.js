// Makes the fixtures of a release with the programs in $CURVECAST_BIN, or else build/bin, in the
// folder tests/compat/VERSION. It never overwrites one.
//
//   node tests/compat/make/main.js

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { BIN, ROOT } from '../../web/support/programs.js';
import { buf, PROTOS } from '../support/buf.js';
import { postgresProgram, withPostgres } from '../support/postgres.js';
import { run, withFolder, withServer } from '../support/scratch.js';
import { readSurface } from '../support/surface.js';
import { expectations, lateProbe, OLDEST, PUBLISHES } from './scenario.js';

/** Plays the scenario on a server, and writes what it must then answer, one entry a line. */
async function fill(server, path) {
  const effects = [];
  for (const { revision, request } of PUBLISHES) {
    effects[revision] = (await server.call('Publish', request)).effect_ms;
  }
  const effectMs = (revision) => effects[revision];
  await server.call('Probe', lateProbe(effectMs));
  await server.call('Compact', { before_revision: OLDEST });
  const expected = expectations(effectMs);
  const lists = Object.entries(expected).map(([name, list]) =>
    `"${name}": [\n${list.map((entry) => JSON.stringify(entry)).join(',\n')}\n]`);
  await writeFile(path, `{${lists.join(', ')}}\n`);
  return expected;
}

async function makeSqliteAndPacks(store, out) {
  await withServer(store, async (server) => {
    const { revisions } = await fill(server, join(out, 'sqlite.json'));
    await server.cli('export', '--output', join(out, 'snapshot.pack'));
    await server.cli('export', '--output', join(out, 'replay.pack'),
      `--since=${revisions[0].effect_ms}`);
  });
  assert.deepEqual(await readdir(store), ['catalog.sqlite'], 'The server did not stop cleanly.');
  // With the boot id blanked, the store is from another boot on every machine, this one too.
  const bootId = (await readFile('/proc/sys/kernel/random/boot_id', 'latin1')).trim();
  const bytes = await readFile(join(store, 'catalog.sqlite'), 'latin1');
  await writeFile(join(out, 'catalog.sqlite'),
    bytes.replaceAll(bootId, bootId.replace(/\w/g, '0')), 'latin1');
}

async function makePostgres(url, out) {
  await withServer(url, (server) => fill(server, join(out, 'postgres.json')));
  const { stdout } = await run(postgresProgram('pg_dump'), ['--no-owner', '--no-privileges', url]);
  // An older psql does not know \restrict.
  const sql = stdout.replace(/^(--|\\restrict|\\unrestrict).*\n/gm, '').replace(/\n{3,}/g, '\n\n');
  await writeFile(join(out, 'postgres.sql'), `${sql.trim()}\n`);
}

const [version] = (await run(join(BIN, 'curvecast'), ['--version'])).stdout.match(/\d+\.\d+\.\d+/);
const folder = join(ROOT, 'tests/compat', version);
if (existsSync(folder)) {
  console.error(`${folder} exists, and a release's fixtures never change. Raise the version.`);
  process.exit(1);
}

await withFolder(async (out) => {
  await buf('build', PROTOS, '--exclude-source-info', '--output', join(out, 'descriptor.binpb'));
  await writeFile(join(out, 'surface.txt'), `${(await readSurface()).join('\n')}\n`);
  await withFolder((store) => makeSqliteAndPacks(store, out));
  await withPostgres((url) => makePostgres(url, out));
  for (const name of await readdir(out)) {
    await cp(join(out, name), join(folder, name), { force: false, errorOnExist: true });
  }
});
console.log(`Made ${folder}`);
