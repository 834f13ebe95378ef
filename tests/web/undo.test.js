// What becomes of an edit, and how it is taken back.

import assert from 'node:assert/strict';

import { constant, lane, peakOf } from './support/assets.js';
import { drag, eventually, showsRevision, viewerTest } from './support/harness.js';

const PEAK = '[data-point="1"]';
const state = (page, name) => page.locator(`#edit-state[data-state=${name}]`).waitFor();
const row = (page, revision) => page.locator(`#history [data-revision="${revision}"]`);
const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
const cart = (point, speed = 10) =>
  ({ name: 'cart', mover: { spline: 'lane', speed, stops: [{ point, wait_ms: 5 }] } });

async function stored(page, revision) {
  await showsRevision(page, revision);
  await state(page, 'stored');
}

viewerTest('gestures are undone and redone in order', async ({ server, open }) => {
  await server.put([lane('lane')]);
  const page = await open('lane');
  const peaks = [50];
  for (const revision of [2, 3]) {
    await drag(page, PEAK, 0, 30);
    await stored(page, revision);
    peaks.push(peakOf(await server.get('lane')));
  }
  await showsRevision(page, await server.put([constant('theirs')]));

  await page.keyboard.press('Control+z');
  await page.keyboard.press('Control+z');
  await stored(page, 6);
  assert.equal(peakOf(await server.get('lane')), 50);
  assert.ok(await page.getByRole('button', { name: 'Undo' }).isDisabled());
  await press(page, 'Redo');
  await stored(page, 7);
  assert.equal(peakOf(await server.get('lane')), peaks[1]);
  await page.keyboard.press('Control+Shift+z');
  await stored(page, 8);
  assert.equal(peakOf(await server.get('lane')), peaks[2]);
  assert.ok(await server.get('theirs'));
});

viewerTest("an undo takes a gesture's every asset, and never another's edit", async (given) => {
  const { server, open } = given;
  await server.put([lane('lane'), cart(2)]);
  const page = await open('lane');
  const removePeak = async (revision) => {
    await drag(page, PEAK, 0, 0);
    await page.keyboard.press('Delete');
    await stored(page, revision);
    assert.equal((await server.get('cart')).mover.stops[0].point, 1);
  };
  await removePeak(2);
  await press(page, 'Undo');
  await stored(page, 3);
  assert.equal((await server.get('cart')).mover.stops[0].point, 2);
  assert.equal(peakOf(await server.get('lane')), 50);

  await page.locator('[data-point="2"]').waitFor();
  await removePeak(4);
  await server.put([cart(1, 99)], { author: 'ann' });
  await press(page, 'Undo');
  await page.getByRole('alert').getByText('ann changed cart in revision 5').waitFor();
  await state(page, 'refused');
  assert.equal(await server.revision(), 5);
});

