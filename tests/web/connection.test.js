import assert from 'node:assert/strict';

import { constant, lane, peakOf } from './support/assets.js';
import { connection, drag, eventually, showsRevision, viewerTest } from './support/harness.js';

const item = (page, name) => page.getByRole('treeitem', { name, exact: true });
const watcherCount = async (server) => (await server.call('GetStatus')).watchers.length;

viewerTest('the page recovers from a restart, and from another store', async ({ server, open }) => {
  await server.put([lane('lane'), constant('old')], { note: 'first store' });
  const page = await open('lane');

  await server.stop();
  await page.getByRole('alert').getByText('Lost the server').waitFor();
  await server.start();
  await server.put([constant('later')]);
  await connection(page, 'live');
  await item(page, 'later').waitFor();

  // The other store's lane has the same revision, so only the page can tell that the drag is stale.
  await drag(page, '[data-point="1"]', 0, -40, async () => {
    await server.stop();
    await server.start('another');
    await server.put([lane('lane', 20), constant('new')], { note: 'second store' });
    await item(page, 'new').waitFor();
  });
  await page.locator('#history').getByText('second store').waitFor();
  assert.deepEqual(await page.getByRole('treeitem').allTextContents(), ['lane', 'main', 'new']);
  assert.equal(await page.getByText('first store').count(), 0);
  assert.equal(peakOf(await server.get('lane')), 20);
});

viewerTest('a server that falls silent is shown as lost', async ({ server, open }) => {
  const page = await open();

  await server.freeze();
  await page.getByRole('alert').getByText('stopped answering').waitFor();
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByRole('alert').getByText('The clock was not changed').waitFor();

  server.signal('SIGCONT');
  await connection(page, 'live');
  await showsRevision(page, await server.put([constant('door')]));
  assert.equal(await server.revision(), 1);
});

viewerTest('seven tabs each follow the server', async ({ server, open }) => {
  await server.cli('clock', '--pause', '--lead', '0');
  const first = await open('main');
  await server.put([constant('early')]);
  const tabs = [];
  while (tabs.length < 6) tabs.push(await open('main'));
  await eventually(async () => (await watcherCount(server)) === 7);

  await tabs.at(-1).getByLabel('Rate').selectOption('2');
  await showsRevision(first, 3);
  await first.close();
  await server.put([constant('late')]);
  for (const tab of tabs) {
    await showsRevision(tab, 4);
    assert.deepEqual(await tab.getByRole('treeitem').allTextContents(), ['early', 'late', 'main']);
  }
});

viewerTest('a hidden tab catches up when it is seen again', async ({ server, open }) => {
  const page = await open();
  const setHidden = (hidden) => page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);

  await setHidden(true);
  await server.put([constant('door')]);
  await eventually(async () =>
    (await server.call('GetStatus')).watchers[0].report?.revision === '1');
  assert.equal(await item(page, 'door').count(), 0);
  await setHidden(false);
  await item(page, 'door').waitFor();
});

viewerTest('an asset that comes in pieces is joined', async ({ server, open }) => {
  const page = await open('main');
  // Over the megabyte at which the server splits an asset.
  const keys = Array.from({ length: 25_000 }, (_, i) => ({ time_ms: i, value: [i, 1, 2, 3] }));
  await server.put([constant('a'), { name: 'long', track: { keys } }, constant('z')]);
  await showsRevision(page, 1);

  const joined = await page.evaluate(async () => {
    const { connect } = await import('/live/connection.js');
    const puts = await new Promise((resolve) => connect({
      ready() {},
      status() {},
      delivered: ({ puts: all }) => resolve(all.filter(({ spec }) => spec.track)),
    }));
    return puts.map(({ spec: { name, track } }) =>
      [name, track.keys.length, track.keys.every((key, i) => key.time_ms === i)]);
  });
  assert.deepEqual(joined, [['a', 1, true], ['long', 25_000, true], ['z', 1, true]]);
});
