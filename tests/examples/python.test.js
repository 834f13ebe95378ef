// examples/python, with the package made from today's sources.

import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { ROOT } from '../web/support/programs.js';
import { environment, polyline, run, serverTest, TOKEN } from './support.js';

const EXAMPLE = join(ROOT, 'examples/python/bake.py');

/** 130 long to its corner, and 70 from there on. */
const ELBOW = polyline('elbow', [[0, 0, 0], [30, 40, 120], [100, 40, 120]]);

function elbowAt(distance) {
  if (distance >= 130) return [30 + distance - 130, 40, 120];
  return [30, 40, 120].map((end) => (end * distance) / 130);
}

/** Installs the package in a folder of its own, and returns an output file and a way to bake. */
async function install(t, server, { withPackage = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'curvecast-python-'));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  if (withPackage) {
    // The example only calls the server, so it needs no library of the runtime.
    const staged = await run(join(ROOT, 'client/python/stage.sh'), [folder]);
    assert.equal(staged.status, 0, staged.stderr);
  }
  const output = join(folder, 'out.npy');
  const bake = (name, count, token) => run('/usr/bin/python3',
    [EXAMPLE, name, output, `--count=${count}`, `--url=${server.url}`],
    { ...environment(server, token), PYTHONPATH: folder });
  return { bake, output };
}

/** Checks that a .npy file holds `count` rows of doubles, each near to what `rowAt` gives. */
function assertRows(file, count, rowAt, tolerance) {
  const bytes = readFileSync(file);
  const start = 10 + bytes.readUInt16LE(8);
  const width = rowAt(0).length;
  assert.equal(bytes.toString('latin1', 10, start).trim(),
    `{'descr': '<f8', 'fortran_order': False, 'shape': (${count}, ${width}), }`);
  for (let row = 0; row < count; ++row) {
    rowAt(row).forEach((want, column) => {
      const got = bytes.readDoubleLE(start + 8 * (row * width + column));
      if (!(Math.abs(got - want) <= tolerance)) assert.fail(`row ${row}: ${got} is not ${want}`);
    });
  }
}

serverTest('a bake too large for one message arrives whole and in order', async (server, t) => {
  const { bake, output } = await install(t, server);
  await server.put([ELBOW]);
  // 4.8 MB, where a piece is well under 4 MiB.
  const { status, stdout, stderr } = await bake('elbow', 200_001);
  assert.equal(status, 0, stderr);
  assert.equal(stdout, `${output}: 200001 x 3 from revision 1\n`);
  assertRows(output, 200_001, (row) => elbowAt(row / 1000), 1e-8 * 200);
});

serverTest('a track is baked evenly in time', async (server, t) => {
  const { bake, output } = await install(t, server);
  const keys = [{ time_ms: 0, value: [1] }, { time_ms: 400, value: [9] }];
  await server.put([{ name: 'ramp', track: { keys } }]);
  assert.equal((await bake('ramp', 5)).status, 0);
  assertRows(output, 5, (row) => [1 + 2 * row], 1e-12);
});

serverTest('a failure gives its reason, and writes no file', async (server, t) => {
  const { bake, output } = await install(t, server);
  const assertFails = async (running, reason) => {
    const { status, stderr } = await running;
    assert.notEqual(status, 0);
    assert.match(stderr, reason);
    assert.doesNotMatch(stderr, /Traceback/);
    assert.equal(existsSync(output), false);
  };
  await server.put([ELBOW]);
  await assertFails(bake('knee', 2), /NOT_FOUND: .*"knee"/);
  await assertFails(bake('elbow', -1), /--count: must be 1 or more/);
  await assertFails(bake('elbow', 2, 'two\nlines'), /token: must be one line/);
  const bare = await install(t, server, { withPackage: false });
  await assertFails(bare.bake('elbow', 2), /Install NumPy and the curvecast wheel/);
});

serverTest('a server with tokens answers only to one', async (server, t) => {
  const { bake, output } = await install(t, server);
  await server.put([ELBOW]);
  await server.requireTokens(`read-only ${TOKEN}`);
  assert.match((await bake('elbow', 3)).stderr, /UNAUTHENTICATED/);
  assert.equal((await bake('elbow', 3, TOKEN)).status, 0);
  assertRows(output, 3, (row) => elbowAt(100 * row), 1e-8 * 200);
});
