// What the graphs of tracks and the timelines of frame tracks show.

import assert from 'node:assert/strict';

import {
  calibrate, centre, holdClock, near, passesThrough, showsText, track, vertices,
} from './support/graph.js';
import { drag, eventually, viewerTest } from './support/harness.js';

viewerTest('a step is upright and an ease is true, at any zoom', async ({ server, open }) => {
  const eased = { interp: 'EASED', ease: 'QUAD_IN' };
  await server.put([track('a', [[0, 0, eased], [1000, 10, { interp: 'STEP' }], [2000, 4]])]);
  const page = await open('a');
  const { x, y } = await calibrate(page, [0, [0, 0]], [1, [1000, 10]]);
  assert.ok(await passesThrough(page, { x: x(2000), y: y(10) }));
  assert.ok(await passesThrough(page, { x: x(2000), y: y(4) }));

  const { y: top } = await centre(page, '.covered');

  /** The greatest gap between the chords in view and the parabola, in pixels. */
  async function worstGap() {
    const scale = await calibrate(page, [0, [0, 0]], [1, [1000, 10]]);
    const inView = (at) => at.x >= scale.x(0) && at.x <= scale.x(1000) && at.y > top;
    const points = (await vertices(page)).filter(inView);
    if (points.length < 2) return Infinity;
    return Math.max(...points.slice(1).map((end, i) => {
      const share = ((points[i].x + end.x) / 2 - scale.x(0)) / scale.pxPerMs / 1000;
      return Math.abs((points[i].y + end.y) / 2 - scale.y(10 * share ** 2));
    }));
  }
  near(await worstGap(), 0, 0.6);

  await page.mouse.move(x(0), y(0));
  await page.mouse.wheel(0, -1000);
  await page.keyboard.down('Shift');
  await page.mouse.wheel(0, -2000);
  await eventually(async () => (await centre(page, '[data-key="1"]')).y < -10_000);
  await eventually(async () => (await worstGap()) < 0.6);
  near((await centre(page, '[data-key="0"]')).x, x(0), 8);

  await page.keyboard.up('Shift');
  await page.keyboard.press('f');
  await eventually(() => passesThrough(page, { x: x(2000), y: y(4) }));
});

viewerTest("the playhead follows the track's own clock and wrap", async ({ server, open }) => {
  const rows = [[1000, [0, 5]], [2000, [10, 25]]];
  await server.put([{ name: 'match/time', clock: {} }]);
  await holdClock(server, 4250, 'match/time');
  await server.put([track('match/a', rows, { clock: './time' })]);
  const page = await open('match/a');
  const { x } = await calibrate(page, [0, [1000, 0]], [1, [2000, 10]]);
  for (const [wrap, timeMs, first, second] of [
    ['CLAMP', 2000, '10', '25'], ['LOOP', 1250, '2.5', '10'], ['PING_PONG', 1750, '7.5', '20'],
  ]) {
    await server.put([track('match/a', rows, { clock: './time', wrap })]);
    await showsText(page, '.graph-legend .series-0', first);
    await showsText(page, '.graph-legend .series-1', second);
    await eventually(async () =>
      Math.abs((await centre(page, '.playhead line')).x - x(timeMs)) < 1);
  }
  await page.locator('.graph-legend .series-1').click();
  await page.locator('.graph-curve.series-1').waitFor({ state: 'detached' });
});

viewerTest('dragging the ruler scrubs, and disturbs nobody', async ({ server, open }) => {
  await holdClock(server, 0);
  const revision = await server.put([track('a', [[0, 0], [1000, 10]])]);
  const page = await open('a');
  const { x, pxPerMs } = await calibrate(page, [0, [0, 0]], [1, [1000, 10]]);
  await drag(page, '.ruler', x(800) - (await centre(page, '.ruler')).x, 0);
  const reading = async () => Number(await page.locator('.series-now').textContent());
  await eventually(async () => Math.abs((await reading()) - 8) < 0.02 / pxPerMs);
  assert.equal(await server.revision(), revision);
});

viewerTest('a change from elsewhere leaves a ghost', async ({ server, open }) => {
  const markers = [{ name: '<b>bang</b>', time_ms: 250 }];
  await server.put([track('a', [[0, 0], [500, 2], [1000, 10]], { markers })]);
  const page = await open('a');
  const { x, y } = await calibrate(page, [0, [0, 0]], [2, [1000, 10]]);
  await showsText(page, '.graph', '<b>bang</b>');
  near((await centre(page, '.marker-line')).x, x(250), 1.5);
  await server.put([track('a', [[0, 0], [500, 9], [1000, 10]])]);
  await eventually(() => passesThrough(page, { x: x(500), y: y(9) }));
  assert.ok(await passesThrough(page, { x: x(500), y: y(2) }, '.graph-ghost'));
});

viewerTest('a frame track shows its cells and the current one', async ({ server, open }) => {
  const frames = [[7, 100], [3, 300], [9, 200]].map(([index, duration_ms]) => (
    { index, duration_ms }));
  await server.put([{ name: 'a', frame_track: { wrap: 'PING_PONG', frames } }]);
  const page = await open('a');
  await page.locator('.cell').first().waitFor();
  assert.deepEqual(await page.locator('.cell text').allTextContents(),
    ['7', '100 ms', '3', '300 ms', '9', '200 ms']);
  // The way back leaves out both end frames, so a round trip takes 900 ms.
  const cases = [[100, 3, 100], [550, 9, 550], [650, 3, 350], [950, 7, 50]];
  for (const [timeMs, index, place] of cases) {
    await holdClock(server, timeMs);
    await showsText(page, '.playhead', `${place} ms`);
    await showsText(page, '.toolbar', `Frame ${index}`);
    await showsText(page, '.cell.current', String(index));
  }

  const strip = { first: 20, count: 2_000_000_000, frame_ms: 50 };
  await server.put([{ name: 'a', frame_track: { strip } }]);
  await showsText(page, '.toolbar', 'Frame 39');
  await showsText(page, '.cell:not(.graph-ghost)', '21');
  await showsText(page, '.cell.graph-ghost', '9');
  await page.keyboard.press('f');
  await eventually(async () => (await page.locator('.cell').count()) > 100);
});
