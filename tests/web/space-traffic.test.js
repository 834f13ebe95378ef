// Trains, assets that wait to be played, running orders, dollies and framed groups.

import assert from 'node:assert/strict';

import { eventually, turnTo, viewerTest } from './support/harness.js';
import {
  assertNear, boxOf, dartOf, drawn, fact, operate, reaches, ruler, rulerOf, spline,
} from './support/space.js';

const LINE = [[0, 0], [400, 0]];
const SQUARE = [[0, 0], [100, 0], [100, 100], [0, 100]];

function ordered(page, names) {
  let last;
  return eventually(async () => {
    last = await page.locator('.running-order a').allTextContents();
    return String(last) === String(names);
  }, () => `${names}, but it is ${last}`);
}

viewerTest("a carriage has its leader's path and clock", async ({ server, open }) => {
  await server.put([
    spline('a/rails', 'LINEAR', LINE),
    { name: 'a/clock', clock: {} },
    { name: 'a/engine', mover: { spline: './rails', clock: './clock', speed: 10 } },
    { name: 'a/tender', mover: { follows: { mover: './engine', behind: 30 } } },
    { name: 'b/van', mover: { follows: { mover: 'a/tender', behind: 50 } } },
  ]);
  await operate(server, { paused: true });
  await operate(server, { name: 'a/clock', paused: true, seek_ms: 20_000 });
  const page = await open('b/van');
  const { place } = await rulerOf(page, LINE);
  const van = async () => place((await dartOf(page, 'b/van')).pixel);
  await reaches(van, [120, 0]);
  assert.equal(await page.getByLabel('Clock', { exact: true }).inputValue(), 'a/clock');
  assert.equal(await fact(page, 'Follows').textContent(), 'a/tender');
  assert.equal(await page.getByLabel('Running order').isVisible(), false);
  await operate(server, { name: 'a/clock', paused: false });
  await eventually(async () => (await van())[0] > 125);
  await turnTo(page, 'a/clock');
  await page.locator('.clock-players').getByText('b/van').waitFor();
});

viewerTest('what waits to be played rests, until it is scrubbed', async ({ server, open }) => {
  const keys = [{ value: [3] }, { time_ms: 10_000, value: [13] }];
  await server.put([
    spline('shaft', 'LINEAR', LINE),
    { name: 'lift', mover: { spline: 'shaft', speed: 10, wait_to_play: true } },
    { name: 'door', track: { keys, wait_to_play: true } },
  ]);
  await operate(server, { paused: true, seek_ms: 5000 });
  const page = await open('door');
  await page.locator('.playhead').getByText('0 ms', { exact: true }).waitFor();
  assert.equal(await fact(page, 'Plays').textContent(), 'waits to be played');

  await turnTo(page, 'lift');
  const { place } = await rulerOf(page, LINE);
  const lift = async () => place((await dartOf(page, 'lift')).pixel);
  await page.locator('.space').getByText('waits to be played').waitFor();
  await reaches(lift, [0, 0]);
  await page.locator('[role=slider][aria-valuenow="5000"]').press('Shift+ArrowRight');
  await reaches(lift, [60, 0]);
});

viewerTest('the running order counts from the grid, and over laps', async ({ server, open }) => {
  const car = (name, from_distance, speed) =>
    ({ name, mover: { spline: 'ring', wrap: 'LOOP', from_distance, speed } });
  await server.put([spline('ring', 'LINEAR', SQUARE, { closed: true }),
    car('pole', 5, 10), car('second', -5, 11), car('third', -15, 30)]);
  await operate(server, { paused: true, seek_ms: 0 });
  const page = await open('ring');
  await ordered(page, ['pole', 'second', 'third']);
  // They have come 205, 215 and 585, and the last of those is at 185 on its second lap.
  await operate(server, { seek_ms: 20_000 });
  await ordered(page, ['third', 'second', 'pole']);
  assert.deepEqual(await page.locator('.running-order a + span').allTextContents(),
    ['leads', '−370', '−380']);
});

viewerTest('a longer way round gains no place, nor does a late finish', async (world) => {
  const { server, open } = world;
  const on = (point) => ({ on: { spline: 'ring', point } });
  const points = [on(1), { position: [130, 0] }, { position: [130, 100] }, on(2)];
  const legs = [{ spline: 'ring', to_point: 1 }, { spline: 'pits' },
    { spline: 'ring', from_point: 2, to_point: 0 }];
  const car = (name, path, speed) => ({ name, mover: { spline: path, speed } });
  await server.put([
    spline('ring', 'LINEAR', SQUARE, { closed: true }),
    { name: 'pits', spline: { kind: 'LINEAR', points } },
    { name: 'detour', route: { legs } },
    car('a', 'detour', 11), car('b', 'ring', 10),
  ]);
  // `a` has come 330 of its own, which is 270 of the ring. `b` has come 300.
  await operate(server, { paused: true, seek_ms: 30_000 });
  const page = await open('a');
  await ordered(page, ['b', 'a']);
  assert.deepEqual(await page.locator('.running-order a + span').allTextContents(),
    ['leads', '−30']);
  // `b` finishes after 40 seconds, and `a` after 460 / 11.
  await operate(server, { seek_ms: 60_000 });
  await page.locator('.running-order').getByText('level').waitFor();
  await ordered(page, ['b', 'a']);
});

