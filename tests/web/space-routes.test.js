// Junctions, routes and channels: how they are drawn, and what edits keep of them.

import assert from 'node:assert/strict';

import { doubleClick, drag, eventually, turnTo, viewerTest } from './support/harness.js';
import {
  assertNear, boxOf, deletePoint, drawn, fact, pixelOfPoint, reaches, revise, ruler, rulerOf,
  spline,
} from './support/space.js';

const MAIN = [[0, 0], [100, 0], [200, 0], [400, 0]];

/** A straight line, a siding that leaves it at (200, 0) for (200, 150), and the way there. */
function yard() {
  const markers = [{ name: 'exit', point: 2 }, { name: 'far', point: 3 }];
  const points = [{ on: { spline: './main', marker: 'exit' } }, { position: [200, 150] }];
  const legs = [{ spline: './main', to_marker: 'exit' }, { spline: './siding' }];
  return [
    spline('a/main', 'LINEAR', MAIN, { markers }),
    { name: 'a/siding', spline: { kind: 'LINEAR', points } },
    { name: 'a/way', route: { legs } },
  ];
}

const texts = (page, selector) => page.locator(selector).allTextContents();

viewerTest('a route shows its legs and markers, and follows its splines', async (world) => {
  const { server, open } = world;
  const [main, ...rest] = yard();
  await server.put([main, ...rest]);
  const page = await open('a/way');
  await drawn(page);
  await page.locator('#tree .icon-route').waitFor();
  assert.deepEqual(await texts(page, '.leg-name'), ['0: main', '1: siding']);
  assert.deepEqual(await texts(page, '.marker-name'), ['exit']);
  assert.equal(await page.locator('[data-point]').count(), 0);
  assert.equal(await fact(page, 'Length').textContent(), '350');
  assert.equal(await fact(page, 'Leg 1').getByRole('link').textContent(), 'a/siding');
  const { middle, size } = await boxOf(page, '.curve');
  const { pixel } = ruler([[100, 75], [200, 75]], [middle, [middle[0] + size[0] / 2]]);
  assertNear((await boxOf(page, '.switch')).middle, pixel([200, 0]), 1);

  // Neither the route's spec nor the siding's changes.
  main.spline.points[2].position = [200, -50];
  await server.put([main]);
  await reaches(async () => (await boxOf(page, '.curve')).middle, pixel([100, 50]));
  const siding = '.reach[data-name="a/siding"]';
  await reaches(async () => (await boxOf(page, siding)).middle, pixel([200, 50]));

  // The ghost is the route as it was, though its marker has gone since.
  main.spline.markers = [];
  rest[0].spline.points[0].on = { spline: './main', point: 2 };
  await server.put([main, rest[0], { name: 'a/way', route: { legs: [{ spline: './siding' }] } }]);
  await reaches(async () => (await boxOf(page, '.ghost')).middle, pixel([100, 50]));
  assert.deepEqual(await texts(page, '.notice'), []);

  await page.mouse.click(...pixel([200, 90]));
  await page.waitForURL('**/#a/siding');
});

viewerTest('a junction is drawn where it is, and edits keep its tie', async ({ server, open }) => {
  const [main, siding] = yard();
  await server.put([main, siding]);
  const page = await open('a/siding');
  await drawn(page);
  const [junction, end] = [await pixelOfPoint(page, 0), await pixelOfPoint(page, 1)];
  const scale = (junction[1] - end[1]) / 150;
  assertNear(junction, (await boxOf(page, '.other .line')).middle, 1);
  const points = async () => (await server.get('a/siding')).spline.points;
  const [tie] = await points();

  await drag(page, '.grip.junction', 40, -40);
  await page.getByText('Point 0 is a junction on a/main at the marker “exit”').waitFor();
  await revise(server, page, () => drag(page, '[data-point="1"]', 0, 30 * scale));
  await revise(server, page, () => doubleClick(page, junction[0], junction[1] - 60 * scale));
  assert.equal(await server.revision(), 3);
  assert.deepEqual((await points())[0], tie);
  assertNear((await points()).slice(1).map((point) => point.position), [200, 60, 200, 120], 1);

  // Carried on beyond its junction, it crosses the main line there.
  await revise(server, page, () => doubleClick(page, junction[0], junction[1] + 10 * scale));
  assert.deepEqual((await points()).map((point) => point.on),
    [undefined, tie.on, undefined, undefined]);

  main.spline.points[2].position = [230, 0];
  await server.put([main]);
  await reaches(() => pixelOfPoint(page, 1), [junction[0] + 30 * scale, junction[1]]);
});

viewerTest('a spline of nothing but junctions is drawn', async ({ server, open }) => {
  const points = [{ on: { spline: './main', point: 0 } }, { on: { spline: './siding', point: 1 } }];
  await server.put([...yard(), { name: 'a/link', spline: { kind: 'LINEAR', points } }]);
  const page = await open('a/link');
  await drawn(page);
  assert.equal(await fact(page, 'Length').textContent(), '250');
  const { pixel } = await rulerOf(page, [[0, 0], [200, 150]]);
  assertNear(await pixelOfPoint(page, 1), pixel([200, 150]), 1);
  assert.ok((await boxOf(page, '.curve')).size[0] > 400, 'It is fitted to the view.');
});

