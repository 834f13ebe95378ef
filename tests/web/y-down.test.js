// Imported drawings and maps are shown the way up that their editors show them.

import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { lane } from './support/assets.js';
import { press, showsAsset, turnTo, viewerTest } from './support/harness.js';
import { assertNear, drawn, pixelOfPoint } from './support/space.js';

// Each goes right, and then down its editor's screen. Neither file's name tells its format.
const FILES = {
  'map.json': { tilewidth: 16, tileheight: 16, layers: [{ type: 'objectgroup', name: 'paths',
    objects: [{ id: 1, name: 'lane', x: 0, y: 0,
      polyline: [{ x: 0, y: 0 }, { x: 400, y: 0 }, { x: 400, y: 300 }] }] }] },
  'lane.json': { type: 'Path', curves: [
    { type: 'LineCurve', points: [0, 0, 400, 0] },
    { type: 'LineCurve', points: [400, 0, 400, 300] }] },
};

viewerTest('paths from Tiled and Phaser go down the screen', async ({ server, open }) => {
  const folder = await mkdtemp(join(tmpdir(), 'curvecast-y-'));
  try {
    for (const [name, content] of Object.entries(FILES)) {
      const file = join(folder, name);
      await writeFile(file, JSON.stringify(content));
      await server.cli('put', file, '--lead=0');
      await server.cli('put', file, '--lead=0', '--prefix=turned', '--axes=y-down');
    }
  } finally {
    await rm(folder, { recursive: true });
  }
  const paths = (await server.cli('list')).assets.filter(({ kind }) => kind === 'spline');
  assert.equal(paths.length, 4);
  const page = await open();
  for (const { name } of paths) {
    await turnTo(page, name);
    const [corner, end] = [await pixelOfPoint(page, 1), await pixelOfPoint(page, 2)];
    assert.ok(end[1] > corner[1] + 100, `${name} goes from ${corner} to ${end}`);
  }
});

viewerTest('a path that is drawn with Y down stays as it was drawn', async ({ server, open }) => {
  await server.put([lane('level/lane')]);
  const page = await open('level/lane');
  await drawn(page);
  await press(page, 'Y down');
  await press(page, 'Draw');
  const pixels = [[400, 200], [500, 260]];
  for (const pixel of pixels) await page.mouse.click(...pixel);
  await page.keyboard.press('Enter');
  await showsAsset(page, 'level/path');
  await drawn(page);
  assertNear([await pixelOfPoint(page, 0), await pixelOfPoint(page, 1)], pixels, 1);

  // Its label then speaks for the folder, in other tabs too.
  const other = await open('level/lane');
  await other.getByRole('button', { name: 'Y down', pressed: true }).waitFor();
});
