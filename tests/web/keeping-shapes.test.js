// Edits keep shapes and places, and no gesture is lost or lands somewhere else.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { lane } from './support/assets.js';
import { calibrate, near, track } from './support/graph.js';
import {
  doubleClick, drag, eventually, showsRevision, turnTo, viewerTest,
} from './support/harness.js';
import {
  assertNear, dartOf, deletePoint, operate, positionsOf, revise, rulerOf,
  spline,
} from './support/space.js';

const LANE = [[0, 0], [100, 50], [200, 0]];
const ROWS = [[0, 0], [400, 10], [1000, 5]];

async function sample(server, name, axis, at) {
  const { results } = await server.call('Sample', { queries: [{ target: { name }, axis, at }] });
  return results[0].samples.value;
}

/** Where a marker of a spline is. One on a point is only looked for on a QUADRATIC. */
async function placeOfMarker(server, name, index) {
  const { point, distance } = (await server.get(name)).spline.markers[index];
  return point === undefined
    ? sample(server, name, 'DISTANCE', [distance]) : sample(server, name, 'U', [point / 2]);
}

async function openTrack({ server, open }, asset) {
  await server.put([asset]);
  const page = await open('a');
  const known = (i) => [i, [asset.track.keys[i].time_ms, asset.track.keys[i].value[0]]];
  return { page, ...await calibrate(page, known(0), known(1)) };
}

viewerTest("the platformer's coin stays beside a new point", async ({ server, open }) => {
  const { assets } = JSON.parse(
    readFileSync(new URL('../../examples/platformer.json', import.meta.url)));
  await server.put([assets.find(({ name }) => name === 'platformer/route')]);
  const page = await open('platformer/route');
  const { pixel } = await rulerOf(page, [[60, -300], [140, -300]]);
  await revise(server, page, () => doubleClick(page, ...pixel([465, -259])));
  assert.equal((await positionsOf(server, 'platformer/route')).length, 30);
  assertNear(await placeOfMarker(server, 'platformer/route', 0), [490, 245], 1e-3);
  assertNear(await placeOfMarker(server, 'platformer/route', 1), [590, 70], 1e-3);
});

viewerTest('deleting an early point slides no place', async ({ server, open }) => {
  const positions = [[0, 0], [30, 40], [60, 0], [200, 0]];
  await server.put([
    spline('road', 'LINEAR', positions, { markers: [{ name: 'gate', distance: 150 }] }),
    { name: 'far/bus', mover: { spline: 'road', speed: 1e-3, stops: [{ distance: 160 }] } },
    { name: 'spur', spline: { kind: 'LINEAR', points: [
      { on: { spline: 'road', distance: 200 } }, { position: [160, 50] }] } },
  ]);
  const page = await open('road');
  await revise(server, page, () => deletePoint(page, 1));
  assertNear(await placeOfMarker(server, 'road', 0), [110, 0], 1e-6);
  assertNear((await server.get('far/bus')).mover.stops[0].distance, 120, 1e-6);
  assertNear(await sample(server, 'spur', 'U', [0]), [160, 0], 1e-6);

  await revise(server, page, () => page.keyboard.press('Control+z'));
  assert.equal((await server.get('far/bus')).mover.stops[0].distance, 160);
});

viewerTest('a typed coordinate or time keeps places too', async ({ server, open }) => {
  await server.put([spline('road', 'LINEAR', [[0, 0], [100, 0], [200, 0]]),
    { name: 'far/bus', mover: { spline: 'road', speed: 1e-3, stops: [{ distance: 150 }] } },
    track('lift', ROWS, { markers: [{ name: 'half', time_ms: 700 }] })]);
  const page = await open('road');
  const type = async (grip, name, text, revision) => {
    await drag(page, grip, 0, 0);
    await page.locator(`#inspector [name="${name}"]`).fill(text);
    await page.keyboard.press('Enter');
    await showsRevision(page, revision);
  };
  await type('[data-point="0"]', 'spline.points[0].position[0]', '40', 2);
  assertNear((await server.get('far/bus')).mover.stops[0].distance, 110, 1e-6);
  await turnTo(page, 'lift');
  await type('[data-key="1"]', 'track.keys[1].time_ms', '600', 3);
  assert.equal((await server.get('lift')).track.markers[0].time_ms, 800);
});

