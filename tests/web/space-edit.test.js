// Dragging, adding and deleting the points of splines.

import assert from 'node:assert/strict';

import { doubleClick, drag, eventually, turnTo, viewerTest } from './support/harness.js';
import {
  assertNear, boxOf, deletePoint, drawn, pixelOfPoint, positionsOf, revise, rulerOf, spline,
} from './support/space.js';

const WAVE = [[0, 0], [40, 90], [100, 100], [140, 20], [180, -60], [250, -50], [280, 30]];
const RING = [[0, 0], [90, -60], [210, -60], [300, 0], [210, 110], [90, 110]];

async function sample(server, name, axis, at) {
  const { results } = await server.call('Sample', { queries: [{ target: { name }, axis, at }] });
  return results[0].samples.value;
}

function shapeOf(server, name) {
  return sample(server, name, 'DISTANCE_FRACTION', [0, 0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.95]);
}

function without(list, from, count) {
  return list.filter((_, i) => i < from || i >= from + count);
}

const KINDS = [
  // The kind, where to click, the new point's index, how many are added, and what the add keeps.
  ['LINEAR', 1.4, 2, 1, 'shape'],
  ['QUADRATIC', 1.3, 4, 2, 'shape'],
  ['CUBIC', 1.3, 6, 3, 'shape'],
  ['BEZIER', 0.3, 2, 1, 'shape'],
  ['CATMULL_ROM', 2.5, 3, 1, 'points'],
  ['HERMITE', 2.5, 9, 15, 'shape'],
  ['BSPLINE', 1.5, 3, 1, 'nearly'],
];

for (const [kind, u, index, more, keeps] of KINDS) {
  viewerTest(`a point is added to and deleted from ${kind}`, async ({ server, open }) => {
    let page;
    for (const [name, positions] of [['open/path', WAVE], ['closed/path', RING]]) {
      const asset = spline(name, kind, positions, { closed: positions === RING });
      if (kind === 'HERMITE') for (const point of asset.spline.points) point.tangent = [60, 0];
      await server.put([asset]);
      const [shape, place] = [await shapeOf(server, name), await sample(server, name, 'U', [u])];
      page ??= await open(name);
      await turnTo(page, name);
      const { pixel } = await rulerOf(page, positions);

      await revise(server, page, () => doubleClick(page, ...pixel(place)));
      const added = await positionsOf(server, name);
      // As a CUBIC, a Hermite spline has two handles for each segment.
      assert.equal(added.length, positions.length + more);
      if (!kind.startsWith('B')) assertNear(added[index], place, 1);
      if (keeps === 'shape') assertNear(await shapeOf(server, name), shape, 1e-4);
      else if (keeps === 'nearly') assertNear(await shapeOf(server, name), shape, 12);
      else assert.deepEqual(without(added, index, 1), positions);

      await revise(server, page, () => page.keyboard.press('Delete'));
      const left = await positionsOf(server, name);
      if (keeps === 'shape') assertNear(await shapeOf(server, name), shape, 1e-4);
      else assert.deepEqual(left, without(added, index, 1));
      if (kind !== 'HERMITE') assert.equal(left.length, positions.length);
    }
  });
}

viewerTest('a closed cubic that loses its first anchor begins at the next', async (world) => {
  const { server, open } = world;
  const positions = [...RING, [40, 100], [-40, 90], [-60, 40]];
  await server.put([spline('path', 'CUBIC', positions, { closed: true })]);
  const page = await open('path');
  await revise(server, page, () => deletePoint(page, 0));
  const left = await positionsOf(server, 'path');
  assert.deepEqual([left.length, left.slice(0, 4)], [6, positions.slice(3, 7)]);
});

viewerTest('a double-click beyond an open end carries the path on', async ({ server, open }) => {
  const positions = [[0, 0], [20, 100], [40, 200]];
  await server.put([spline('path', 'QUADRATIC', positions)]);
  const page = await open('path');
  const { pixel } = await rulerOf(page, positions);
  await revise(server, page, () => doubleClick(page, ...pixel([-80, 0])));
  // The handle is half as far away as the new end, straight on from the old one.
  assertNear(await positionsOf(server, 'path'), [[-80, 0], [-7.8, -39.2], ...positions], 1);
});

viewerTest('markers, stops and widths stay with their places', async ({ server, open }) => {
  const positions = [[0, 0], [100, 0], [200, 0], [300, 0]];
  const markers = [{ name: 'gate', point: 1 }, { name: 'pit', point: 2 }];
  const road = spline('road', 'LINEAR', positions, { markers });
  for (const point of road.spline.points) point.width_left = 7;
  road.spline.points[1].width_right = 3;
  const stops = [{ point: 2, wait_ms: 10 }];
  await server.put([road, { name: 'yard/bus', mover: { spline: 'road', speed: 0.001, stops } }]);
  const page = await open('road');
  const { pixel } = await rulerOf(page, positions);
  await page.locator('.space .edge').waitFor();
  const stop = async () => (await server.get('yard/bus')).mover.stops[0].point;

  await revise(server, page, () => doubleClick(page, ...pixel([150, 10])));
  let now = (await server.get('road')).spline;
  assert.deepEqual(now.markers, [{ name: 'gate', point: 1 }, { name: 'pit', point: 3 }]);
  assert.deepEqual([now.points[2].width_left, now.points[2].width_right], [7, undefined]);
  assert.equal(await stop(), 3);

  await revise(server, page, () => deletePoint(page, 1));
  now = (await server.get('road')).spline;
  assertNear(now.markers[0].distance, 100, 1e-6);
  assert.deepEqual(now.markers[1], { name: 'pit', point: 2 });
  assert.deepEqual(now.points.flatMap((point) => point.width_right ?? []), [3]);
  assert.equal(await stop(), 2);

  await revise(server, page, () => deletePoint(page, 2));
  assertNear((await server.get('yard/bus')).mover.stops[0].distance, 200, 1e-6);
});

