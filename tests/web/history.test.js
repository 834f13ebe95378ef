import assert from 'node:assert/strict';

import { lane, peakOf } from './support/assets.js';
import { eventually, viewerTest } from './support/harness.js';

const row = (page, revision) => page.locator(`#history [data-revision="${revision}"]`);
const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

viewerTest('a rollback spares the folder of the same name', async ({ server, open }) => {
  await server.put([lane('lane', 10), lane('lane/branch', 10)]);
  await server.put([lane('lane', 20)]);
  await server.put([lane('lane/branch', 30), lane('lane/spur')]);
  const page = await open('lane');
  await row(page, 2).getByText('current').waitFor();
  assert.equal(await row(page, 3).count(), 0);

  await row(page, 1).getByRole('button', { name: 'Roll back' }).dblclick();

  await row(page, 4).getByText('Roll back to revision 1').waitFor();
  assert.equal(peakOf(await server.get('lane')), 10);
  const { commits } = await server.call('ListRevisions');
  assert.equal(commits[0].revision, '4');
  assert.deepEqual(commits[0].changes, [{ name: 'lane', kind: 'CHANGED' }]);
});

viewerTest('a rollback does not overwrite an unseen edit', async ({ server, open }) => {
  await server.put([lane('lane', 10)]);
  await server.put([lane('lane', 20)]);
  const page = await open('lane');
  await page.route('**/v1/Publish', async (route) => {
    await server.put([lane('lane', 30)], { author: 'designer' });
    await route.continue();
  });

  await press(row(page, 1), 'Roll back');

  await page.getByRole('alert').getByText('designer changed lane in revision 3').waitFor();
  assert.equal(peakOf(await server.get('lane')), 30);
});

viewerTest('the ghost is the shape before the last change, or a chosen one', async (given) => {
  const { server, open } = given;
  for (const peak of [20, 40]) await server.put([lane('lane', peak)]);
  await server.put([lane('elsewhere/lane')]);
  await server.put([lane('lane', 80)]);
  const page = await open('lane');
  // The ghost's ends are 200 apart, so its box gives its peak at any zoom.
  const ghostPeak = () => page.evaluate(() => {
    const box = document.querySelector('#stage .ghost')?.getBBox();
    return box && Math.round((200 * box.height) / box.width);
  });

  await eventually(async () => (await ghostPeak()) === 40);
  await press(row(page, 1), 'Ghost');
  await eventually(async () => (await ghostPeak()) === 20);
  await press(page, 'Show ghost');
  await eventually(async () => (await ghostPeak()) === undefined);
});

viewerTest('clock operations fold into one line, and a deletion is undone', async (given) => {
  const { server, open } = given;
  await server.put([lane('lane', 10)], { author: 'artist', note: 'first sketch' });
  // More than a page of the server's list.
  for (let seek_ms = 1; seek_ms <= 205; seek_ms++) {
    await server.put([], { clock_operations: [{ seek_ms }], author: 'designer' });
  }
  const page = await open('lane');
  await press(page, 'All');
  await page.getByText('205 clock operations, the last by designer').waitFor();
  assert.match(await row(page, 1).textContent(), /artist.*first sketch/);

  await page.mouse.move(600, 20);
  const deletion = await server.put([], { deletes: ['lane'] });
  await page.getByText('No asset is named lane').waitFor();
  await press(row(page, deletion), 'Restore');
  await page.locator('[data-point="1"]').waitFor();
  assert.equal(peakOf(await server.get('lane')), 10);
});

viewerTest('a compaction shortens the list, and leaves a way back', async ({ server, open }) => {
  for (const peak of [10, 20]) await server.put([lane('lane', peak)]);
  await server.put([lane('other')]);
  const page = await open('lane');
  await row(page, 1).waitFor();
  const compact = () => server.call('Compact', { before_revision: 3 });
  await eventually(async () => (await compact()).oldest_revision > 2);
  await page.getByText('None is kept').waitFor();

  await server.put([lane('lane', 30)]);
  await press(row(page, 3), 'Roll back');
  await server.commit(5);
  assert.equal(peakOf(await server.get('lane')), 20);
});
