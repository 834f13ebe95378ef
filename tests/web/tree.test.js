import assert from 'node:assert/strict';

import { constant, lane } from './support/assets.js';
import { showsRevision, viewerTest } from './support/harness.js';

const shows = (page, name) => page.getByRole('heading', { name, exact: true, level: 1 }).waitFor();

viewerTest('an empty page turns to the busiest spline once there is one', async (given) => {
  const { server, open } = given;
  const page = await open();
  await page.getByText('Nothing here yet').waitFor();

  await server.put([
    constant('a'), lane('b'), lane('c/lane'),
    { name: 'c/cart', mover: { spline: './lane', speed: 1 } },
  ]);
  await shows(page, 'c/lane');

  await page.getByRole('treeitem', { name: 'a', exact: true }).click();
  await shows(page, 'a');
  await page.reload();
  await shows(page, 'a');
  await page.goBack();
  await shows(page, 'c/lane');
});

viewerTest('10,000 assets are searched and walked by keyboard', async ({ server, open }) => {
  await server.put(Array.from({ length: 10_000 },
    (_, i) => constant(`zone${i % 100}/door${Math.floor(i / 100)}`)));
  const page = await open('main');
  await showsRevision(page, 1);
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await type('/');
  await page.keyboard.type('DOOR');
  assert.ok(await page.getByRole('treeitem').count() < 100);
  await page.keyboard.type('42 zone7');
  await type('Enter');
  await shows(page, 'zone7/door42');
  await type('ArrowDown', 'ArrowDown', 'Enter');
  await shows(page, 'zone70/door42');

  await page.keyboard.type('x');
  await page.getByText('Nothing matches').waitFor();
  await type('Escape', 'Tab', 'End', 'ArrowRight', 'End', 'Enter');
  await shows(page, 'zone99/door99');
  await type('ArrowLeft', 'ArrowLeft');
  await page.getByRole('treeitem', { name: 'zone99', expanded: false }).waitFor();
});

viewerTest('a search puts an exact name first', async ({ server, open }) => {
  await server.put(['a/door_frame', 'a/trapdoor', 'b/doors/hinge', 'z/door', 'z/old_door']
    .map((name) => constant(name)));
  const page = await open('main');
  await showsRevision(page, 1);
  await page.getByLabel('Search assets').fill('door');
  assert.deepEqual(await page.locator('#tree .label').allTextContents(),
    ['z', 'door', 'old_door', 'a', 'door_frame', 'trapdoor', 'b', 'doors', 'hinge']);
  await page.keyboard.press('Enter');
  await shows(page, 'z/door');
});
