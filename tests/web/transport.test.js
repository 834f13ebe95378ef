import assert from 'node:assert/strict';

import { constant } from './support/assets.js';
import { drag, eventually, showsRevision, viewerTest } from './support/harness.js';

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const timeField = (page) => page.getByLabel('Time', { exact: true });
const reads = (page, text) =>
  eventually(async () => (await timeField(page).inputValue()) === text, `the time ${text}`);

/** What `curvecast clock` says of a clock, once this revision is the last and is in effect. */
async function clockAt(server, revision, name = 'main') {
  await server.commit(revision);
  const clock = await eventually(async () => {
    const [state] = (await server.cli('clock', name)).clocks;
    return !state.pending && state;
  });
  assert.equal(await server.revision(), revision);
  return clock;
}

viewerTest('pause, seek, rate and play each make one revision', async ({ server, open }) => {
  const page = await open('main');

  await press(page, 'Pause');
  assert.equal((await clockAt(server, 1)).paused, true);

  await timeField(page).fill('soon');
  await timeField(page).press('Enter');
  await page.getByRole('alert').getByText('“soon” is not a time').waitFor();
  await timeField(page).fill('1:05.25');
  await timeField(page).press('Enter');
  assert.equal((await clockAt(server, 2)).time_ms, 65_250);
  await page.locator('#stage').getByText('1:05.250').waitFor();

  await page.getByLabel('Rate').selectOption('0.5');
  assert.equal((await clockAt(server, 3)).rate, 0.5);

  await press(page, 'Play');
  assert.equal((await clockAt(server, 4)).paused, false);
});

viewerTest("the controls drive the asset's clock, or one chosen", async ({ server, open }) => {
  await server.put([
    { name: 'match/time', clock: {} }, constant('match/door', 1, { clock: './time' }),
  ]);
  const page = await open('match/door');
  await showsRevision(page, 1);

  await press(page, 'Pause');
  assert.equal((await clockAt(server, 2, 'match/time')).paused, true);
  assert.equal((await clockAt(server, 2)).paused, false);

  await page.getByLabel('Clock', { exact: true }).selectOption('main');
  await press(page, 'Pause');
  assert.equal((await clockAt(server, 3)).paused, true);
});

viewerTest('local scrubbing makes no revision until it is shared', async ({ server, open }) => {
  await server.cli('clock', '--pause', '--seek', '1000', '--lead', '0');
  const page = await open('main');
  await reads(page, '0:01.000');
  const publishes = [];
  page.on('request', (request) => request.url().endsWith('/Publish') && publishes.push(request));

  await drag(page, '[role=slider]', 60, 0);
  await page.getByText('Local to this tab').waitFor();
  assert.notEqual(await timeField(page).inputValue(), '0:01.000');
  await press(page, 'Play');
  await press(page, 'Pause');
  await press(page, 'Seek to 0');
  await reads(page, '0:00.000');
  await press(page, 'Back to live');
  await reads(page, '0:01.000');
  assert.equal(publishes.length, 0);
  assert.equal(await server.revision(), 1);

  // An arrow key steps by 100 ms.
  await page.getByRole('slider').press('ArrowRight');
  await press(page, 'Seek everyone');
  assert.equal((await clockAt(server, 2)).time_ms, 1100);
  await page.getByText('Live for everyone').waitFor();
});

viewerTest("a clock's new state counts only from its time of effect", async ({ server, open }) => {
  await server.put([], { clock_operations: [{ paused: true, seek_ms: 1000 }] });
  const page = await open();
  const shows = (text) => eventually(async () => (await timeField(page).inputValue()) === text);
  await shows('0:01.000');

  const seen = page.evaluate(async () => {
    while (document.querySelector('.reading').value !== '0:07.000') {
      await new Promise(requestAnimationFrame);
    }
    return Date.now();
  });
  const { effect_ms } =
    await server.call('Publish', { clock_operations: [{ seek_ms: 7000 }], lead_ms: 2000 });
  // Both are on this machine. The slack is for the page's estimate of server time.
  assert.ok(await seen > effect_ms - 500);
});

viewerTest("time is the server's, whatever the browser's says", async ({ open, context }) => {
  await context.addInitScript(() => {
    const { now } = Date;
    Date.now = () => now() + 5 * 3_600_000;
  });
  const page = await open();
  // The store is new, so its clock has run, but not for an hour.
  const underAnHour = /^(?!0:00\.000)\d+:\d\d\.\d+$/;
  await eventually(async () => underAnHour.test(await timeField(page).inputValue()));
});
