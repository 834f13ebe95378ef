// Edits of a track's keys, checked in what the server then holds.

import assert from 'node:assert/strict';

import {
  calibrate, centre, frames, near, passesThrough, track, vertices,
} from './support/graph.js';
import { doubleClick, drag, eventually, showsRevision, viewerTest } from './support/harness.js';

const ROWS = [[0, 0], [400, 10], [1000, 5]];

/** A test that starts with the graph of the track 'a' open, at revision 1. */
function editTest(title, asset, body) {
  viewerTest(title, async ({ server, open }) => {
    await server.put([asset]);
    const page = await open('a');
    const known = (i) => [i, [asset.track.keys[i].time_ms, asset.track.keys[i].value[0]]];
    const scale = await calibrate(page, known(0), known(1));
    /** The keys, once the page has this revision, which must be the newest. */
    const keysAt = async (revision) => {
      await showsRevision(page, revision);
      assert.equal(await server.revision(), revision);
      return (await server.get('a')).track.keys;
    };
    const select = async (index) => {
      const { x, y } = await centre(page, `[data-key="${index}"]`);
      await page.mouse.click(x, y);
      await page.locator('#inspector').getByText(`Key ${index}`, { exact: true }).waitFor();
    };
    await body({ server, page, keysAt, select, ...scale });
  });
}

editTest('one drag is one revision, with a preview', track('a', ROWS), async (t) => {
  const { server, page, x, y } = t;
  await t.select(1);
  await drag(page, '[data-key="2"]', -50, 50, () => page.keyboard.press('Escape'));
  await eventually(() => passesThrough(page, { x: x(1000), y: y(5) }));

  const goal = { x: x(600), y: y(7) };
  const held = [];
  await page.route('**/v1/Publish', (route) => held.push(route));
  await drag(page, '[data-key="1"]', goal.x - x(400), goal.y - y(10), () =>
    eventually(() => passesThrough(page, goal)));
  await eventually(() => held.length);
  assert.equal(await server.revision(), 1);

  // Neither the wait nor a revision of something else may put the key back.
  await showsRevision(page, await server.put([track('other', ROWS)]));
  await frames(page);
  near((await centre(page, '[data-key="1"]')).x, goal.x, 1.5);
  assert.ok(await passesThrough(page, goal));

  await held[0].continue();
  const keys = await t.keysAt(3);
  assert.equal(held.length, 1);
  near(keys[1].time_ms, 600, 2);
  near(keys[1].value[0], 7, 0.03);
  assert.deepEqual([keys[2].time_ms, keys[2].value], [1000, [5]]);
});

const MARKED = track('a', ROWS, { markers: [{ name: 'end', time_ms: 1000 }] });
editTest('a key stops at its neighbour, and markers stay within the keys', MARKED, async (t) => {
  await drag(t.page, '[data-key="2"]', t.x(100) - t.x(1000), 0);
  const keys = await t.keysAt(2);
  assert.deepEqual(keys.map((key) => [key.time_ms, ...key.value]), [[0, 0], [400, 10], [400, 5]]);
  assert.deepEqual((await t.server.get('a')).track.markers, [{ name: 'end', time_ms: 400 }]);
});

editTest("someone else's edit during a drag stands", track('a', ROWS), async (t) => {
  await drag(t.page, '[data-key="1"]', 60, 60, async () => {
    await showsRevision(t.page, await t.server.put([track('a', [[0, 0], [200, 3]])]));
  });
  await t.page.getByText('Conflict').waitFor();
  assert.equal((await t.keysAt(2)).length, 2);
  await eventually(() => passesThrough(t.page, { x: t.x(200), y: t.y(3) }));
});

const TWO_SERIES = track('a', [[0, [0, 20]], [1000, [10, 40]]]);
editTest('a double click adds a key, and Delete removes it', TWO_SERIES, async (t) => {
  await doubleClick(t.page, t.x(500), t.y(12));
  const [, added] = await t.keysAt(2);
  near(added.time_ms, 500, 2);
  near(added.value[0], 12, 0.15);
  near(added.value[1], 20 + added.time_ms / 50, 1e-9);

  await t.page.keyboard.press('Delete');
  assert.deepEqual((await t.keysAt(3)).map((key) => key.time_ms), [0, 1000]);
  await t.select(0);
  await t.page.keyboard.press('Delete');
  await t.keysAt(4);
  await t.page.locator('[data-key="1"]').first().waitFor({ state: 'detached' });
  await t.select(0);
  await t.page.keyboard.press('Delete');
  await t.page.locator('#notices').getByText('a track needs at least one key').waitFor();
  assert.deepEqual((await t.keysAt(4))[0].value, [10, 40]);
});

editTest("the inspector sets a key's fields", track('a', ROWS), async (t) => {
  const field = (name) => t.page.locator(`#inspector [name="track.keys[1].${name}"]`);
  await t.select(1);
  for (const [name, text] of [['time_ms', ''], ['time_ms', '250.5'], ['value[0]', '-3']]) {
    await field(name).fill(text);
    await field(name).press('Enter');
  }
  await field('interp').selectOption('EASED');
  await field('ease').selectOption('BOUNCE_OUT');
  const { time_ms, value, interp, ease } = (await t.keysAt(5))[1];
  assert.deepEqual([time_ms, value, interp, ease], [250.5, [-3], 'EASED', 'BOUNCE_OUT']);

  // What is typed belongs to the key that was selected then.
  await field('value[0]').fill('8');
  await t.select(2);
  assert.deepEqual((await t.keysAt(6)).map((key) => key.value[0]), [0, 8, 5]);
});

const HERMITE = track('a', [[0, 0, { interp: 'HERMITE' }], [900, 9]]);
editTest('a handle sets a slope and a weight', HERMITE, async (t) => {
  near((await centre(t.page, '[data-side=in]')).x, t.x(600), 1);
  await drag(t.page, '[data-side=out]', t.x(450) - t.x(300), t.y(9) - t.y(0));
  const [key] = await t.keysAt(2);
  near(key.out_weight, 0.5, 0.005);
  near(key.out_slope[0], 0.02, 0.0003);
});

const TURN = track('a', [[0, [0, 0, 0, 1]], [1000, [0.6, 0, 0, 0.8]]], { rotation: true });
editTest('a dragged rotation stays a unit quaternion', TURN, async (t) => {
  await drag(t.page, '[data-key="1"][data-series="0"]', 0, t.y(0.28) - t.y(0.6));
  const [, { value }] = await t.keysAt(2);
  [0.28, 0, 0, 0.96].forEach((wanted, i) => near(value[i], wanted, 0.005));
});

viewerTest('a track of 10,000 keys shows its one spike and can be edited', async (t) => {
  const rows = Array.from({ length: 10_000 }, (_, i) => [i * 10, i === 6183 ? 50 : i % 3]);
  await t.server.put([track('a', rows)]);
  const page = await t.open('a');
  const top = async () => (await vertices(page)).reduce((a, b) => (b.y < a.y ? b : a));
  assert.ok((await vertices(page)).length < 5000);
  const spike = page.locator('[data-key="6183"]');
  await eventually(async () => {
    if (await spike.count()) return true;
    const { x, y } = await top();
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, -600);
    return frames(page);
  });
  await drag(page, '[data-key="6183"]', 0, 100);
  await showsRevision(page, 2);
  const [{ samples }] = (await t.server.call('Sample', {
    queries: [{ target: { name: 'a' }, at: [61_830, 61_840] }],
  })).results;
  near(samples.value[0], 38, 6);
  assert.equal(samples.value[1], 6184 % 3);
});
