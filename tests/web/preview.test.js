// What the page shows of a drag before it is published, and of a mover before its last change.

import assert from 'node:assert/strict';

import { drag, eventually, showsRevision, viewerTest } from './support/harness.js';
import {
  assertNear, boxOf, dartOf, drawn, operate, pixelOfPoint, reaches, rulerOf, spline,
} from './support/space.js';

const CORNER = [[0, 0], [400, 0], [400, 300]];

viewerTest('junctions, routes and movers follow a drag', async ({ server, open }) => {
  const siding = [{ on: { spline: './main', point: 2 } }, { position: [100, 300] }];
  await server.put([
    spline('a/main', 'LINEAR', CORNER),
    { name: 'a/siding', spline: { kind: 'LINEAR', points: siding } },
    { name: 'a/way', route: { legs: [{ spline: './main' }, { spline: './siding' }] } },
    { name: 'a/near', mover: { spline: './main', speed: 100 } },
    { name: 'a/far', mover: { spline: './way', speed: 425 } },
  ]);
  const revision = await operate(server, { paused: true, seek_ms: 2000 });
  const page = await open('a/main');
  const { place, scale } = await rulerOf(page, CORNER);
  const at = (name) => async () => place((await dartOf(page, name)).pixel);
  await reaches(at('a/far'), [250, 300]);

  await drag(page, '[data-point="2"]', 0, 100 * scale, async () => {
    // Each keeps its place: halfway along the siding, which now runs from (400, 200).
    await reaches(at('a/far'), [250, 250], 2);
    await reaches(at('a/near'), [200, 0]);
    await reaches(async () => place((await boxOf(page, '[data-drafted="a/siding"]')).middle),
      [250, 250], 2);
    assertNear((await boxOf(page, '[data-drafted="a/way"]')).size, [400 * scale, 300 * scale], 2);
    assert.equal(await server.revision(), revision);
    await page.keyboard.press('Escape');
  });
  await reaches(at('a/far'), [250, 300]);
  await page.locator('[data-drafted]').first().waitFor({ state: 'detached' });
});

viewerTest('a tied spline follows a drag of a long one', async ({ server, open }) => {
  const line = Array.from({ length: 600 }, (_, i) => [i, 0]);
  const siding = [{ on: { spline: './main', point: 0 } }, { position: [100, 100] }];
  await server.put([
    spline('a/main', 'LINEAR', line), { name: 'a/siding', spline: { points: siding } },
  ]);
  const page = await open('a/main');
  await drawn(page);
  const start = await pixelOfPoint(page, 0);
  await page.mouse.move(...start);
  await page.mouse.down();
  for (const down of [50, 120]) {
    await page.mouse.move(start[0], start[1] + down);
    await reaches(async () => {
      const { middle, size } = await boxOf(page, '[data-drafted="a/siding"]');
      return [middle[1] + size[1] / 2];
    }, [start[1] + down], 2);
  }
});

// Too many movers for a full preview, and then also too many points, with the drag at the seam.
for (const [count, dragged] of [[8, 2], [6000, 0]]) {
  viewerTest(`a crowd is shown on a dragged ring of ${count} points`, async ({ server, open }) => {
    const ring = Array.from({ length: count }, (_, i) =>
      [Math.cos, Math.sin].map((part) => 1000 * part((2 * Math.PI * i) / count)));
    const chord = 2000 * Math.sin(Math.PI / count);
    // Each is halfway along a segment: the first two beside the dragged point, the rest far away.
    const segments = [dragged, (dragged + count - 1) % count, ...Array(300).fill(count / 2)];
    await server.put([spline('a/ring', 'LINEAR', ring, { closed: true }),
      ...segments.map((segment, i) => ({
        name: `a/car${String(i).padStart(3, '0')}`,
        mover: { spline: './ring', speed: chord, start_ms: -1000 * (segment + 0.5) },
      }))]);
    await operate(server, { paused: true, seek_ms: 0 });
    const page = await open('a/ring');
    await drawn(page);
    const pixelsOf = async () => (await Promise.all([0, 1, 2].map((i) =>
      dartOf(page, `a/car00${i}`)))).flatMap(({ pixel }) => pixel);
    const before = await pixelsOf();
    await drag(page, `[data-point="${dragged}"]`, -80, 60, async () => {
      await reaches(pixelsOf, [-40, 30, -40, 30, 0, 0].map((shift, i) => before[i] + shift));
      await page.keyboard.press('Escape');
    });
    await reaches(pixelsOf, before);
  });
}

