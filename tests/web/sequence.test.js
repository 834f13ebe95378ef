// A sequence's timeline, read by where things are on the screen.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

import { near, showsText } from './support/graph.js';
import { drag, eventually, showsRevision, turnTo, viewerTest } from './support/harness.js';
import { ROOT } from './support/programs.js';

const { assets } = JSON.parse(await readFile(join(ROOT, 'tests/runtime/cutscene.json')));

/** Each bar's label and ends, in pixels. */
const barsOn = (page) => page.evaluate(() =>
  [...document.querySelectorAll('.graph :is(.cut, .clip)')].map((bar) => {
    const { left, right } = bar.querySelector('rect').getBoundingClientRect();
    return { label: bar.textContent, left, right };
  }));

const fact = (page, label) => page.locator(`dt:text-is("${label}") + dd`).innerText();

viewerTest('a sequence shows its clips, cuts, markers and playhead', async ({ server, open }) => {
  await server.put(assets, { clock_operations: [{ name: 'main', paused: true, seek_ms: 3000 }] });
  const page = await open('intro/scene');
  await page.getByRole('treeitem', { name: 'scene' }).locator('.icon-sequence').waitFor();
  await showsText(page, '.playhead', '3000 ms');
  await showsText(page, '.marker-name', 'horn');
  assert.deepEqual([await fact(page, 'Duration'), await fact(page, 'Nodes')], ['11 s', '5']);

  const bars = await barsOn(page);
  const x = (timeMs) => bars[0].left + ((bars[1].right - bars[0].left) * timeMs) / 11_000;
  const want = [
    ['wide', 0, 2000], ['chase', 2000, 11_000], ['car · ./car', 1000, 11_000],
    ['red flag · euler.z · ./wave · 2×', 1000, 5000], ['red flag · tint · ./tint', 0, 4000],
    ['chase · fov · ./zoom', 0, 8000],
  ];
  assert.deepEqual(bars.map(({ label }) => label), want.map(([label]) => label));
  want.forEach(([, fromMs, toMs], i) => {
    near(bars[i].left, x(fromMs), 2);
    near(bars[i].right, x(toMs), 2);
  });
  const tab = await page.locator('.playhead rect').boundingBox();
  near(tab.x + tab.width / 2, x(3000), 2);

  await server.put([{ name: 'intro/car', mover: { spline: './road', speed: 20 } }]);
  await eventually(async () => await fact(page, 'Duration') === '8000 ms');
  await eventually(async () => Math.abs((await barsOn(page))[2].right - x(6000)) < 2);
});

viewerTest('a drag reaches the rows that do not fit, and none is fine', async (given) => {
  const clips = Array.from({ length: 60 },
    (_, i) => ({ asset: 'intro/tint', drives: { node: `<b>${i}` } }));
  await given.server.put(
    [...assets, { name: 'many', sequence: { clips } }, { name: 'none', sequence: {} }]);
  const page = await given.open('many');
  await page.getByText('<b>0 · tint').waitFor();
  assert.equal(await page.getByText('<b>59 · tint').count(), 0);
  // The margin before the timeline has no clip to take the drag.
  const { x, y, height } = await page.locator('.graph').boundingBox();
  for (let i = 0; i < 2; ++i) {
    await page.mouse.move(x + 12, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + 12, y + height / 2 - 300, { steps: 5 });
    await page.mouse.up();
  }
  await page.getByText('<b>59 · tint').waitFor();

  await turnTo(page, 'none');
  await showsText(page, '.playhead', '0 ms');
  assert.equal(await fact(page, 'Nodes'), '0');
});

viewerTest('an edit of a track keeps what it drives', async ({ server, open }) => {
  await server.put(assets);
  const page = await open('intro/wave');
  await drag(page, '[data-key="1"]', -60, 40);
  await showsRevision(page, 2);
  const { keys, drives } = (await server.get('intro/wave')).track;
  assert.ok(keys[1].value[0] < 1.6);
  assert.deepEqual(drives, { node: 'red flag', property: 'euler.z' });
  assert.equal(await fact(page, 'Drives'), 'red flag · euler.z');
});

viewerTest('long names stay within a small window', async ({ server, open }) => {
  const names = ['a', 'b', 'c'].map((end) => `the_drawbridge_of_the_outer_keep_${end}`);
  const keys = [0, 1000].map((time_ms) => ({ time_ms, value: [0] }));
  const clips = names.map((asset, i) =>
    ({ asset, start_ms: 300 * i, drives: { node: `${asset}_node`, property: 'openness' } }));
  await server.put([...names.map((name) => ({ name, track: { keys } })),
    { name: 'the_siege_of_the_outer_keep', sequence: { clips } }]);
  const page = await open();
  await page.setViewportSize({ width: 900, height: 600 });
  await turnTo(page, 'the_siege_of_the_outer_keep');
  const parts = [['.clip text', '.graph', 3], ['.scopes button', 'aside', 5]];
  for (const [items, frame, count] of parts) {
    await eventually(() => page.evaluate((given) => {
      const [outer, ...inner] = given.slice(0, 2).reverse()
        .flatMap((selector) => [...document.querySelectorAll(selector)])
        .map((element) => element.getBoundingClientRect());
      return inner.length === given[2] &&
        inner.every(({ left, right }) => left >= outer.left && right <= outer.right);
    }, [items, frame, count]), `${items} within ${frame}`);
  }
});
