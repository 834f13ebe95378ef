// What the spatial view shows: curves, movers and cameras.

import assert from 'node:assert/strict';

import { eventually, showsRevision, turnTo, viewerTest } from './support/harness.js';
import {
  assertNear, boxOf, dartOf, drawn, fact, operate, pixelOfPoint, reaches, ruler, rulerOf, spline,
} from './support/space.js';

const CORNER = [[0, 0], [400, 0], [400, 300]];

viewerTest('a mover travels, and rests with the clock', async ({ server, open }) => {
  const mover = { spline: './road', speed: 100, wrap: 'PING_PONG' };
  await server.put([spline('a/road', 'LINEAR', CORNER), { name: 'a/car', mover }]);
  const page = await open('a/car');
  const { place } = await rulerOf(page, CORNER);
  const car = async () => place((await dartOf(page, 'a/car')).pixel);
  const seen = new Set();
  await eventually(async () => seen.add(String(await car())).size > 5);

  await operate(server, { paused: true, seek_ms: 5000 });
  await reaches(car, [400, 100]);
  assert.equal((await dartOf(page, 'a/car')).degrees, -90);

  // Scrubbing moves it in this page alone. An arrow key with Shift steps by a second.
  await page.locator('[role=slider][aria-valuenow="5000"]').press('Shift+ArrowRight');
  await reaches(car, [400, 200]);
  await page.getByRole('button', { name: 'Back to live' }).click();
  await reaches(car, [400, 100]);

  // On the paused clock, an edit still takes effect later, and glides.
  const moved = spline('a/road', 'LINEAR', CORNER.map(([x, y]) => [x - 80, y]));
  await server.put([moved], { lead_ms: 500, blend_ms: 500 });
  await reaches(car, [320, 100]);
});

viewerTest('a looping mover never glides back to its start', async ({ server, open }) => {
  const positions = [[0, 0], [400, 0]];
  const mover = { spline: 'road', duration_ms: 600_000, wrap: 'LOOP' };
  await server.put([spline('road', 'LINEAR', positions), { name: 'car', mover }]);
  await operate(server, { paused: true, seek_ms: 599_000 });
  const page = await open('car');
  const { pixel, place } = await rulerOf(page, positions);
  await reaches(async () => place((await dartOf(page, 'car')).pixel), [399, 0]);

  const firstAway = page.evaluate(async (nearEnd) => {
    const x = () => document.querySelector('.mover').getScreenCTM().e;
    while (x() > nearEnd) await new Promise(requestAnimationFrame);
    return x();
  }, pixel([395, 0])[0]);
  await operate(server, { paused: false });
  assertNear(place([await firstAway, 0])[0], 0, 20);
});

viewerTest('a mover does not flicker when a revision comes', async ({ server, open }) => {
  const mover = { spline: 'road', speed: 9 };
  await server.put([spline('road', 'LINEAR', CORNER), { name: 'car', mover }]);
  const page = await open('car');
  await boxOf(page, '.mover');
  const dart = await page.locator('.mover').elementHandle();
  await server.put([{ name: 'bus', mover }]);
  await boxOf(page, '.mover[data-name=bus]');
  assert.ok(await dart.evaluate((element) => element.isConnected));
});

viewerTest('a camera follows the mover that its label names', async ({ server, open }) => {
  const camera_rig = {
    view_size: [160, 90],
    box_size: [40, 20],
    bounds: { min: [-200, -100], max: [600, 400] },
    triggers: [{ from: [350, -50], to: [350, 50], increasing: 'Y_LOCKED' }],
  };
  await server.put([
    spline('a/road', 'LINEAR', CORNER),
    { name: 'a/bug', mover: { spline: './road', speed: 20 } },
    { name: 'a/hero', mover: { spline: './road', speed: 100 } },
    { name: 'a/camera', labels: { follows: './hero' }, camera_rig },
  ]);
  await operate(server, { paused: true, seek_ms: 2000 });
  const page = await open('a/camera');
  await drawn(page);
  const { middle, size } = await boxOf(page, '.limits');
  const { place, scale } = ruler([[200, 150], [600, 150]], [middle, [middle[0] + size[0] / 2]]);
  const centre = (selector) => async () => place((await boxOf(page, selector)).middle);

  // The mover pushes the box by its right side, which is 20 from its centre.
  await reaches(centre('.camera-view'), [180, 0]);
  await reaches(centre('.camera-box'), [180, 0]);
  assertNear((await boxOf(page, '.camera-view')).size, [160 * scale, 90 * scale], 1);
  assertNear(await centre('.trigger')(), [350, 0], 1);

  await operate(server, { seek_ms: 3_600_000 });
  await reaches(centre('.camera-view'), [380, 0]);
  await page.locator('.camera-mode').getByText('y locked').waitFor();

  await operate(server, { seek_ms: 5000 });
  await page.getByLabel('Mover to follow').selectOption('a/bug');
  await reaches(centre('.camera-view'), [80, 0]);

  const bounds = { min: [0, 0], max: [600, 400] };
  await server.put([{ name: 'a/camera', camera_rig: { ...camera_rig, bounds } }]);
  await reaches(centre('.limits'), [300, 200]);
  await reaches(centre('.ghost'), [200, 150]);
});

