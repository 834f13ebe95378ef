// A release's stores, opened by today's server.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertMatches } from './support/matches.js';
import { postgresProgram, withPostgres } from './support/postgres.js';
import { copyFixture, fixturePath, readExpectations } from './support/release.js';
import { run, withFolder, withServer } from './support/scratch.js';

const AXES = { u: 'U', distance: 'DISTANCE', time: 'TIME_MS' };

async function checkHistory(server, { revisions }) {
  assertMatches(await server.call('ListRevisions'), {
    oldest_revision: String(revisions[0].revision),
    commits: revisions.map(({ revision, effect_ms, changes, request }) => ({
      revision: String(revision), effect_ms, changes,
      author: request.author, note: request.note, request_id: request.request_id ?? '',
    })).reverse(),
  });
  await assert.rejects(
    server.call('List', { moment: { revision: revisions[0].revision - 1 } }), /not kept/);
}

async function checkAssets(server, { revisions }) {
  for (const { revision, effect_ms, names, request: { puts = [] } } of revisions) {
    assertMatches(await server.call('List', { moment: { server_ms: effect_ms } }),
      { stamp: { revision: String(revision) }, assets: names.map((name) => ({ name })) });
    assertMatches(
      await server.call('Get', { names: puts.map(({ name }) => name), moment: { revision } }),
      { assets: puts.map((spec) => ({ spec, revision: String(revision) })) });
  }
}

async function checkAnswers(server, { series, calls }) {
  for (const { name, revision, by, at, values, tolerance } of series) {
    const { results } = await server.call('Sample',
      { queries: [{ target: { name }, axis: AXES[by], at }], moment: { revision } });
    assertMatches(results, [{ samples: { value: values.flat() } }], tolerance,
      `${name} by ${by} at revision ${revision}`);
  }
  for (const { promise, method, request, reply, tolerance } of calls) {
    assertMatches(await server.call(method, request), reply, tolerance, promise);
  }
}

async function checkRetries(server, { revisions }) {
  const retries = revisions.filter(({ request }) => request.request_id);
  assert.notEqual(retries.length, 0);
  for (const { request, revision, effect_ms, changes } of retries) {
    assertMatches(await server.call('Publish', request),
      { stamp: { revision: String(revision) }, effect_ms, changes });
    await assert.rejects(server.call('Publish', { ...request, note: 'Another' }), /request_id/);
  }
  assert.equal(await server.revision(), revisions.at(-1).revision);
}

async function checkStore(t, store, expected) {
  const newest = expected.revisions.at(-1);
  const added = { name: 'added/later', track: { keys: [{ value: [7] }] } };
  await withServer(store, async (server) => {
    await t.test('has its history', () => checkHistory(server, expected));
    await t.test('has the assets of each revision', () => checkAssets(server, expected));
    await t.test('gives the same answers and diffs', () => checkAnswers(server, expected));
    await t.test('knows a retry by its request id', () => checkRetries(server, expected));
    await t.test('takes a publish, whatever the date', async () => {
      assert.equal(await server.put([added]), newest.revision + 1);
      assert.ok((await server.commit(newest.revision + 1)).effect_ms > newest.effect_ms);
    });
  });
  await t.test('can be compacted, once it has been brought up to date', () => withServer(store,
    async (server) => {
      const before_revision = expected.revisions[0].revision;
      assertMatches(await server.call('Compact', { before_revision }),
        { oldest_revision: String(before_revision) });
    }));
  await t.test('keeps old and new across a restart', () => withServer(store, async (server) => {
    assertMatches(await server.get(added.name), added);
    await checkAssets(server, expected);
  }));
}

test('the SQLite store', (t) => withFolder(async (folder) => {
  await copyFixture('catalog.sqlite', folder);
  await checkStore(t, folder, readExpectations('sqlite.json'));
}));

test('the PostgreSQL store', (t) => withPostgres(async (url) => {
  await run(postgresProgram('psql'),
    ['--no-psqlrc', '--set=ON_ERROR_STOP=1', '--file', fixturePath('postgres.sql'), url]);
  await checkStore(t, url, readExpectations('postgres.json'));
}));
