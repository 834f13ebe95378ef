// Making, duplicating, renaming and deleting assets.

import assert from 'node:assert/strict';

import { constant, lane } from './support/assets.js';
import { press, showsAsset, showsRevision, turnTo, viewerTest } from './support/harness.js';

const kindsIn = async (server) => Object.fromEntries(
  (await server.call('List')).assets.map(({ name, kind }) => [name, kind]));

async function answer(page, name) {
  await page.getByRole('dialog').getByLabel('Name').fill(name);
  await page.keyboard.press('Enter');
}

viewerTest('every kind of asset is made from nothing', async ({ server, open }) => {
  const page = await open();
  const wanted = { main: 'clock' };
  for (const [title, kind] of [
    ['2D spline', 'spline'], ['Mover', 'mover'], ['Route', 'route'], ['Camera rig', 'camera_rig'],
    ['3D spline', 'spline'], ['Dolly', 'dolly'], ['Track', 'track'], ['Rotation track', 'track'],
    ['Frame track', 'frame_track'], ['Sequence', 'sequence'], ['Clock', 'clock'],
  ]) {
    await press(page, 'New');
    await page.getByRole('dialog').getByLabel('Kind').selectOption({ label: title });
    await answer(page, `level/${title}`);
    await showsAsset(page, `level/${title}`);
    wanted[`level/${title}`] = kind;
  }
  assert.deepEqual(await kindsIn(server), wanted);
  assert.equal((await server.get('level/Mover')).mover.spline, './2D spline');
  assert.deepEqual(await page.locator('.notice').allTextContents(), []);

  await press(page, 'New');
  await answer(page, 'level/Track');
  await page.getByRole('dialog').getByText('already an asset named level/Track').waitFor();
  await answer(page, 'a//b');
  await page.getByRole('dialog').getByText('a//b').waitFor();
});

viewerTest('references follow a rename, in one revision that can be undone', async (given) => {
  const { server, open } = given;
  const spur = lane('b/spur');
  spur.spline.points[0] = { on: { spline: 'a/lane', point: 1 } };
  await server.put([
    lane('a/lane'), spur, { name: 'a/way', route: { legs: [{ spline: './lane' }] } },
    { name: 'a/cart', mover: { spline: './lane', speed: 1 }, source: 'cart.json' },
  ]);
  const references = async () => [
    (await server.get('a/cart')).mover.spline, (await server.get('a/way')).route.legs[0].spline,
    (await server.get('b/spur')).spline.points[0].on.spline,
  ];
  const page = await open('a/lane');
  await press(page, 'Rename');
  await answer(page, 'a/road');
  await showsAsset(page, 'a/road');
  assert.equal(await server.revision(), 2);
  assert.deepEqual(await references(), ['./road', './road', 'a/road']);
  await press(page, 'Undo');
  await showsAsset(page, 'a/lane');
  assert.deepEqual(await references(), ['./lane', './lane', 'a/lane']);

  await turnTo(page, 'a/cart');
  await press(page, 'Duplicate');
  await answer(page, 'c/cart');
  await showsAsset(page, 'c/cart');
  const copy = await server.get('c/cart');
  assert.deepEqual([copy.mover.spline, copy.source], ['a/lane', '']);
});

viewerTest('a renamed clock keeps its time, also through an undo', async ({ server, open }) => {
  await server.put([{ name: 'match', clock: {} }, constant('door', 1, { clock: 'match' })],
    { clock_operations: [{ name: 'match', seek_ms: 3_600_000, rate: 2 }] });
  const stateOf = async (name) =>
    (await server.call('Get', { names: [name] })).assets[0].state.clock;
  const old = await stateOf('match');
  const page = await open('match');
  await press(page, 'Rename');
  await answer(page, 'round');
  await showsAsset(page, 'round');
  const renamed = await stateOf('round');
  assert.deepEqual([renamed.rate, renamed.paused], [2, false]);
  // It may lose as long as the request took, which is less than the time since the old one began.
  const ranMs = 2 * (renamed.anchor_server_ms - old.anchor_server_ms);
  const gainedMs = renamed.anchor_time_ms - 3_600_000;
  assert.ok(gainedMs > 0 && gainedMs < ranMs + 1000, `${gainedMs} of ${ranMs}`);

  await server.put([], { clock_operations: [{ name: 'round', paused: true, seek_ms: 1234 }] });
  await showsRevision(page, 3);
  await press(page, 'Undo');
  await showsAsset(page, 'match');
  const { anchor_time_ms, rate, paused } = await stateOf('match');
  assert.deepEqual([anchor_time_ms, rate, paused], [1234, 2, true]);
});

viewerTest('a deletion asks before it takes other assets along', async ({ server, open }) => {
  await server.put([lane('lane'), constant('door'),
    { name: 'cart', mover: { spline: 'lane', speed: 1 } },
    { name: 'wagon', mover: { follows: { mover: 'cart' } } }]);
  const page = await open('door');
  await press(page, 'Delete');
  await showsRevision(page, 2);
  await turnTo(page, 'lane');
  await press(page, 'Delete');
  assert.deepEqual(await page.locator('dialog li').allTextContents(), ['cart', 'wagon']);
  await press(page, 'Delete all 3');
  await showsRevision(page, 3);
  assert.deepEqual(await kindsIn(server), { main: 'clock' });
  await press(page, 'Undo');
  await showsRevision(page, 4);
  assert.deepEqual(Object.keys(await kindsIn(server)), ['cart', 'lane', 'main', 'wagon']);
});
