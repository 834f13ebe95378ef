// POST /v1/import, which the page's import is built on.

import assert from 'node:assert/strict';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';

import { ROOT, Server } from './support/programs.js';

const SEEDS = join(ROOT, 'tests/fuzz/seeds');
const SIDE_FILE = '--side file--\n';
const TABLE = 'x,y\n0,0\n10,0\n10,10\n';

function serverTest(title, body) {
  test(title, async () => {
    const server = new Server();
    try {
      await server.start();
      await body(server);
    } finally {
      await server.dispose();
    }
  });
}

function importing(server, contents, options = {}, headers = {}) {
  const files = Object.entries(contents)
    .map(([name, content]) => ({ name, content: Buffer.from(content).toString('base64') }));
  return server.call('import', { files, ...options }, headers);
}

/** Checks that the call makes what `curvecast put` stores, given the same options. */
async function assertAsPut(server, folder, contents, options = {}) {
  const paths = await Promise.all(Object.entries(contents).map((file) => server.write(...file)));
  const flags = Object.entries({ ...options, prefix: folder })
    .map(([key, value]) => `--${key.replace('_', '-')}${value === true ? '' : `=${value}`}`);
  await server.cli('put', paths[0], ...flags);
  const { assets } = await importing(server, contents, { ...options, prefix: folder });
  const stored = (await server.call('List', { prefix: folder })).assets.map(({ name }) => name);
  assert.deepEqual(assets.map(({ name }) => name).sort(), stored.sort());
  assert.deepEqual((await server.call('Publish', { puts: assets, dry_run: true })).changes, []);
}

serverTest('every format gives what a put gives', async (server) => {
  const sideNames = {
    'side_buffer.gltf': 'keys.bin', 'scene.tscn': 'lane.tres', 'tileset.tmx': 't.tsx',
  };
  const formats = ['aseprite', 'glb', 'gltf', 'godot', 'phaser', 'svg', 'tiled-xml', 'unity'];
  for (const format of formats) {
    for (const name of await readdir(join(SEEDS, format))) {
      const [main, side] = (await readFile(join(SEEDS, format, name), 'latin1')).split(SIDE_FILE)
        .map((text) => Buffer.from(text, 'latin1'));
      if (side && !sideNames[name]) continue;
      await assertAsPut(server, name, { [name]: main, ...(side && { [sideNames[name]]: side }) });
    }
  }
  const timed = 't,x,y\n0,0,0\n3,1,2\n6,5,5\n';
  await assertAsPut(server, 'a', { 'a.csv': TABLE }, { closed: true, scale: 2, axes: 'z-up' });
  await assertAsPut(server, 'b', { 'b.csv': timed }, { as: 'track', time_unit: '30fps' });
  await assertAsPut(server, 'c', { 'c.csv': timed }, { columns: '_,y,x' });
  await assertAsPut(server, 'd', { 'd.json': await readFile(join(ROOT, 'examples/race.json')) });
});

serverTest("side files never come from the server's disk", async (server) => {
  const [, tileset] =
    (await readFile(join(SEEDS, 'tiled-xml/tileset.tmx'), 'utf8')).split(SIDE_FILE);
  const onDisk = await server.write('t.tsx', tileset);
  const map = (...sources) => `<map orientation="orthogonal" tilewidth="8" tileheight="8">
    ${sources.map((source) => `<tileset firstgid="1" source="${source}"/>`).join('')}</map>`;
  const alone = await importing(server, { 'm.tmx': map(onDisk) });
  assert.deepEqual(alone.assets, []);
  assert.ok(alone.notes.includes('"t.tsx" is not among the files; import them together'));
  const together = await importing(server, { 'm.tmx': map(onDisk), 't.tsx': tileset });
  assert.deepEqual(together.assets.map((spec) => spec.frame_track.frames[0].duration_ms), [9]);
  await assert.rejects(importing(server, { 'm.tmx': map('a/t.tsx', 'b/t.tsx'), 't.tsx': tileset }),
    /same name as "a\/t.tsx"/);

  const [model] = (await readFile(join(SEEDS, 'gltf/side_buffer.gltf'), 'utf8')).split(SIDE_FILE);
  await assert.rejects(importing(server, { 'm.gltf': model }), /"keys.bin": is not among the/);
  assert.equal(await server.revision(), 0);
});

serverTest('a bad request is told why', async (server) => {
  const good = { 'a.csv': TABLE };
  for (const [contents, options, message] of [
    [{}, {}, /files: must be a list/],
    [{ '../a.csv': TABLE }, {}, /files\[0\]: name: must be a file's name with no folder/],
    [{}, { files: [{ name: 'a.csv', content: '?' }] }, /content: must be the file's bytes/],
    [good, { scale: 'big' }, /scale: must be positive/],
    [good, { as: 'mover' }, /as: must be spline or track/],
    [good, { colour: 'red' }, /colour: there is no such field/],
    [{ ...good, 'a.txt': TABLE }, {}, /a.csv and a.txt both make asset "a"/],
    [{ ...good, 'b.json': '{"assets": [\n{' }, {}, /b.json: line 2/],
  ]) await assert.rejects(importing(server, contents, options), message);
});

serverTest('it needs a token that may write', async (server) => {
  const [reader, writer] = ['reader', 'writer'].map((name) => `${name}-0123456789abcdef`);
  await server.requireTokens(`read-only ${reader}`, `read-write ${writer} level1`);
  const by = (token) =>
    importing(server, { 'a.csv': TABLE }, {}, token && { Authorization: `Bearer ${token}` });
  await assert.rejects(by(undefined), /token/);
  await assert.rejects(by(reader), /the token is read-only/);
  assert.equal((await by(writer)).assets[0].name, 'a');
});

serverTest("it keeps to the server's limits", async (server) => {
  await server.restartWith('--max-points=2', '--max-memory=33554432');
  await assert.rejects(importing(server, { 'a.csv': TABLE }), /--max-points/);
  await assert.rejects(importing(server, { 'a.csv': '0,0\n'.repeat(200_000) }), /--max-memory/);
  // It is stopped while it makes the 48 points of each arc, and so never finds the later fault.
  const arcs =
    `<svg><path d="M0 0a${'9 9 0 111 0 '.repeat(8000)}" transform="scale(1e308)"/></svg>`;
  await assert.rejects(importing(server, { 'a.svg': arcs }), /--max-(query-)?memory/);
  // An accessor with no data stands for that many zeros, so a few bytes ask for 5 million keys.
  const zeros = (type) => ({ componentType: 5126, count: 5_000_000, type });
  const model = JSON.stringify({
    asset: { version: '2.0' }, nodes: [{}], accessors: [zeros('SCALAR'), zeros('VEC3')],
    animations: [{
      samplers: [{ input: 0, output: 1 }],
      channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }],
    }],
  });
  await assert.rejects(importing(server, { 'a.gltf': model }), /--max-(query-)?memory/);
});