viewerTest('the curve is true at a deep zoom', async ({ server, open }) => {
  // The parabola y = x² / 100, from x = -100 to 100.
  const positions = [[-100, 100], [0, -100], [100, 100]];
  await server.put([spline('bowl', 'QUADRATIC', positions)]);
  const page = await open('bowl');
  const { pixel } = await rulerOf(page, positions);
  await page.mouse.move(...pixel([30, 9]));
  await page.mouse.wheel(0, -2000);
  await page.locator('[data-point]').first().waitFor({ state: 'detached' });
  await drawn(page);

  const { lines, places } = await page.evaluate(() => {
    const curve = document.querySelector('.curve');
    const along = (i) => curve.getPointAtLength((i / 20) * curve.getTotalLength());
    return {
      lines: [...document.querySelectorAll('.coordinate')].map((label) => {
        const [axis, value] = label.textContent.split(' ');
        return { axis, value: Number(value), at: Number(label.getAttribute(axis)) };
      }),
      places: Array.from({ length: 21 }, (_, i) => [along(i).x, along(i).y]),
    };
  });
  // A label stands 4 pixels right of or above its line.
  const [[x0, x1], [y0]] = ['x', 'y'].map((axis) => lines.filter((line) => line.axis === axis));
  const { place, scale } = ruler([[x0.value, y0.value], [x1.value]],
    [[x0.at - 4, y0.at + 4], [x1.at - 4]]);
  assert.ok(scale > 100);
  for (const [x, y] of places.map(place)) assertNear(y, x * x / 100, 0.3 / scale);
});

viewerTest('a label turns Y down, and a neighbour is a click away', async ({ server, open }) => {
  const road = { ...spline('a/road', 'LINEAR', CORNER), labels: { y: 'down' } };
  await server.put([road, spline('a/lane', 'LINEAR', [[0, 150], [200, 150]])]);
  const page = await open('a/road');
  const drop = async () => (await pixelOfPoint(page, 2))[1] - (await pixelOfPoint(page, 1))[1];
  assert.ok(await drop() > 0);
  await page.getByRole('button', { name: 'Y up' }).click();
  await eventually(async () => await drop() < 0);
  await page.locator('#details').getByText('700', { exact: true }).waitFor();

  road.spline.points[2].position = [300, 300];
  await showsRevision(page, await server.put([road]));
  const { pixel } = await rulerOf(page, CORNER);
  await reaches(async () => (await boxOf(page, '.ghost')).middle, pixel([200, 150]));

  await page.mouse.click(...pixel([100, 150]));
  await page.waitForURL('**/#a/lane');

  await server.put([{ ...spline('drawing', 'LINEAR', CORNER), source: 'art/drawing.svg' }]);
  await turnTo(page, 'drawing');
  assert.ok(await drop() > 0);
});

viewerTest("movers play by the clock that is chosen, as a match's do", async ({ server, open }) => {
  const line = [[0, 0], [400, 0]];
  await server.put([spline('road', 'LINEAR', line), { name: 'match', clock: {} },
    { name: 'car', mover: { spline: 'road', speed: 100 } }]);
  await operate(server, { paused: true, seek_ms: 1000 });
  await operate(server, { name: 'match', paused: true, seek_ms: 3000 });
  // It keeps its place, which at half the speed puts it 3 s ahead of the match's timetable.
  await server.put([{ name: 'car', mover: { spline: 'road', speed: 50 } }]);
  const page = await open('car');
  const { place } = await rulerOf(page, line);
  const car = async () => place((await dartOf(page, 'car')).pixel);
  await reaches(car, [100, 0]);
  await page.getByLabel('Clock', { exact: true }).selectOption('match');
  await reaches(car, [300, 0]);
  await fact(page, 'Timetable').getByText('3000 ms ahead').waitFor();
  await server.put([], { deletes: ['match'] });
  await reaches(car, [100, 0]);
});