viewerTest('an anchor takes its handles along, and only a drag publishes', async (world) => {
  const { server, open } = world;
  await server.put([spline('path', 'CUBIC', WAVE)]);
  const page = await open('path');
  const { scale } = await rulerOf(page, WAVE);
  await revise(server, page, async () => {
    await drag(page, '[data-point="0"]', 0, 0);
    await drag(page, '[data-point="6"]', -30, 30, () => page.keyboard.press('Escape'));
    await drag(page, '[data-point="3"]', 20 * scale, -10 * scale);
  });
  const wanted = WAVE.map(([x, y], i) => (i >= 2 && i <= 4 ? [x + 20, y + 10] : [x, y]));
  assertNear(await positionsOf(server, 'path'), wanted, 0.5);
});

viewerTest("a tangent's tip stands for a third of it", async ({ server, open }) => {
  const positions = [[0, 0], [300, 0]];
  const asset = spline('path', 'HERMITE', positions);
  for (const point of asset.spline.points) point.tangent = [150, 0];
  await server.put([asset]);
  const page = await open('path');
  const { scale } = await rulerOf(page, positions);
  const tip = '[data-tangent="1"][data-side="-1"]';
  await revise(server, page, () => drag(page, tip, 0, -40 * scale));
  assertNear((await server.get('path')).spline.points[1].tangent, [150, -120], 2);
  assert.deepEqual(await positionsOf(server, 'path'), positions);
});

viewerTest('a drag in space stays in the plane of the view', async ({ server, open }) => {
  await server.put([spline('path', 'LINEAR', [[0, 0, 0, 1], [100, 0, 0, 2], [50, 30, 40, 3]])]);
  const page = await open('path');
  const third = async () => (await positionsOf(server, 'path'))[2];
  /** Drags by so many hundredths of the first segment's length on screen. */
  const dragIn = async (view, right, down) => {
    await page.getByRole('button', { name: view, exact: true }).click();
    const { scale } = await rulerOf(page, [[0, 0], [100, 0]]);
    await revise(server, page, () => drag(page, '[data-point="2"]', right * scale, down * scale));
  };

  await dragIn('Top', 10, -20);
  assertNear(await third(), [60, 30, 20, 3], 0.3);
  assert.equal((await third())[1], 30);
  const depth = (await third())[2];
  await dragIn('Side', -20, 10);
  assertNear(await third(), [40, 20, 20, 3], 0.5);
  assert.equal((await third())[2], depth);

  await page.getByRole('button', { name: 'Orbit' }).click();
  await drawn(page);
  const [before, [x, y]] = [await third(), await pixelOfPoint(page, 2)];
  await revise(server, page, () => drag(page, '[data-point="2"]', 60, 0));
  const after = await third();
  assertNear(await pixelOfPoint(page, 2), [x + 60, y], 1);
  assert.deepEqual([after[1], after[3]], [before[1], 3]);
  assert.ok(after[0] > before[0] && after[2] < before[2], `${before} became ${after}`);
});

viewerTest('a preview holds until the answer, and a refusal undoes it', async (world) => {
  const { server, open } = world;
  const positions = [[0, 0], [100, 50], [200, 0]];
  await server.put([spline('path', 'LINEAR', positions)]);
  const page = await open('path');
  const { scale, place } = await rulerOf(page, positions);
  const shows = (peak) => eventually(async () =>
    Math.abs((await boxOf(page, '.curve')).size[1] / scale - peak) < 1 &&
    Math.abs(place(await pixelOfPoint(page, 1))[1] - peak) < 1, `a peak of ${peak}`);
  let held;
  await page.route('**/v1/Publish', (route) => (held = route));

  await drag(page, '[data-point="1"]', 0, -30 * scale, () => shows(80));
  await eventually(() => held);
  await drawn(page);
  await shows(80);
  await server.put([{ ...spline('path', 'LINEAR', positions), labels: { by: 'another' } }]);
  await held.continue();
  await shows(50);
  assert.deepEqual(await positionsOf(server, 'path'), positions);
});

viewerTest('a long spline is thinned out, and previewed in part', async ({ server, open }) => {
  const positions = Array.from({ length: 6000 }, (_, i) => (i * 2 * Math.PI) / 6000)
    .map((angle) => [1000 * Math.cos(angle), 1000 * Math.sin(angle)]);
  await server.put([spline('ring', 'CATMULL_ROM', positions, { closed: true })]);
  const page = await open('ring');
  await drawn(page);
  assert.ok(await page.locator('[data-point]').count() < 600);
  const scale = (await boxOf(page, '.curve')).size[0] / 2000;

  await revise(server, page, () => drag(page, '[data-point="0"]', 50, 0, () =>
    eventually(async () => Math.abs((await boxOf(page, '.space > * > .curve')).size[0] - 50) < 1)));
  const now = await positionsOf(server, 'ring');
  assertNear(now[0], [1000 + 50 / scale, 0], 4);
  assertNear(now.slice(1), positions.slice(1), 0);
});
