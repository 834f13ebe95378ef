import assert from 'node:assert/strict';

import { lane, peakOf } from './support/assets.js';
import { drag, eventually, showsRevision, viewerTest } from './support/harness.js';

const PEAK = '[data-point="1"]';

viewerTest('a drag reaches a C++ replica as one revision', async ({ server, open }) => {
  await server.put([lane('lane'), { name: 'cart', mover: { spline: 'lane', speed: 10 } }]);
  const replica = server.run('curvecast', 'watch', '--json', '--server', server.address);
  await replica.line(/"connected"/);
  const page = await open('lane');
  await page.getByLabel('Author').fill('artist');
  await page.getByLabel('Blend ms').fill('450');
  await page.getByLabel('Note').fill('a higher peak');

  await drag(page, PEAK, 0, -40, async () => assert.equal(await server.revision(), 1));

  const heard = JSON.parse((await replica.line(/"event": ?"revision"/)).input);
  assert.equal(heard.revision, 2);
  assert.equal(heard.author, 'artist');
  assert.match(heard.note, /a higher peak/);
  assert.ok(heard.changes.some(({ name, kind }) => name === 'lane' && kind === 'changed'));
  const [spline, cart] = (await server.call('Get', { names: ['lane', 'cart'] })).assets;
  assert.ok(peakOf(spline.spec) > 50);
  assert.equal(cart.state.blend.duration_ms, 450);
  assert.notEqual((await server.commit(2)).request_id, '');

  // The page lists that replica at the new revision, with the error of its clock.
  await page.locator('#replicas tr', { hasText: /^curvecast watch2±[\d.e-]+ ms$/ }).waitFor();
  assert.equal(await server.revision(), 2);
});

viewerTest("someone else's edit during a drag is shown and stands", async ({ server, open }) => {
  await server.put([lane('lane')]);
  const page = await open('lane');

  await drag(page, PEAK, 0, -40, async () => {
    await server.put([lane('lane', 20)], { author: 'designer', note: 'flatter' });
    await server.put([lane('lane/branch')], { author: 'mallory', note: 'in a folder' });
    await showsRevision(page, 3);
  });

  const notice = page.getByRole('alert').filter({ hasText: 'Conflict' });
  assert.match(await notice.textContent(), /designer changed lane in revision 2: “flatter”/);
  assert.equal(peakOf(await server.get('lane')), 20);
  assert.equal(await server.revision(), 3);
});

viewerTest('an imported asset warns that its file lacks the edits', async ({ server, open }) => {
  await server.put([{ ...lane('lane'), source: 'levels/one.svg' }]);
  const page = await open('lane');
  const warning = /levels\/one\.svg.*not in that file/;
  await page.locator('#details').getByText(warning).waitFor();

  await drag(page, PEAK, 0, -40);

  await page.getByRole('alert').getByText(warning).waitFor();
  assert.equal((await server.get('lane')).source, 'levels/one.svg');
});

viewerTest('a publish whose reply is lost is not made twice', async ({ server, open }) => {
  await server.put([lane('lane')]);
  const page = await open('lane');
  await page.route('**/v1/Publish', async (route) => {
    await server.call('Publish', route.request().postDataJSON());
    await route.abort();
  }, { times: 1 });

  const retry = page.waitForResponse('**/v1/Publish');
  await drag(page, PEAK, 0, -40);

  assert.equal((await (await retry).json()).stamp.revision, '2');
  assert.equal(await server.revision(), 2);
});

viewerTest('markup in any text is shown as text', async ({ server, open }) => {
  const markup = (word) => `<img class="smuggled" src=x onerror=alert(1)>${word} & 100% #1`;
  const asset = {
    ...lane(markup('name')), labels: { [markup('key')]: markup('value') }, source: markup('source'),
  };
  await server.put([asset], { author: markup('author'), note: markup('note') });
  await server.put([{ name: markup('clock'), clock: {} }]);
  const page = await open();

  const places = [
    ['h1', 'name'], ['#tree', 'name'], ['#inspector', 'key'],
    ['#details', 'source'], ['#history', 'author'], ['#history', 'note'], ['#transport', 'clock'],
  ];
  for (const [place, word] of places) {
    await eventually(async () => (await page.textContent(place)).includes(markup(word)), word);
  }
  assert.equal(await page.getByRole('textbox', { name: markup('key') }).inputValue(),
    markup('value'));
  assert.equal(await page.locator('.smuggled').count(), 0);
  assert.equal(decodeURIComponent(new URL(page.url()).hash), `#${markup('name')}`);
});
