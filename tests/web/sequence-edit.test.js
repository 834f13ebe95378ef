// Arranging a sequence on its timeline, and looking through its camera.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

import { near } from './support/graph.js';
import { drag, eventually, showsRevision, viewerTest } from './support/harness.js';
import { ROOT } from './support/programs.js';
import { operate } from './support/space.js';

const { assets } = JSON.parse(await readFile(join(ROOT, 'tests/runtime/cutscene.json')));
const NAME = 'intro/scene';
const item = (list, index) => `[data-list=${list}][data-index="${index}"]`;

/** Opens the cutscene at 3 s. `edited` does something, and gives the sequence of its revision. */
async function openScene({ server, open }) {
  await server.put(assets, { clock_operations: [{ paused: true, seek_ms: 3000 }] });
  const page = await open(NAME);
  // The first clip lasts for ten seconds.
  const { width } = await eventually(() => page.locator(`rect${item('clips', 0)}`).boundingBox());
  const edited = async (act) => {
    const revision = await server.revision() + 1;
    await act();
    await showsRevision(page, revision);
    return (await server.get(NAME)).sequence;
  };
  return { page, edited, pixels: (ms) => ((width + 1) * ms) / 10_000 };
}

viewerTest('clips are moved, trimmed and deleted', async (given) => {
  const { page, edited, pixels } = await openScene(given);
  const clip = async (index, act) => (await edited(act)).clips[index];

  // Its start snaps to the marker.
  const moved = await clip(2, () => drag(page, `rect${item('clips', 2)}`, pixels(2500) + 3, 0));
  assert.deepEqual([moved.start_ms, moved.duration_ms], [2500, undefined]);

  // At twice the speed, a second off its start skips two of the track's.
  const late = await clip(1, () =>
    drag(page, `${item('clips', 1)}[data-end=start]`, pixels(1000), 0));
  assert.deepEqual([late.start_ms, late.from_ms, late.duration_ms], [2000, 2000, undefined]);
  const short = await clip(1, () =>
    drag(page, `${item('clips', 1)}[data-end=end]`, pixels(-1500), 0));
  near(short.duration_ms, 1500, 30);
  const empty = await clip(1, () =>
    drag(page, `${item('clips', 1)}[data-end=start]`, pixels(4000), 0));
  assert.deepEqual([empty.start_ms, empty.duration_ms], [2000 + short.duration_ms, 0]);

  await drag(page, `rect${item('clips', 3)}`, 90, 0, () => page.keyboard.press('Escape'));
  const { clips } = await edited(async () => {
    await page.locator(`rect${item('clips', 2)}`).click();
    await page.keyboard.press('Delete');
  });
  assert.deepEqual(clips.map(({ asset, start_ms }) => [asset, start_ms]),
    [['./car', 1000], ['./wave', empty.start_ms], ['./zoom', 0]]);
});

viewerTest('cuts and markers are moved, and a cut is made at the playhead', async (given) => {
  const { page, edited, pixels } = await openScene(given);
  const { markers } = await edited(() => drag(page, item('markers', 0), pixels(-3000), 0));
  assert.deepEqual(markers, [{ name: 'horn', time_ms: 0 }]);
  await edited(() => drag(page, item('cuts', 1), pixels(-1000), 0));
  const { cuts } = await edited(() => page.getByLabel('Cut to').selectOption('wide'));
  assert.deepEqual(cuts.map(({ time_ms, camera }) => [time_ms, camera]),
    [[0, 'wide'], [1000, 'chase'], [3000, 'wide']]);
});

viewerTest('the monitor looks through the live camera, and follows a drag', async (given) => {
  const { page, pixels } = await openScene(given);
  await page.getByRole('button', { name: 'Look through' }).click();
  const monitor = page.locator('.monitor');
  await monitor.locator('span').getByText('chase').waitFor();

  await operate(given.server, { seek_ms: 1500 });
  await monitor.locator('span').getByText('wide').waitFor();
  // From (0, 5, 60), with half a radian of view, the car is so far right and 5 down.
  const seesCarAt = (x) => eventually(() => monitor.evaluate((element, wanted) => {
    const { clientWidth: width, clientHeight: height } = element;
    const label = element.querySelector('[data-node=car] text');
    const scale = height / 2 / Math.tan(0.25) / 60;
    return Math.hypot(label?.getAttribute('x') - (width / 2 + wanted * scale),
      label?.getAttribute('y') - (height / 2 + 5 * scale)) < 1;
  }, x), `the car at x = ${x}`);
  await seesCarAt(5);
  await drag(page, `rect${item('clips', 0)}`, pixels(-1000), 0, () => seesCarAt(15));
});