viewerTest('a straight Hermite segment does not double back', async ({ server, open }) => {
  const positions = [[0, 0], [300, 0]];
  const asset = spline('path', 'HERMITE', positions);
  for (const point of asset.spline.points) point.tangent = [300, 0];
  await server.put([asset]);
  const page = await open('path');
  const { pixel } = await rulerOf(page, positions);
  await revise(server, page, () => doubleClick(page, ...pixel([30, 0])));
  assertNear((await positionsOf(server, 'path'))[3], [30, 0], 1);
  assertNear((await server.call('Measure', { target: { name: 'path' } })).length, 300, 1e-6);
});

viewerTest('Delete on a quadratic handle straightens it, and no more', async ({ server, open }) => {
  const positions = [[0, 0], [50, 80], [100, 0], [150, -80], [200, 0]];
  await server.put([spline('path', 'QUADRATIC', positions)]);
  const page = await open('path');
  await revise(server, page, () => deletePoint(page, 1));
  const straightened = [positions[0], [50, 0], ...positions.slice(2)];
  assert.deepEqual(await positionsOf(server, 'path'), straightened);
});

viewerTest('an open BEZIER extends, and keeps its shape', async ({ server, open }) => {
  const positions = [[0, 0], [20, 100], [80, 100], [100, 200]];
  await server.put([spline('path', 'BEZIER', positions)]);
  const page = await open('path');
  const { pixel } = await rulerOf(page, positions);
  await revise(server, page, () => doubleClick(page, ...pixel([180, 200])));
  assertNear(await sample(server, 'path', 'U', [0.5, 2]), [50, 100, 180, 200], 1);
});

viewerTest('a double-click on a passing car adds a point, and a click opens it', async (world) => {
  const { server, open } = world;
  await server.put([spline('road', 'LINEAR', LANE),
    { name: 'car', mover: { spline: 'road', speed: 50 } }]);
  await operate(server, { name: 'main', paused: true, seek_ms: 1000 });
  const page = await open('road');
  const { pixel } = await rulerOf(page, LANE);
  const place = pixel([44.72, 22.36]);
  await eventually(async () => Math.abs((await dartOf(page, 'car')).pixel[0] - place[0]) < 1);
  await revise(server, page, () => doubleClick(page, ...place));
  assertNear((await positionsOf(server, 'road'))[1], [44.72, 22.36], 1);
  await revise(server, page, () => page.keyboard.press('Delete'));
  await page.mouse.click(...place);
  await page.getByRole('heading', { name: 'car', exact: true, level: 1 }).waitFor();
});

for (const [asset, grip] of [[lane('a'), 'data-point'], [track('a', ROWS), 'data-key']]) {
  viewerTest(`Backspace in another panel leaves the chosen ${grip}`, async ({ server, open }) => {
    await server.put([asset]);
    const page = await open('a');
    await drag(page, `[${grip}="1"]`, 0, 0);
    await page.getByRole('heading', { name: 'a', exact: true, level: 1 }).click();
    await page.keyboard.press('Backspace');
    // This waits for any edit before it.
    await drag(page, `[${grip}="2"]`, 0, -30);
    assert.match((await server.commit(2)).note, /^Move \w+ 2$/);
  });

  viewerTest(`a drag of a ${grip} whose asset is deleted says so`, async ({ server, open }) => {
    await server.put([asset]);
    const page = await open('a');
    await drag(page, `[${grip}="1"]`, 0, 30, async () => {
      await server.put([], { deletes: ['a'], author: 'Ann' });
      await page.locator('#notices').getByText('Ann deleted a in revision 2').waitFor();
    });
    assert.equal(await server.revision(), 2);
  });
}

