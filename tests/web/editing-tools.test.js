// Selecting, snapping, locking an axis, and the tools that make paths, junctions and routes.

import assert from 'node:assert/strict';

import { calibrate, centre, track } from './support/graph.js';
import { doubleClick, drag, eventually, showsRevision, viewerTest } from './support/harness.js';
import {
  assertNear, drawn, pixelOfPoint, positionsOf, revise, rulerOf, spline,
} from './support/space.js';

const ZIGZAG = [[0, 0], [100, 57], [200, 0], [300, 57], [400, 0]];
const HILL = [[0, 0, 0], [100, 0, 0], [200, 0, 80], [300, 40, 80]];

async function holding(page, key, act) {
  await page.keyboard.down(key);
  await act();
  await page.keyboard.up(key);
}

async function stroke(page, pixels) {
  await page.mouse.move(...pixels[0]);
  await page.mouse.down();
  for (const pixel of pixels.slice(1)) await page.mouse.move(...pixel);
  await page.mouse.up();
}

const press = (page, name) =>
  page.locator('.toolbar').getByRole('button', { name, exact: true }).click();

const opens = (page, name) => page.getByRole('heading', { name, exact: true, level: 1 }).waitFor();

const chosen = (page, kind, count) =>
  eventually(async () => await page.locator(`.${kind}.selected`).count() === count);

async function placeAt(server, name, fraction) {
  const queries = [{ target: { name }, axis: 'DISTANCE_FRACTION', at: [fraction] }];
  return (await server.call('Sample', { queries })).results[0].samples.value;
}

viewerTest('several points are chosen, moved and deleted together', async ({ server, open }) => {
  await server.put([spline('path', 'LINEAR', ZIGZAG)]);
  const page = await open('path');
  const { pixel, scale } = await rulerOf(page, ZIGZAG);
  await holding(page, 'Control', () => stroke(page, [pixel([50, 80]), pixel([350, 30])]));
  await chosen(page, 'grip', 2);
  await holding(page, 'Shift', async () => {
    await page.mouse.click(...pixel(ZIGZAG[3]));
    await page.mouse.click(...pixel(ZIGZAG[2]));
  });
  await revise(server, page, () => drag(page, '[data-point="2"]', 10 * scale, -20 * scale));
  const moved = [ZIGZAG[0], [110, 77], [210, 20], ...ZIGZAG.slice(3)];
  assertNear(await positionsOf(server, 'path'), moved, 0.6);
  await revise(server, page, () => page.keyboard.press('Delete'));
  assert.deepEqual(await positionsOf(server, 'path'), [ZIGZAG[0], ...ZIGZAG.slice(3)]);
  await page.keyboard.press('Control+a');
  await chosen(page, 'grip', 3);
  await page.keyboard.press('Delete');
  await page.locator('#notices').getByText('needs at least 2 points').waitFor();
});

viewerTest('a drag locks an axis, and snaps to grid and points', async ({ server, open }) => {
  await server.put([spline('path', 'LINEAR', ZIGZAG),
    spline('other', 'LINEAR', [[233, -41], [333, -41]])]);
  const page = await open('path');
  const { scale } = await rulerOf(page, ZIGZAG);
  const move = async (index, x, y, midway) => {
    await revise(server, page, () =>
      drag(page, `[data-point="${index}"]`, x * scale, -y * scale, midway));
    return (await positionsOf(server, 'path'))[index];
  };
  const locked = await move(1, 30, 9, () => page.keyboard.down('Shift'));
  await page.keyboard.up('Shift');
  assertNear(locked[0], 130, 0.6);
  assert.equal(locked[1], 57);
  assert.equal((await move(3, 30, 9, () => page.keyboard.press('y')))[0], 300);

  await press(page, 'Snap');
  assert.deepEqual(await move(1, -26, 39), [100, 100]);
  assert.deepEqual(await move(2, 35, -40), [233, -41]);
});

