// Gestures that overlap each other, or what someone else does.

import assert from 'node:assert/strict';

import { constant, lane, peakOf } from './support/assets.js';
import { centre, frames, track } from './support/graph.js';
import { drag, holdPublish, showsRevision, viewerTest } from './support/harness.js';
import { assertNear, drawn, pixelOfPoint, positionsOf, rulerOf, spline } from './support/space.js';

const ROWS = [[0, 0], [400, 10], [1000, 5]];
const LANE = [[0, 0], [100, 50], [200, 0]];

viewerTest('quick drags each build on the last', async ({ server, open }) => {
  await server.put([lane('lane')]);
  const page = await open('lane');
  const { scale } = await rulerOf(page, LANE);
  const release = await holdPublish(page);
  for (const index of [0, 1, 2]) await drag(page, `[data-point="${index}"]`, 0, -10 * scale);
  await release();
  await showsRevision(page, 4);
  assertNear(await positionsOf(server, 'lane'), [[0, 10], [100, 60], [200, 10]], 0.5);
});

for (const [kind, mine, theirs, grip] of [
  ['spline', lane('a'), lane('a', 20), 'data-point'],
  ['track', track('a', ROWS), track('a', [[0, 1], [400, 9], [1000, 4]]), 'data-key'],
]) {
  viewerTest(`a conflict on a ${kind} drops the drags behind it`, async ({ server, open }) => {
    await server.put([mine]);
    const page = await open('a');
    const release = await holdPublish(page);
    await drag(page, `[${grip}="1"]`, 0, 30);
    await drag(page, `[${grip}="2"]`, 0, 30);
    await showsRevision(page, await server.put([theirs]));
    const { points, keys } = (await server.get('a'))[kind];
    await release();
    await page.getByText('Conflict').waitFor();
    await frames(page);

    // This one comes after the conflict, and waits for any that came before.
    await drag(page, `[${grip}="0"]`, 0, -30);
    assert.match((await server.commit(3)).note, /^Move \w+ 0$/);
    const now = (await server.get('a'))[kind];
    assert.deepEqual((now.points ?? now.keys).slice(1), (points ?? keys).slice(1));
  });
}

viewerTest('a drag of a key begins with the press', async ({ server, open }) => {
  await server.put([track('a', ROWS)]);
  const page = await open('a');
  const { x, y } = await centre(page, '[data-key="1"]');
  await page.mouse.move(x, y);
  await page.mouse.down();
  await showsRevision(page, await server.put([track('a', [[0, 0], [200, 3], [1000, 5]])]));
  await page.mouse.move(x + 40, y + 40);
  await page.mouse.up();
  await page.getByText('Conflict').waitFor();
  assert.equal(await server.revision(), 2);
});

viewerTest('a spline is renumbered, replaced and deleted from outside', async (given) => {
  const { server, open } = given;
  await server.put([lane('__proto__')]);
  const page = await open('__proto__');
  await page.mouse.click(...await pixelOfPoint(page, 1));
  const selected = page.locator('.grip.selected');
  await selected.waitFor();
  await server.put([spline('__proto__', 'LINEAR', [[-10, 0], ...LANE])]);
  await selected.waitFor({ state: 'detached' });

  await drag(page, '[data-point="1"]', 0, -30, async () => {
    await server.put([], { deletes: ['__proto__'] });
    await page.getByText('No asset is named').waitFor();
  });
  await server.put([constant('__proto__')]);
  await drag(page, '[data-key="0"]', 0, -30, async () => {
    await server.put([lane('__proto__')]);
    await drawn(page);
  });
  await drag(page, '[data-point="1"]', 0, -30, async () =>
    showsRevision(page, await server.put([lane('__proto__', 20)])));
  await page.getByText('changed __proto__ in revision 6').waitFor();
  assert.equal(peakOf(await server.get('__proto__')), 20);
  assert.equal(await server.revision(), 6);
});
