// What the page says when an edit is held up, refused, or made out of sight.

import assert from 'node:assert/strict';

import { lane, peakOf } from './support/assets.js';
import { frames } from './support/graph.js';
import {
  connection, drag, eventually, holdPublish, press, showsAsset, showsRevision, turnTo, viewerTest,
} from './support/harness.js';
import { assertNear, drawn, positionsOf, spline } from './support/space.js';

const PEAK = '[data-point="1"]';
const state = (page, name) => page.locator(`#edit-state[data-state=${name}]`).waitFor();

viewerTest('a refusal outlasts the edit that waited behind it', async ({ server, open }) => {
  await server.put([lane('a'), lane('b')]);
  const page = await open('a');
  const release = await holdPublish(page);
  await drag(page, PEAK, 0, 30);
  await server.put([lane('a', 5)], { author: 'designer' });
  await turnTo(page, 'b');
  await drag(page, PEAK, 0, 30);
  await release();
  await showsRevision(page, 3);
  await state(page, 'stored');
  assert.match(String(await page.locator('.notice').allTextContents()), /designer changed a/);
});

viewerTest('a gesture that cannot be made is not called saved', async ({ server, open }) => {
  await server.put([lane('a')]);
  const page = await open('a');
  await drag(page, PEAK, 0, 30);
  await state(page, 'stored');
  await page.keyboard.press('Control+a');
  await page.keyboard.press('Delete');
  await state(page, 'refused');
});

viewerTest('a live drag outlasts a restart of the server', async ({ server, open }) => {
  await server.put([lane('a')]);
  const page = await open('a');
  const peak = async () => peakOf(await server.get('a'));
  await page.getByLabel('Live dragging').check();
  await drag(page, PEAK, 0, 20, async () => {
    await eventually(async () => await peak() < 50);
    await state(page, 'stored');
    await server.stop();
    await connection(page, 'lost');
    await page.mouse.move(600, 420);
    await page.locator('#edit-state:is([data-state=refused], [data-state=unconfirmed])').waitFor();
    await server.start();
    await connection(page, 'live');
    await page.mouse.move(600, 600);
  });
  await eventually(async () => await peak() < -20);
  await state(page, 'stored');
});

viewerTest('a dialog whose edit is on its way offers no Cancel', async ({ server, open }) => {
  await server.put([lane('a'), lane('b')]);
  const page = await open('a');
  const release = await holdPublish(page);
  await press(page, 'New');
  await press(page, 'Create');
  await press(page.getByRole('dialog'), 'Close');
  await turnTo(page, 'b');
  await release();
  await state(page, 'stored');
  await frames(page);
  await showsAsset(page, 'b');
});

viewerTest('an undo in another asset says what it undid', async ({ server, open }) => {
  await server.put([lane('a'), lane('b')]);
  const page = await open('a');
  await drag(page, PEAK, 0, 30);
  await turnTo(page, 'b');
  await page.keyboard.press('Control+z');
  await page.locator('.notice', { hasText: 'Undo: Move point 1' }).getByText('in a.').waitFor();
});

viewerTest("the view follows someone else's rename, and no deletion", async ({ server, open }) => {
  const car = (name, path) => ({ name, mover: { spline: path, speed: 1 } });
  await server.put([lane('a/lane'), car('a/car', './lane')]);
  const page = await open('a/car');
  await server.put([car('b/van', 'a/lane')], { deletes: ['a/car'] });
  await showsAsset(page, 'b/van');
  await server.put([lane('other')], { deletes: ['b/van'] });
  await page.getByText('No asset is named').waitFor();
});

viewerTest("the ghost of another tab's live drag is where that began", async (given) => {
  const { server, open } = given;
  const step = (peak, id) =>
    server.put([lane('a', peak)], { note: `Move [gesture ${id.repeat(16)}]` });
  await server.put([lane('a', 20)]);
  for (const peak of [30, 40]) await step(peak, '1');
  const page = await open('a');
  const ghostAt = (peak) => eventually(async () => peak === await page.evaluate(() => {
    const box = document.querySelector('#stage .ghost')?.getBBox();
    return box && Math.round((200 * box.height) / box.width);
  }), `a ghost at ${peak}`);
  await ghostAt(20);
  for (const peak of [50, 60]) await step(peak, '2');
  await ghostAt(40);
  await server.put([lane('a', 70)]);
  await ghostAt(60);
});

viewerTest('a drag on a long spline keeps a stop at its place', async ({ server, open }) => {
  const line = Array.from({ length: 3001 }, (_, i) => [i, 0]);
  await server.put([spline('a', 'LINEAR', line),
    { name: 'car', mover: { spline: 'a', speed: 1, stops: [{ distance: 2000, wait_ms: 5 }] } }]);
  const page = await open('a');
  await drawn(page);
  await drag(page, '[data-point="0"]', -30, 0);
  await showsRevision(page, 2);
  const [[x]] = await positionsOf(server, 'a');
  assert.ok(x < -10);
  assertNear((await server.get('car')).mover.stops[0].distance, 2000 - x, 1e-6);
});

viewerTest('a link can be clicked while the figures beside it run', async ({ server, open }) => {
  await server.put([lane('a'), ...[10, 50].map((speed) =>
    ({ name: `car${speed}`, mover: { spline: 'a', speed, wrap: 'LOOP' } }))]);
  const page = await open('car50');
  for (const [list, name] of [['.running-order', 'car10'], ['#details', 'a']]) {
    const text = () => page.locator(list).textContent();
    await page.locator(list).getByRole('link', { name, exact: true }).hover();
    await page.mouse.down();
    const before = await text();
    await eventually(async () => await text() !== before);
    await page.mouse.up();
    await showsAsset(page, name);
  }
});
