// Reads the spatial view as a user would: by where things are on screen.

import assert from 'node:assert/strict';

import { eventually } from './eventually.js';

export function spline(name, kind, positions, fields = {}) {
  return { name, spline: { kind, points: positions.map((position) => ({ position })), ...fields } };
}

export async function positionsOf(server, name) {
  return (await server.get(name)).spline.points.map((point) => point.position);
}

export function assertNear(actual, wanted, tolerance) {
  const [a, b] = [[actual].flat(2), [wanted].flat(2)];
  assert.ok(a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) <= tolerance),
    `${JSON.stringify(actual)} is not within ${tolerance} of ${JSON.stringify(wanted)}`);
}

/** Waits until the view has drawn all that it has asked the server for. */
export async function drawn(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(done)));
  await page.locator('.space[aria-busy=false] .curve').first().waitFor({ state: 'attached' });
}

/** The middle of an element in pixels, and its size without the stroke. */
export function boxOf(page, selector) {
  return eventually(() => page.evaluate((wanted) => {
    const element = document.querySelector(wanted);
    if (!element?.checkVisibility({ visibilityProperty: true })) return undefined;
    const { x, y, width, height } = element.getBBox();
    const middle = new DOMPoint(x + width / 2, y + height / 2)
      .matrixTransform(element.getScreenCTM());
    return { middle: [middle.x, middle.y], size: [width, height] };
  }, selector), selector);
}

export async function pixelOfPoint(page, index) {
  return (await boxOf(page, `[data-point="${index}"]`)).middle;
}

/** Converts to and from the pixels of a 2D view with Y up, given those of two level places. */
export function ruler([first, second], [firstPixel, secondPixel]) {
  const scale = (secondPixel[0] - firstPixel[0]) / (second[0] - first[0]);
  const [left, top] = [firstPixel[0] - scale * first[0], firstPixel[1] + scale * first[1]];
  return {
    scale,
    pixel: ([x, y]) => [left + scale * x, top - scale * y],
    place: ([x, y]) => [(x - left) / scale, (top - y) / scale],
  };
}

/** A ruler from the first two points of the spline that is shown, which differ in x. */
export async function rulerOf(page, positions) {
  await drawn(page);
  return ruler(positions, [await pixelOfPoint(page, 0), await pixelOfPoint(page, 1)]);
}

/** Does something, and waits for the one revision that it makes. */
export async function revise(server, page, act) {
  const revision = await server.revision() + 1;
  await act();
  await server.commit(revision);
  await page.locator('#revision').getByText(`revision ${revision}`, { exact: true }).waitFor();
  await drawn(page);
  assert.equal(await server.revision(), revision);
}

export async function deletePoint(page, index) {
  await page.mouse.click(...await pixelOfPoint(page, index));
  await page.keyboard.press('Delete');
}

export function operate(server, operation) {
  return server.put([], { clock_operations: [operation] });
}

/** The pixel that a mover's dart stands on, and its angle clockwise from the right. */
export function dartOf(page, name) {
  return page.locator(`.mover[data-name="${name}"]`).evaluate((dart) => {
    const { a, b, e, f } = dart.getScreenCTM();
    return { pixel: [e, f], degrees: Math.round((Math.atan2(b, a) * 180) / Math.PI) };
  });
}

export function reaches(read, wanted, tolerance = 1) {
  let last;
  return eventually(async () => {
    last = await read();
    return wanted.every((value, i) => Math.abs(value - last[i]) <= tolerance);
  }, () => `${wanted}, but it is ${last}`);
}

/** The value of a row of the side panel. */
export function fact(page, label) {
  return page.locator(`#details dt:text-is("${label}") + dd`).first();
}