viewerTest('a handle keeps its anchor smooth, unless Alt is held', async ({ server, open }) => {
  const positions = [[0, 0], [20, 90], [60, 100], [100, 100], [180, 100], [220, 40], [250, 0]];
  await server.put([spline('path', 'CUBIC', positions)]);
  const page = await open('path');
  const { scale } = await rulerOf(page, positions);
  await revise(server, page, () => drag(page, '[data-point="2"]', 0, 30 * scale));
  assertNear((await positionsOf(server, 'path'))[4], [164, 148], 1);
  await revise(server, page, () =>
    holding(page, 'Alt', () => drag(page, '[data-point="2"]', 0, -30 * scale)));
  assertNear((await positionsOf(server, 'path'))[4], [164, 148], 1);
});

viewerTest('a hill is raised in the orbit view', async ({ server, open }) => {
  await server.put([spline('path', 'CATMULL_ROM', HILL)]);
  const page = await open('path');
  await drawn(page);
  const [x, y] = await pixelOfPoint(page, 1);
  await page.mouse.click(x, y);
  await revise(server, page, () => drag(page, '[data-part=lift]', 15, -60));
  const [east, height, south] = (await positionsOf(server, 'path'))[1];
  assert.deepEqual([east, south], [100, 0]);
  assert.ok(height > 10);
  assertNear(await pixelOfPoint(page, 1), [x, y - 60], 1);
});

viewerTest('widths and roll are dragged', async ({ server, open }) => {
  const positions = [[0, 0, 0], [100, 0, 0], [200, 0, 0]];
  await server.put([spline('road', 'CATMULL_ROM', positions)]);
  const page = await open('road');
  await press(page, 'Top');
  const { scale } = await rulerOf(page, positions);
  const points = async () => (await server.get('road')).spline.points;
  await page.mouse.click(...await pixelOfPoint(page, 1));
  // From above, the left of a road that runs along +X is up the screen.
  await revise(server, page, () => drag(page, '[data-part=width_left]', 5, -12 * scale));
  assertNear((await points())[1].width_left, 12, 0.3);
  assert.equal((await points())[1].width_right, undefined);
  await revise(server, page, () =>
    holding(page, 'Shift', () => drag(page, '[data-part=width_right]', 0, 7 * scale)));
  assertNear([(await points())[1].width_left, (await points())[1].width_right], [7, 7], 0.3);
  await revise(server, page, () => drag(page, '[data-part=roll]', 0, -50));
  assertNear((await points()).map(({ roll }) => roll), [0, 0.5, 0], 0.011);
});

viewerTest('a path is drawn by clicks', async ({ server, open }) => {
  await server.put([spline('level/path', 'LINEAR', ZIGZAG)]);
  const page = await open('level/path');
  const { pixel } = await rulerOf(page, ZIGZAG);
  const places = [[50, -40], [200, -90], [320, 100]];
  await press(page, 'Draw');
  for (const place of [...places, [10, 120]]) await page.mouse.click(...pixel(place));
  await page.keyboard.press('Backspace');
  await page.locator('.sketch[d^=M]').waitFor();
  await page.mouse.click(...pixel(places[0]));
  await opens(page, 'level/path_2');
  assertNear(await positionsOf(server, 'level/path_2'), places, 1);
  assert.equal((await server.get('level/path_2')).spline.closed, true);
  assert.deepEqual(await positionsOf(server, 'level/path'), ZIGZAG);
});

viewerTest('a path that is drawn in the orbit view lies on the floor', async ({ server, open }) => {
  await server.put([spline('hill', 'CATMULL_ROM', HILL)]);
  const page = await open('hill');
  await drawn(page);
  const pixels = [await pixelOfPoint(page, 0), await pixelOfPoint(page, 2)];
  await press(page, 'Draw');
  await page.mouse.click(...pixels[0]);
  await doubleClick(page, ...pixels[1]);
  await opens(page, 'path');
  assert.deepEqual(await positionsOf(server, 'hill'), HILL);
  assertNear(await positionsOf(server, 'path'), [HILL[0], HILL[2]], 1.5);
});

viewerTest('a sketch becomes a few smooth segments', async ({ server, open }) => {
  await server.put([spline('guide', 'LINEAR', ZIGZAG)]);
  const page = await open('guide');
  const { pixel } = await rulerOf(page, ZIGZAG);
  await press(page, 'Draw');
  await stroke(page, Array.from({ length: 31 }, (_, i) => (i * Math.PI) / 30)
    .map((angle) => pixel([200 + 100 * Math.cos(angle), 100 * Math.sin(angle)])));
  await opens(page, 'path');
  const made = (await server.get('path')).spline;
  assert.ok(made.kind === 'CUBIC' && made.points.length <= 10, JSON.stringify(made));
  assertNear(await placeAt(server, 'path', 0.5), [200, 100], 4);
});