viewerTest('places by point stay where they were, in one revision', async ({ server, open }) => {
  const legs = [{ spline: 'a/main', from_point: 2, to_point: 3 }];
  const stops = [{ point: 2 }, { marker: 'far' }, { distance: 250 }];
  const points = [{ on: { spline: './main', point: 1 } }, { position: [100, 90] }];
  await server.put([
    yard()[0],
    { name: 'a/spur', spline: { points } },
    { name: 'b/route', route: { legs } },
    { name: 'b/inline', mover: { route: { legs }, speed: 1e-3, stops: [{ point: 1 }] } },
    { name: 'b/bus', mover: { spline: 'a/main', speed: 1e-3, from_point: 2, to_point: 3, stops } },
  ]);
  const page = await open('a/main');
  const { pixel } = await rulerOf(page, MAIN);
  const places = async () => {
    const [{ spline: spur }, { route }, { mover: inline }, { mover: bus }] =
      await Promise.all(['a/spur', 'b/route', 'b/inline', 'b/bus'].map((name) => server.get(name)));
    return [
      spur.points[0].on.point,
      ...[route.legs[0], inline.route.legs[0], bus].map((each) => [each.from_point, each.to_point]),
      [...bus.stops, ...inline.stops].map((stop) => stop.point),
    ];
  };

  await revise(server, page, () => doubleClick(page, ...pixel([-20, 0])));
  assert.deepEqual(await places(), [2, [3, 4], [3, 4], [3, 4], [3, 0, 0, 1]]);
  await revise(server, page, () => deletePoint(page, 1));
  assert.deepEqual(await places(), [1, [2, 3], [2, 3], [2, 3], [2, 0, 0, 1]]);
  // A junction outlives its point.
  await revise(server, page, () => deletePoint(page, 1));
  const [[x, y], [endX]] = (await server.get('a/main')).spline.points.map((each) => each.position);
  const nearest = ((100 - x) * (endX - x) + y * y) / Math.hypot(endX - x, y);
  assertNear((await server.get('a/spur')).spline.points[0].on.distance, nearest, 1e-6);
});

viewerTest('an edit that would break a route shows why', async ({ server, open }) => {
  const legs = [{ spline: './main' }, { spline: './next' }];
  await server.put([
    yard()[0],
    spline('a/next', 'LINEAR', [[400, 0], [400, 90]]),
    { name: 'a/way', route: { legs } },
  ]);
  const page = await open('a/main');
  const { pixel } = await rulerOf(page, MAIN);
  await drag(page, '[data-point="3"]', -40, 40);
  await page.locator('.notice').getByText(/a\/way.*legs\[1\]/).waitFor();
  await reaches(() => pixelOfPoint(page, 3), pixel([400, 0]));
  assert.equal(await server.revision(), 1);
});

viewerTest('channels colour the path, and outlast edits', async ({ server, open }) => {
  const road = spline('road', 'LINEAR', MAIN, { stepped_channels: ['limit'] });
  const given = [{ limit: 30, '<b>': 1 }, { limit: 10, '<b>': 3 }, {}, { limit: 10 }];
  given.forEach((channels, i) => (road.spline.points[i].channels = channels));
  await server.put([road]);
  const page = await open('road');
  const { pixel, scale } = await rulerOf(page, MAIN);
  const shows = (legend) => eventually(async () =>
    String(await texts(page, '.colour-legend span')) === legend, legend);
  await shows('<b>,1,3');
  await page.getByLabel('Colour by').selectOption('channel limit');
  await shows('limit,10,30');
  await drawn(page);
  const [high, low] = [await boxOf(page, '.colour'), await boxOf(page, '.colour + .colour')];
  assertNear([high.middle, low.middle], [pixel([50, 0]), pixel([250, 0])], 1);
  assertNear([high.size[0], low.size[0]], [100 * scale, 300 * scale], 1);

  const channels = async () => (await server.get('road')).spline.points.map((p) => p.channels);
  await revise(server, page, () => drag(page, '[data-point="0"]', -10, 0));
  assert.deepEqual(await channels(), given);
  const before = { target: { name: 'road' }, points: [50, 0] };
  const [smooth] = (await server.call('Nearest', before)).samples.channels[0].values;
  await revise(server, page, () => doubleClick(page, ...pixel([50, 0])));
  const [, added] = await channels();
  assert.deepEqual(Object.keys(added), ['<b>']);
  assertNear(added['<b>'], smooth, 0.02);
  await revise(server, page, () => deletePoint(page, 2));
  assert.deepEqual(await channels(), [given[0], added, { limit: 10 }, given[3]]);
  assert.deepEqual((await server.get('road')).spline.stepped_channels, ['limit']);
});

viewerTest("a mover's own route is drawn, with its stops and range", async ({ server, open }) => {
  const [main, siding, { route }] = yard();
  const stops = [{ marker: 'exit', wait_ms: 1500 }];
  const drive = { top_speed: 20, acceleration: 10 };
  const mover = { route, drive, stops, to_distance: 300 };
  await server.put([main, siding, { name: 'a/cart', mover }]);
  const page = await open('a/main');
  await turnTo(page, 'a/cart');
  await drawn(page);
  const { middle, size } = await boxOf(page, '.curve');
  const { pixel } = ruler([[100, 75], [200, 75]], [middle, [middle[0] + size[0] / 2]]);
  assert.deepEqual(await texts(page, '.halt-name'), ['stops 1.5 s', 'to']);
  assertNear((await boxOf(page, '.halt')).middle, pixel([200, 0]), 1);
  assertNear((await boxOf(page, '.halt ~ .halt')).middle, pixel([200, 100]), 1);

  // It takes v² / 2a = 20 to reach its top speed, and as much to stop.
  assert.deepEqual(await texts(page, '.colour-legend span'), ['speed', '0', '20']);
  const fastest = await boxOf(page, '.colour');
  assertNear(fastest.middle, pixel([110, 40]), 3);
});
