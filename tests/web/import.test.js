// Importing files by a drop on the page, or from the file chooser.

import assert from 'node:assert/strict';

import { lane, peakOf } from './support/assets.js';
import {
  eventually, press, showsAsset, showsRevision, viewerTest,
} from './support/harness.js';
import { positionsOf } from './support/space.js';

const MAP = `<map orientation="orthogonal" tilewidth="8" tileheight="8">
  <tileset firstgid="1" source="../tiles/water.tsx"/>
  <objectgroup><object id="1" name="ferry" x="5" y="0"><polyline points="0,0 40,8"/></object>
  </objectgroup></map>`;
const TILESET = `<tileset name="water" tilecount="2">
  <tile id="0"><animation><frame tileid="1" duration="90"/></animation></tile></tileset>`;

const drop = (page, contents) => page.evaluate((files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of Object.entries(files)) {
    dataTransfer.items.add(new File([text], name, { type: /png$/.test(name) ? 'image/png' : '' }));
  }
  (document.querySelector('dialog') ?? document.querySelector('#stage > *'))
    .dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
}, contents);

const says = (page, text) => page.getByRole('dialog').getByText(text).waitFor();
const confirm = (page) => press(page.getByRole('dialog'), 'Import');
const namesIn = async (server) => (await server.call('List')).assets.map(({ name }) => name);

viewerTest('a dropped file is imported into a folder, and undone', async ({ server, open }) => {
  await server.put([lane('lane')]);
  const page = await open('lane');
  await drop(page, { 'lake.tmx': MAP, 'water.png': '' });
  await says(page, '"water.tsx" is not among the files');
  await drop(page, { 'water.tsx': TILESET, 'notes.txt': 'to do' });
  await says(page, 'notes.txt: line 1');
  await press(page, 'Leave out notes.txt');
  await says(page, '2 assets: 2 new');
  await page.getByLabel('Folder').fill('level1');
  await says(page, 'level1/lake/ferry');
  assert.equal(await server.revision(), 1);

  await confirm(page);
  await showsAsset(page, 'level1/lake/ferry');
  assert.deepEqual(await positionsOf(server, 'level1/lake/ferry'), [[5, 0], [45, 8]]);
  assert.equal((await namesIn(server)).length, 4);
  assert.deepEqual(await page.locator('.notice').allTextContents(), []);
  await press(page, 'Undo');
  await showsRevision(page, 3);
  assert.deepEqual(await namesIn(server), ['lane', 'main']);
});

viewerTest('an import replaces only what it has shown', async ({ server, open }) => {
  await server.put([lane('a', 10), { ...lane('b', 10), source: 'lanes.json' }]);
  const page = await open('a');
  const assets = [lane('a', 20), lane('b', 10), lane('c')];
  await drop(page, { 'lanes.json': JSON.stringify({ assets }) });
  await says(page, '3 assets: 1 replaced, 1 new, 1 unchanged');
  await server.put([lane('c', 99)], { author: 'designer' });
  await confirm(page);
  await says(page, 'designer added c');
  await says(page, '3 assets: 2 replaced, 1 unchanged');
  assert.equal(peakOf(await server.get('a')), 10);
  await confirm(page);
  await eventually(async () => peakOf(await server.get('a')) === 20);
});

viewerTest('a chosen file that needs an option says which', async ({ server, open }) => {
  const page = await open();
  await page.locator('#import-files').setInputFiles(
    { name: 'door.csv', mimeType: 'text/csv', buffer: Buffer.from('time,open\n0,0\n2,1\n') });
  await says(page, 'use --time-unit=s');
  assert.ok(await page.getByRole('dialog').getByRole('button', { name: 'Import' }).isDisabled());
  await page.getByLabel('--time-unit').fill('s');
  await confirm(page);
  await showsAsset(page, 'door');
  assert.deepEqual((await server.get('door')).track.keys.map((key) => key.time_ms), [0, 2000]);
});