viewerTest("a mover's ghost is the earlier mover, on its own path", async ({ server, open }) => {
  await server.put([
    spline('a/road', 'LINEAR', CORNER),
    spline('b/old', 'LINEAR', [[0, 100], [300, 100]]),
    { name: 'a/car', mover: { spline: 'b/old', speed: 50 } },
  ]);
  await server.put([{ name: 'a/car', mover: { spline: './road', speed: 100 } }],
    { deletes: ['b/old'] });
  await operate(server, { paused: true, seek_ms: 2000 });
  const page = await open('a/car');
  const { place } = await rulerOf(page, CORNER);
  const ghost = async () => place(await page.locator('.mover-ghost').evaluate((dart) =>
    [dart.getScreenCTM().e, dart.getScreenCTM().f]));
  await reaches(ghost, [100, 100]);
  await reaches(async () => place((await boxOf(page, '.space .ghost')).middle), [150, 100]);

  await operate(server, { seek_ms: 5000 });
  await reaches(ghost, [250, 100]);
  await reaches(async () => place((await dartOf(page, 'a/car')).pixel), [400, 100]);
});

viewerTest("a mover's ghost has its path, after that has changed twice", async (given) => {
  const { server, open } = given;
  const road = (y) => spline('road', 'LINEAR', [[0, y], [400, y], [400, 300]]);
  const car = (speed) => ({ name: 'car', mover: { spline: 'road', speed } });
  await server.put([road(200), car(50)]);
  await server.put([car(100)]);
  const page = await open('car');
  await page.locator('.mover-ghost').waitFor();
  for (const y of [100, 0]) await showsRevision(page, await server.put([road(y)]));
  await drawn(page);
  await page.keyboard.press('f');
  const { place } = await rulerOf(page, CORNER);
  await reaches(async () => place((await boxOf(page, '.ghost:has(+ .mover-ghost)')).middle),
    [200, 250]);
});

viewerTest('a crowd of movers is drawn, and one can be picked from it', async (given) => {
  const { server, open } = given;
  const movers = Array.from({ length: 400 }, (_, i) => ({
    name: `a/car${String(i).padStart(3, '0')}`,
    mover: { spline: './road', speed: 1, from_distance: i < 399 ? i / 4 : 550 },
  }));
  await server.put([spline('a/road', 'LINEAR', CORNER), ...movers]);
  await operate(server, { paused: true, seek_ms: 0 });
  const page = await open('a/road');
  const { pixel } = await rulerOf(page, CORNER);
  await eventually(async () => await page.locator('.mover').count() +
    await page.locator('.crowd path').evaluateAll((shapes) =>
      shapes.map((shape) => shape.getAttribute('d')).join('').split('Z').length - 1) === 400);
  await page.mouse.click(...pixel([400, 150]));
  await page.getByRole('heading', { name: 'a/car399', level: 1 }).waitFor();
});

viewerTest('in an orbit, a bridge hides the road under it', async ({ server, open }) => {
  // The high stretch comes first, so drawing in the order of the road would bury it.
  const points = [[0, 20, -100], [0, 20, 100], [-100, 0, 100], [-100, 0, 0], [100, 0, 0]]
    .map((position) => ({ position, width_left: 8, width_right: 8 }));
  await server.put([{ name: 'road', spline: { kind: 'LINEAR', points } }]);
  const page = await open('road');
  await drawn(page);
  const pixels = [];
  for (const i of [0, 1, 3, 4]) pixels.push((await boxOf(page, `[data-point="${i}"]`)).middle);
  const covers = await page.evaluate(([a, b, c, d]) => {
    const cross = (p, q, r, s) => (q[0] - p[0]) * (s[1] - r[1]) - (q[1] - p[1]) * (s[0] - r[0]);
    const share = cross(a, c, c, d) / cross(a, b, c, d);
    const inverse = document.querySelector('.space > svg').getScreenCTM().inverse();
    const local = ([x, y]) => new DOMPoint(x, y).matrixTransform(inverse);
    const crossing = local(a.map((value, i) => value + share * (b[i] - value)));
    const slabs = [...document.querySelectorAll('.slab')].filter((s) => s.isPointInFill(crossing));
    // The first side of a slab runs along its road.
    return slabs.map((slab) => {
      const [p, q] = [0, 1].map((length) => slab.getPointAtLength(length));
      const off = cross([p.x, p.y], [q.x, q.y], a, b) / Math.hypot(b[0] - a[0], b[1] - a[1]);
      return [Math.abs(off) < 0.2 ? 'bridge' : 'road', slab.classList.contains('underside')];
    });
  }, pixels);
  assert.deepEqual([covers[0], covers.at(-1)], [['road', false], ['bridge', false]]);
});