viewerTest('a pending edit warns on leaving, and a 504 resolves itself', async (given) => {
  const { server, open } = given;
  await server.put([lane('lane')]);
  const page = await open('lane');
  const held = [];
  await page.route('**/v1/Publish', (route) => held.push(route));
  const warns = () => page.evaluate(
    () => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
  await drag(page, PEAK, 0, -40);
  await state(page, 'pending');
  assert.ok(await warns());

  await eventually(() => held[0]);
  await server.call('Publish', held[0].request().postDataJSON());
  await held[0].fulfill({ status: 504, body: 'Gateway Timeout' });
  await state(page, 'unconfirmed');
  assert.ok(await warns());
  await (await eventually(() => held[1])).continue();
  await stored(page, 2);
  assert.equal(await warns(), false);
  assert.equal(await page.locator('.notice').count(), 0);
  assert.equal(await server.revision(), 2);

  await drag(page, PEAK, 0, 40);
  await (await eventually(() => held[2])).fulfill({ status: 413, body: 'Too large' });
  await state(page, 'refused');
  const [notice, stage] = await Promise.all(
    ['.notice', '#stage'].map((part) => page.locator(part).boundingBox()));
  assert.ok(notice.x + notice.width <= stage.x, 'a notice covers nothing');
});

viewerTest('a rollback reverses what changed along with the asset', async ({ server, open }) => {
  await server.put([lane('lane'), cart(2), constant('other', 1)]);
  const longer = lane('lane');
  longer.spline.points.unshift({ position: [-50, 0] });
  await server.put([longer, cart(3), constant('other', 2)]);
  await server.put([cart(3, 25)]);
  const page = await open('lane');
  await press(row(page, 1), 'Roll back');
  await stored(page, 4);
  const { stops, speed } = (await server.get('cart')).mover;
  assert.deepEqual([stops[0].point, speed], [2, 25]);
  assert.deepEqual((await server.get('other')).track.keys[0].value, [2]);
});

viewerTest('a mover takes its spline back only if that renumbered it', async ({ server, open }) => {
  await server.put([lane('lane'), cart(2)]);
  const longer = (peak) => {
    const spec = lane('lane', peak);
    spec.spline.points.unshift({ position: [-50, 0] });
    return spec;
  };
  await server.put([longer(50), cart(3)]);
  const page = await open('cart');
  await press(row(page, 1), 'Roll back');
  await stored(page, 3);
  assert.equal((await server.get('lane')).spline.points.length, 3);

  await page.mouse.move(600, 20);
  await server.put([longer(70), cart(2, 25)]);
  await press(row(page, 3), 'Roll back');
  await stored(page, 5);
  assert.equal((await server.get('cart')).mover.speed, 10);
  assert.equal((await server.get('lane')).spline.points.length, 4);
});

viewerTest('no row of the history moves under the pointer', async ({ server, open }) => {
  for (const peak of [10, 20]) await server.put([lane('lane', peak)]);
  const page = await open('lane');
  await row(page, 1).hover();
  const before = await row(page, 1).boundingBox();
  await server.put([lane('lane', 30)]);
  await page.getByText('more has come').waitFor();
  assert.deepEqual(await row(page, 1).boundingBox(), before);
  await page.mouse.move(600, 20);
  await row(page, 3).waitFor();
});

viewerTest('a deleted folder is restored whole, while it is kept', async ({ server, open }) => {
  const names = Array.from({ length: 7 }, (_, i) => `yard/lane${i}`);
  await server.put(names.map((name) => lane(name)));
  await server.put([], { deletes: names });
  const page = await open('main');
  await press(page, 'All');
  await press(row(page, 2), 'Restore all');
  await stored(page, 3);
  assert.equal((await server.call('List', { prefix: 'yard' })).assets.length, 7);

  await press(page, 'Undo');
  await row(page, 4).getByRole('button', { name: 'Restore all' }).waitFor();
  const compact = () => server.call('Compact', { before_revision: 4 });
  await eventually(async () => (await compact()).oldest_revision > 3);
  await row(page, 3).waitFor({ state: 'detached' });
  await row(page, 4).waitFor();
  assert.equal(await page.getByRole('button', { name: 'Restore' }).count(), 0);
});

for (const [asset, grip, valueOf] of [
  [lane('a'), PEAK, peakOf],
  [constant('a', 50), '[data-key="0"]', (spec) => spec.track.keys[0].value[0]],
]) {
  viewerTest(`a live drag of ${grip} is followed, and is one entry`, async ({ server, open }) => {
    await server.put([asset]);
    const page = await open('a');
    const value = async () => valueOf(await server.get('a'));
    await page.getByLabel('Live dragging').check();
    await drag(page, grip, 0, 40, async () => {
      const first = await eventually(async () => (await value()) < 50 && value());
      await page.mouse.move(600, 560);
      await eventually(async () => (await value()) < first);
    });
    await page.locator('#history').getByText(/live, \d+ revisions/).waitFor();
    assert.equal(await page.locator('#history li').count(), 2);
    await state(page, 'stored');
    const dropped = await value();

    await drag(page, grip, 0, -40, async () => {
      await eventually(async () => (await value()) > dropped);
      await page.keyboard.press('Escape');
    });
    await eventually(async () => (await value()) === dropped);
    await page.keyboard.press('Control+z');
    await eventually(async () => (await value()) === 50);
  });
}