viewerTest('a dolly rides its rail, and can be looked through', async ({ server, open }) => {
  const rail = spline('a/rail', 'LINEAR', [[0, 0, 100], [400, 0, 100]]);
  const car = (name, from_distance) =>
    ({ name, mover: { spline: './road', speed: 10, from_distance } });
  await server.put([
    rail, spline('a/road', 'LINEAR', [[0, 0, 0], [400, 0, 0]]),
    spline('a/behind', 'LINEAR', [[0, 0, 150], [400, 0, 150]]),
    car('a/car', 0), car('a/rival', 50),
    { name: 'a/unseen', mover: { spline: './behind', speed: 10 } },
    { name: 'a/camera', dolly: { spline: './rail', look_at: './car', fov: Math.PI / 2 } },
  ]);
  await operate(server, { paused: true, seek_ms: 10_000 });
  const page = await open('a/camera');
  await page.locator('#tree .icon-dolly').waitFor();
  await page.getByRole('button', { name: 'Top' }).click();
  // From the top, Z points down the screen.
  const { pixel } = await rulerOf(page, [[0, -100], [400, -100]]);
  const camera = async () => (await boxOf(page, '.dolly circle')).middle;
  await reaches(camera, pixel([100, -100]));
  assertNear((await boxOf(page, '.sight')).middle, pixel([100, -50]), 1);
  assert.ok((await boxOf(page, '.frustum')).middle[1] < (await camera())[1]);
  assert.equal(await fact(page, 'Field of view').textContent(), '90°');

  // With a right angle of view, what is 50 aside at 100 away is a quarter of the height aside.
  await page.getByRole('button', { name: 'Look through' }).click();
  const { x, y, width, height } = await page.locator('.through').boundingBox();
  const [centreX, centreY] = [x + width / 2, y + height / 2];
  const body = (name) => async () => (await boxOf(page, `[data-mover="${name}"]`)).middle;
  await reaches(body('a/car'), [centreX, centreY], 3);
  await reaches(body('a/rival'), [centreX + height / 4, centreY], 3);
  assert.equal(await page.locator('[data-mover="a/unseen"]').getAttribute('d'), '');

  for (const point of rail.spline.points) point.position[2] = 50;
  await server.put([rail]);
  await reaches(body('a/rival'), [centreX + height / 2, centreY], 5);
  await page.getByRole('button', { name: 'Look through' }).click();
  await reaches(camera, pixel([100, -50]));
});

viewerTest('a dolly on a mover looks at a track, a point or ahead', async ({ server, open }) => {
  const dolly = (name, fields) => ({ name, dolly: { mover: 'crane', ...fields } });
  await server.put([
    spline('rail', 'LINEAR', [[0, 0, 100], [400, 0, 100]]),
    { name: 'crane', mover: { spline: 'rail', speed: 10 } },
    { name: 'ball', track: { keys: [{ value: [300, 0, 60] }] } },
    dolly('track', { look_at: 'ball' }), dolly('point', { look_at_point: [0, 0, 0] }),
    dolly('ahead'),
  ]);
  await operate(server, { paused: true, seek_ms: 10_000 });
  const page = await open('ahead');
  await fact(page, 'Distance').getByText('100', { exact: true }).waitFor();
  for (const [name, middle] of [['track', [200, -80]], ['point', [50, -50]]]) {
    await turnTo(page, name);
    await page.getByRole('button', { name: 'Top' }).click();
    const { pixel } = await rulerOf(page, [[0, -100], [400, -100]]);
    await reaches(async () => (await boxOf(page, '.sight')).middle, pixel(middle));
  }
  assert.deepEqual(await page.locator('.notice').allTextContents(), []);
});

viewerTest("a rig with framing holds its folder's movers", async ({ server, open }) => {
  const bounds = { min: [-200, -300], max: [600, 300] };
  await server.put([
    spline('a/road', 'LINEAR', LINE),
    { name: 'a/hare', mover: { spline: './road', speed: 30 } },
    { name: 'a/tortoise', mover: { spline: './road', speed: 2 } },
    { name: 'a/camera', camera_rig: { view_size: [160, 90], bounds, framing: { margin: 20 } } },
  ]);
  await operate(server, { paused: true, seek_ms: 10_000 });
  const page = await open('a/camera');
  await drawn(page);
  const { middle, size } = await boxOf(page, '.limits');
  const { place, scale } = ruler([[200, 0], [600, 0]], [middle, [middle[0] + size[0] / 2]]);
  const view = async () => {
    const box = await boxOf(page, '.camera-view');
    return [...place(box.middle), ...box.size.map((pixels) => pixels / scale)];
  };
  // They are at 20 and 300, so the view is 320 wide.
  await reaches(view, [160, 0, 320, 180]);
  await page.getByLabel('Mover to follow').selectOption('a/hare');
  await reaches(view, [300, 0, 160, 90]);
  await page.getByLabel('Mover to follow').selectOption({ label: 'Frame the group' });
  await reaches(view, [160, 0, 320, 180]);
  assertNear(Number(/[\d.]+$/.exec(await page.locator('.camera-mode').textContent())), 2, 0.01);
});
