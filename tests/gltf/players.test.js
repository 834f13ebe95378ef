// GLB files of sequences are valid, play in three.js as they do here, and import as they were.

import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

import { Server } from '../web/support/programs.js';
import { gapOf, jsonOf, play, validate } from './players.js';
import { ARM, FILM } from './scenes.js';

/** `body` gets a server with the scenes, and a function that bakes and validates a file. */
function exportTest(title, body) {
  test(title, async (t) => {
    const server = new Server();
    const folder = await mkdtemp(join(tmpdir(), 'curvecast-gltf-'));
    t.after(() => Promise.all([server.dispose(), rm(folder, { recursive: true })]));
    await server.start();
    await server.put([...ARM, ...FILM]);
    const file = join(folder, 'again.glb');
    await body(server, async (...words) => {
      await server.cli('bake', ...words, '-o', file);
      const glb = await readFile(file);
      await validate(glb);
      return { file, glb, json: jsonOf(glb) };
    });
  });
}

/** Times that fall on no key and no frame. */
const timesUpTo = (endMs) => Array.from({ length: 300 }, (_, i) => endMs * (i + 0.377) / 300);

async function sample(server, name, times) {
  const columns = '--columns=matrix,channels,camera,fov';
  return (await server.cli('sample', name, `--time=${times}`, '--world', columns)).samples;
}

async function assertPlaysAlike(server, name, glb, times, within) {
  const nodesAt = await play(glb);
  (await sample(server, name, times)).forEach(({ nodes }, i) => {
    const theirs = nodesAt(times[i]);
    for (const [node, { matrix }] of Object.entries(nodes)) {
      const gap = gapOf(theirs.get(node).matrixWorld.elements, matrix);
      assert.ok(gap <= within, `"${node}" at ${times[i]} ms is off by ${gap}`);
    }
  });
}

async function assertSameMotion(server, name, copy, times, within) {
  const copied = await sample(server, copy, times);
  (await sample(server, name, times)).forEach(({ nodes, camera, fov = 0 }, i) => {
    assert.equal(copied[i].camera, camera);
    assert.ok(Math.abs((copied[i].fov ?? 0) - fov) < 1e-6);
    assert.deepEqual(Object.keys(copied[i].nodes), Object.keys(nodes));
    const numbersOf = ({ matrix, channels = {} }) => [matrix, ...Object.values(channels)].flat();
    for (const node of Object.keys(nodes)) {
      const gap = gapOf(numbersOf(copied[i].nodes[node]), numbersOf(nodes[node]));
      assert.ok(gap <= within, `"${node}" at ${times[i]} ms is off by ${gap}`);
    }
  });
}

/** Each channel's node, path, interpolation and number of keys. */
function channelsOf(json, index = 0) {
  const { channels, samplers } = json.animations[index];
  return channels.map(({ target, sampler }) => [
    json.nodes[target.node]?.name, target.path, samplers[sampler].interpolation,
    json.accessors[samplers[sampler].input].count].join(' ')).sort();
}

exportTest('a sequence is one animation of its tracks\' own keys', async (server, bake) => {
  const { file, glb, json } = await bake('arm/reach');
  assert.equal(json.animations.length, 1);
  assert.deepEqual(channelsOf(json),
    ['base translation LINEAR 3', 'elbow rotation CUBICSPLINE 3', 'hand scale STEP 3']);
  await assertPlaysAlike(server, 'arm/reach', glb, [...timesUpTo(1000), 0, 250, 1000], 1e-5);
  await server.cli('put', file, '--lead=0');
  await assertSameMotion(server, 'arm/reach', 'again/arm_reach', timesUpTo(1000), 1e-5);
});

exportTest('a cutscene keeps its cameras, properties and markers', async (server, bake) => {
  const { file, glb, json } = await bake('film/scene');
  assert.deepEqual(json.extensionsUsed, ['KHR_animation_pointer']);
  assert.match(channelsOf(json).join(), /flag translation CUBICSPLINE/);
  // The car turns its corner at 1600 ms, and the flag drops at 600 ms.
  const times = [...timesUpTo(3000), 599.99, 600.01, 1599.99, 1600.01];
  await assertPlaysAlike(server, 'film/scene', glb, times, 2e-4);
  const nodes = (await play(glb))(1500);
  assert.ok(gapOf(nodes.get('driver').morphTargetInfluences, [0.75, 0.25, 0.75, 0.125, 1]) < 1e-6);
  assert.deepEqual([nodes.get('map').top, nodes.get('map').right], [15, 30]);
  assert.ok(Math.abs(nodes.get('chase').fov - 1.2 * 180 / Math.PI) < 1e-6);

  await server.cli('put', file, '--lead=0');
  await assertSameMotion(server, 'film/scene', 'again/film_scene', times, 2e-4);
  const { events } = await server.cli('events', 'again/film_scene', '--from=0', '--to=9000');
  assert.deepEqual(events.map(({ name, time_ms: ms }) => [name, Math.round(ms)]),
    [['bend', 1600], ['horn', 2500]]);
});