viewerTest('a drag waits for an add that is on its way', async ({ server, open }) => {
  await server.put([spline('path', 'LINEAR', LANE)]);
  const page = await open('path');
  const { pixel, scale } = await rulerOf(page, LANE);
  let held;
  await page.route('**/v1/Publish', (route) => (held ? route.continue() : (held = route)));
  // The add waits behind this drag, so the last drag begins on the three old points.
  await drag(page, '[data-point="0"]', 0, -10 * scale);
  await doubleClick(page, ...pixel([50, 30]));
  await drag(page, '[data-point="2"]', 0, -20 * scale);
  await (await eventually(() => held)).continue();
  await showsRevision(page, 4);
  assertNear(await positionsOf(server, 'path'), [[0, 10], [50, 30], [100, 50], [200, 20]], 1);
});

viewerTest('each step of a live drag keeps other places', async ({ server, open }) => {
  const positions = [[0, 0], [100, 0], [200, 0]];
  await server.put([spline('road', 'LINEAR', positions),
    { name: 'far/bus', mover: { spline: 'road', speed: 1e-3, stops: [{ distance: 150 }] } }]);
  const page = await open('road');
  await page.getByLabel('Live').check();
  const { scale } = await rulerOf(page, positions);
  const stop = async () => (await server.get('far/bus')).mover.stops[0].distance;
  await drag(page, '[data-point="0"]', 40 * scale, 0, async () => {
    await eventually(async () => Math.abs(await stop() - 110) < 0.5);
    await page.keyboard.press('Escape');
  });
  await eventually(async () => await stop() === 150);
  assert.deepEqual(await positionsOf(server, 'road'), positions);
});

viewerTest('a key on a bounce leaves the bounce as it was', async (world) => {
  const bounce = track('a', [[0, 0, { interp: 'EASED', ease: 'BOUNCE_OUT' }], [1100, 8]]);
  const { page, x, y } = await openTrack(world, bounce);
  await doubleClick(page, x(600), y(6));
  await showsRevision(page, 2);
  // Penner's parabolas, which land at 400, 800 and 1000.
  assertNear(await sample(world.server, 'a', 'TIME_MS', [200, 400, 500, 600, 900, 1050]),
    [2, 8, 6.5, 6, 7.5, 7.875], 1e-9);
  assert.ok((await world.server.get('a')).track.keys
    .some(({ time_ms }) => Math.abs(time_ms - 600) < 3));
});

viewerTest('markers go with retimed keys', async (world) => {
  const markers = [{ name: 'hit', time_ms: 400 }, { name: 'half', time_ms: 700 }];
  const { page, x } = await openTrack(world, track('a', ROWS, { markers }));
  await drag(page, '[data-key="1"]', x(600) - x(400), 0);
  await showsRevision(page, 2);
  const now = (await world.server.get('a')).track;
  near(now.keys[1].time_ms, 600, 2);
  assertNear(now.markers.map(({ time_ms }) => time_ms),
    [now.keys[1].time_ms, (now.keys[1].time_ms + 1000) / 2], 1e-9);
});

const POSE = [0, Math.sqrt(1 - 0.996 ** 2), 0, 0.996];
const TURNS = track('a', [[0, [0.6, 0, 0, 0.8]], [500, POSE], [1000, [0, 0, 0, 1]]],
  { rotation: true });
viewerTest('a wobble leaves a pose, and w comes back from 1', async (world) => {
  const { page, y } = await openTrack(world, TURNS);
  const keys = async () => (await world.server.get('a')).track.keys;
  await drag(page, '[data-key="1"][data-series="3"]', 40, -2);
  await showsRevision(page, 2);
  assert.deepEqual((await keys())[1].value, POSE);
  assert.ok((await keys())[1].time_ms > 510);

  await drag(page, '[data-key="2"][data-series="3"]', 0, y(0.6) - y(1));
  await showsRevision(page, 3);
  assertNear((await keys())[2].value, [0, 0.8, 0, 0.6], 0.01);
});
