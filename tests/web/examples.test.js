// What a newcomer sees first: the demo, and each of the example assets.

import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

import { eventually, turnTo, viewerTest } from './support/harness.js';
import { BIN, ROOT } from './support/programs.js';

/** What shows that an asset of each kind has been drawn from the server's answers. */
const DRAWN = {
  spline: '.space .curve',
  route: '.space .leg',
  mover: '.space .mover.lead',
  dolly: '.space .dolly.lead',
  clock: '.clock-reading',
  camera_rig: '.space .camera-view',
  track: '.graph-curve',
  frame_track: '.cell.current',
};

viewerTest('every example is drawn, with no complaint', async ({ server, open }) => {
  const files = (await readdir(join(ROOT, 'examples'))).filter((file) => file.endsWith('.json'));
  const paths = ['heron_ring.closed.csv', ...files].map((file) => `examples/${file}`);
  const added = [
    ...(await server.cli('put', paths[0], '--closed')).changes,
    ...(await server.cli('put', ...paths.slice(1))).changes,
  ];
  // With nothing in motion, the browser has little to do.
  const clock_operations = ['main', 'race/clock']
    .map((name) => ({ name, paused: true, seek_ms: 1000 }));
  await server.put([], { clock_operations });
  const page = await open('main');
  const kinds = new Set();
  for (const { name } of added) {
    const spec = await server.get(name);
    const kind = Object.keys(DRAWN).find((field) => field in spec);
    kinds.add(kind);
    await turnTo(page, name);
    await eventually(() => page.evaluate(
      (selector) => document.querySelector(selector)?.checkVisibility({ visibilityProperty: true }),
      DRAWN[kind]), `${name} to be drawn`);
    assert.deepEqual(await page.locator('.notice').allTextContents(), [], name);
  }
  assert.deepEqual([...kinds].sort(), Object.keys(DRAWN).sort());
});

/** A test of the demo, which must leave no file and no server behind. `run` returns its address. */
function demoTest(title, run) {
  test(title, async (t) => {
    const TMPDIR = await mkdtemp(join(tmpdir(), 'curvecast-demo-'));
    t.after(() => rm(TMPDIR, { recursive: true, force: true }));
    const url = await run({ cwd: ROOT, env: { ...process.env, TMPDIR, BIN, SHELL: '/bin/sh' } }, t);
    assert.deepEqual(await readdir(TMPDIR), []);
    await assert.rejects(fetch(url));
  });
}

demoTest('away from a terminal, the demo ends by itself', async (options) => {
  const { stdout } = await promisify(execFile)('examples/demo.sh', [BIN], options);
  return /viewer was on (http:\/\/[\d.]+:\d+)/.exec(stdout)[1];
});

demoTest('in a terminal, the demo serves the viewer until Ctrl-C', async (options, t) => {
  const terminal = spawn('script', ['-qec', 'exec examples/demo.sh "$BIN"', '/dev/null'], options);
  t.after(() => terminal.kill());
  const ended = once(terminal, 'close');
  let shown = '';
  terminal.stdout.on('data', (text) => (shown += text));
  const [, url] = await eventually(() => /Open the viewer: +(\S+)[^]*Ctrl-C/.exec(shown),
    () => `the viewer's address in:\n${shown}`);
  const reply = await fetch(`${url}/v1/Get`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', Connection: 'close' },
    body: JSON.stringify({ names: ['platformer/camera'] }),
  });
  assert.equal((await reply.json()).assets[0].spec.labels.follows, './hero');
  terminal.stdin.write('\x03');
  assert.deepEqual(await ended, [0, null]);
  return url;
});