viewerTest('an end becomes a junction, and a route goes through it', async ({ server, open }) => {
  const positions = [[0, 100], [100, 60], [150, 30]];
  await server.put([spline('yard/main', 'LINEAR', [[0, 0], [300, 0]]),
    spline('yard/spur', 'CATMULL_ROM', positions, { markers: [{ name: 'gate', distance: 30 }] })]);
  const page = await open('yard/spur');
  const { pixel, scale } = await rulerOf(page, positions);
  await page.locator('.other').waitFor({ state: 'attached' });
  await press(page, 'Snap');
  await revise(server, page, () => drag(page, '[data-point="2"]', -10 * scale, 29 * scale,
    () => page.getByText('Let go to join it to yard/main').waitFor()));
  const { on } = (await server.get('yard/spur')).spline.points[2];
  assert.equal(on.spline, './main');
  assertNear(on.distance, 140, 1);

  await press(page, 'Route');
  await page.mouse.click(...pixel([0, 100]));
  await page.mouse.click(...pixel([40, 1]));
  await opens(page, 'yard/route');
  const { legs } = (await server.get('yard/route')).route;
  assert.deepEqual(legs.map((leg) => [leg.spline, leg.reverse]),
    [['./spur', false], ['./main', true]]);
  assertNear([await placeAt(server, 'yard/route', 0), await placeAt(server, 'yard/route', 1)],
    [[0, 100], [40, 0]], 1);
});

viewerTest('a junction that would make a cycle is tied the other way', async ({ server, open }) => {
  const positions = [[0, 0], [200, 0], [200, 100]];
  await server.put([spline('line', 'LINEAR', positions),
    { name: 'spur', spline: { kind: 'LINEAR', points: [
      { on: { spline: 'line', distance: 50 } }, { position: [50, 120] }] } },
    { name: 'far/cart', mover: { spline: 'spur', speed: 1e-3, stops: [{ point: 1 }] } }]);
  const page = await open('line');
  const { scale } = await rulerOf(page, positions);
  await page.locator('.other').waitFor({ state: 'attached' });
  await press(page, 'Snap');
  await revise(server, page, () => drag(page, '[data-point="2"]', -149 * scale, 30 * scale));
  assertNear((await positionsOf(server, 'line'))[2], [50, 70], 1);
  const { on } = (await server.get('spur')).spline.points[1];
  assert.deepEqual([on.spline, on.point], ['line', 2]);
  assert.equal((await server.get('far/cart')).mover.stops[0].point, 2);
});

viewerTest('several keys are moved, snapped and deleted together', async ({ server, open }) => {
  await server.put([track('a', [[0, 0], [200, 10], [400, 7], [700, 3.3], [1000, 5]])]);
  const page = await open('a');
  const { x, y } = await calibrate(page, [0, [0, 0]], [1, [200, 10]]);
  const rows = async (revision) => {
    await showsRevision(page, revision);
    return (await server.get('a')).track.keys.map(({ time_ms, value }) => [time_ms, ...value]);
  };
  await holding(page, 'Control', () => stroke(page, [[x(100), y(10.5)], [x(800), y(6)]]));
  await chosen(page, 'key', 2);
  await drag(page, '[data-key="1"]', x(900) - x(200), 0);
  assert.deepEqual((await rows(2)).slice(1, 4), [[500, 10], [700, 7], [700, 3.3]]);

  await press(page, 'Snap');
  await drag(page, '[data-key="2"]', x(508) - x(700), y(3.35) - y(7));
  assert.deepEqual((await rows(3)).slice(1, 3), [[300, 6.3], [500, 3.3]]);

  const last = await centre(page, '[data-key="4"]');
  await holding(page, 'Shift', () => page.mouse.click(last.x, last.y));
  await page.keyboard.press('Delete');
  assert.deepEqual(await rows(4), [[0, 0], [700, 3.3]]);
});
