// Local pictures: a level's, behind its curves, and a sprite sheet.

import assert from 'node:assert/strict';

import {
  connection, eventually, press, showsAsset, turnTo, viewerTest,
} from './support/harness.js';
import { operate, rulerOf, spline } from './support/space.js';

const [RED, GREEN, BLUE, WHITE] = ['255,0,0', '0,255,0', '0,0,255', '255,255,255'];

/** Drops a PNG of four squares on the view: red and green, over blue and white. */
const dropSquares = (page, side) => page.evaluate(async ([size, colours]) => {
  const canvas = new OffscreenCanvas(2 * size, 2 * size);
  const pen = canvas.getContext('2d');
  colours.forEach((colour, i) => {
    pen.fillStyle = `rgb(${colour})`;
    pen.fillRect((i % 2) * size, (i >> 1) * size, size, size);
  });
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([await canvas.convertToBlob()], 'a.png', { type: 'image/png' }));
  document.querySelector('.space, .graph')
    .dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
}, [side, [RED, GREEN, BLUE, WHITE]]);

/** Waits for the pictures' colour at a pixel of the page, where 'none' is transparent. */
function shows(page, pixel, colour) {
  let last;
  return eventually(async () => colour === (last = await page.evaluate(([x, y]) => {
    const layer = document.querySelector('.picture-layer');
    if (layer.hidden) return 'none';
    const { left, top } = layer.getBoundingClientRect();
    const { data } = layer.getContext('2d').getImageData(x - left, y - top, 1, 1);
    return data[3] === 0 ? 'none' : [...data.slice(0, 3)].map((v) => (v > 127 ? 255 : 0)).join();
  }, pixel)), () => `${colour} at ${pixel}, but it is ${last}`);
}

viewerTest("a level's picture lies under its folder, in this browser alone", async (given) => {
  const { server, open } = given;
  const positions = [[0, 0], [400, 0], [400, 300]];
  await server.put(['a/one', 'a/two', 'b/one'].map((name) => spline(name, 'LINEAR', positions)));
  const page = await open('a/one');
  let { pixel } = await rulerOf(page, positions);
  await dropSquares(page, 100);
  await shows(page, pixel([50, 150]), RED);
  await shows(page, pixel([150, 50]), WHITE);
  await shows(page, pixel([250, 50]), 'none');

  const panel = page.getByRole('group', { name: 'Picture' });
  await panel.getByLabel('Left').fill('100');
  await panel.getByLabel('Width').fill('-5');
  await page.keyboard.press('Enter');
  await shows(page, pixel([150, 50]), BLUE);
  await shows(page, pixel([250, 150]), GREEN);

  await turnTo(page, 'b/one');
  await shows(page, (await rulerOf(page, positions)).pixel([150, 50]), 'none');
  await turnTo(page, 'a/two');
  await page.reload();
  await connection(page, 'live');
  ({ pixel } = await rulerOf(page, positions));
  await shows(page, pixel([150, 50]), BLUE);
  await page.getByRole('button', { name: 'Picture' }).click();
  await panel.getByRole('button', { name: 'Remove' }).click();
  await shows(page, pixel([150, 50]), 'none');
  assert.equal(await server.revision(), 1);

  await page.locator('.picture-panel input[type=file]')
    .setInputFiles({ name: 'notes.png', mimeType: 'image/png', buffer: Buffer.from('text') });
  await page.getByText('notes.png is not an image').waitFor();
});

viewerTest("a sprite sheet's cells play", async ({ server, open }) => {
  const frames = [3, 1, 2, 9].map((index) => ({ index, duration_ms: 100 }));
  await server.put([{ name: 'walk', frame_track: { frames } }]);
  await operate(server, { paused: true, seek_ms: 150 });
  const page = await open('walk');
  await page.locator('#stage').getByText('Frame 1', { exact: true }).waitFor();
  await dropSquares(page, 16);
  // The first guess is the largest square of which there are enough: 16 cells, and not 1 or 4.
  await eventually(async () => await page.getByLabel('Cell width').inputValue() === '8');
  await page.getByLabel('Cell width').fill('16');
  await page.getByLabel('Cell height').fill('16');
  await page.keyboard.press('Enter');

  const cell = async (i) => page.locator('.cell rect').nth(i).boundingBox();
  for (const [i, colour] of [WHITE, GREEN, BLUE, 'none'].entries()) {
    const { x, y, width } = await eventually(() => cell(i));
    await shows(page, [x + width / 2, y + 40], colour);
  }
  const graph = await page.locator('.graph').boundingBox();
  const player = [graph.x + graph.width / 2, (await cell(0)).y - 50];
  await shows(page, player, GREEN);
  await operate(server, { seek_ms: 250 });
  await shows(page, player, BLUE);
  await operate(server, { seek_ms: 350 });
  await page.getByText('Frame 9, not on the sheet').waitFor();

  await press(page, 'Rename');
  await page.keyboard.type('run\n');
  await showsAsset(page, 'run');
  await page.getByText('Frame 9, not on the sheet').waitFor();
});