exportTest('a frame rate samples only the rest, and keeps jumps sharp', async (server, bake) => {
  const { glb, json } = await bake('film/scene', '--fps=8');
  assert.ok(channelsOf(json).includes('eye translation LINEAR 22'), String(channelsOf(json)));
  assert.ok(channelsOf(json).includes(' pointer LINEAR 2'));
  const frames = Array.from({ length: 25 }, (_, i) => 125 * i);
  await assertPlaysAlike(server, 'film/scene', glb, frames, 1e-4);
  const nodesAt = await play(glb);
  const headingAt = (ms) => nodesAt(ms).get('car').matrixWorld.elements.slice(8, 11);
  assert.ok(gapOf(headingAt(1599.99), [0, 0, 1]) < 1e-6);
  assert.ok(gapOf(headingAt(1600.01), [1, 0, 0]) < 1e-6);
});

exportTest('a stretch of a sequence starts at 0, forwards or backwards', async (server, bake) => {
  for (const [from, to] of [[200, 900], [900, 200]]) {
    const nodesAt = await play((await bake('arm/reach', `--from=${from}`, `--to=${to}`)).glb);
    const elapsed = timesUpTo(700);
    const times = elapsed.map((ms) => from + Math.sign(to - from) * ms);
    (await sample(server, 'arm/reach', times)).forEach(({ nodes }, i) => assert.ok(
      gapOf(nodesAt(elapsed[i]).get('hand').matrixWorld.elements, nodes.hand.matrix) < 5e-4));
  }
  await assert.rejects(bake('arm/reach', '--to=1001'), /must be on its timeline, from 0 to 1000/);
  await assert.rejects(bake('arm/reach', '--world'), /--world: cannot go with GLB/);
  await assert.rejects(bake('film/scene', '--fps=0'), /fps: must be positive/);
});

exportTest('a lone track drives what it says, and keeps its steps', async (server, bake) => {
  assert.deepEqual(channelsOf((await bake('arm/blink', '--fps=30')).json), ['hand scale STEP 3']);
  const keys = [{ value: [1, 2], interp: 'STEP' }, { time_ms: 110, value: [3, 4] }];
  await server.put([{ name: 'hop', track: { keys } }]);
  assert.deepEqual(channelsOf((await bake('hop', '--fps=30')).json), ['hop translation STEP 2']);

  await server.cli('put', (await bake('film/tint')).file, '--lead=0');
  const { track } = await server.get('again/film_tint/flag/colour');
  assert.deepEqual(track.drives, { node: 'flag', property: 'colour' });
  assert.deepEqual(track.keys.map(({ value }) => value), [[1, 0, 0], [0, 1, 0.5]]);
});

exportTest('a folder gives its sequences, which share their nodes', async (server, bake) => {
  const { sequence } = ARM.at(-1);
  await server.put([{ name: 'arm/rise', sequence: { ...sequence, clips: [{ asset: './lift' }] } }]);
  const { json } = await bake('-r', 'arm');
  assert.deepEqual(json.animations.map(({ name }) => name), ['arm/reach', 'arm/rise']);
  assert.equal(json.nodes.length, 4);
});

exportTest('a loop ends on its last value, and marks its seam once', async (server, bake) => {
  const keys = [{ value: [0, 0] }, { time_ms: 500, value: [8, 0] }];
  const drives = { node: 'belt', property: 'translation' };
  await server.put([
    { name: 'saw', track: { wrap: 'LOOP', keys, drives, markers: [{ name: 'tick' }] } },
    { name: 'belt', sequence: { wrap: 'LOOP', duration_ms: 1000, clips: [{ asset: 'saw' }] } }]);
  const { file, glb } = await bake('belt');
  const nodesAt = await play(glb);
  const places = [499.99, 500.01, 1000].map((ms) => nodesAt(ms).get('belt').position.x);
  assert.ok(gapOf(places, [8, 0, 8]) < 1e-3, String(places));
  await server.cli('put', file, '--lead=0');
  for (const name of ['belt', 'again/belt']) {
    const { events } = await server.cli('events', name, '--from=1', '--to=2000');
    assert.deepEqual(events.map(({ time_ms: ms }) => ms), [500, 1000, 1500, 2000], name);
  }
});

exportTest('samples, ribbons and an empty sequence make valid files', async (server, bake) => {
  const { glb } = await bake('film/car', 'film/eye', '--fps=20');
  assert.ok(gapOf((await play(glb))(500).get('film/car').position.toArray(), [0, 0, 5]) < 1e-6);
  await server.put([{ name: 'nothing', sequence: {} }]);
  const { file } = await bake('nothing', 'film/walk', 'film/eye');
  await server.cli('ribbon', 'film/rail', '--count=9', '--width=2', '-o', file);
  await validate(await readFile(file));
});
