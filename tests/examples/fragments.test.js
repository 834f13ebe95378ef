// The manual's C and C++ fragments, which fragments/ builds into two programs.

import assert from 'node:assert/strict';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { blocks, PAGES, read } from './pages.js';
import { run, serverTest } from './support.js';

const BUILT = process.env.CURVECAST_FRAGMENTS;
const BLOCKS = PAGES.flatMap(blocks);
const EXAMPLES = ['heron_ring.closed.csv', 'circuit.json', 'paddock.json', 'mine.json'];
const GATE = {
  name: 'castle/gate',
  track: { wait_to_play: true, keys: [{ time_ms: 0, value: [0] }, { time_ms: 1000, value: [10] }] },
};

for (const [language, source] of [['c', 'fragments.c'], ['cpp', 'fragments.cc']]) {
  test(`${source} has every fragment in its language`, () => {
    const included = read(`tests/examples/fragments/${source}`).match(/^#include ".*\.inc"/gm);
    assert.equal(new Set(included).size,
      BLOCKS.filter((block) => block.language === language).length);
  });
}

serverTest('the fragments run', async (server, t) => {
  const saved = await Promise.all(BLOCKS.filter(({ file }) => file)
    .map(({ file, text }) => server.write(file, text)));
  await server.put([GATE]);
  await server.cli('put', ...saved, ...EXAMPLES.map((name) => `examples/${name}`), '--lead', '0');
  process.chdir(dirname(saved[0]));
  await server.cli('export', '-o', join(process.cwd(), 'game.pack'));
  // With the clocks paused, the programs know where everything is.
  await server.put([{ name: 'match/7', clock: {} }], {
    clock_operations: [{ seek_ms: 1200, paused: true }, { name: 'match/7', paused: true }],
  });

  for (const [program, where] of [['fragments_c', server.url], ['fragments_cpp', server.address]]) {
    await t.test(program, async () => {
      const { status, stdout, stderr } = await run(join(BUILT, program), [where], process.env);
      assert.equal(status, 0, stdout + stderr);
    });
  }
});
