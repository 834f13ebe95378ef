// The page at 900 by 600.

import assert from 'node:assert/strict';

import { turnTo, viewerTest } from './support/harness.js';
import { drawn } from './support/space.js';

viewerTest('no words are cut off, and no button is covered', async ({ server, open }) => {
  await server.cli('put', 'examples/race.json');
  const page = await open();
  await page.setViewportSize({ width: 900, height: 600 });
  await turnTo(page, 'race/camera');
  await drawn(page);
  const bottoms = await page.locator('.toolbar button:visible')
    .evaluateAll((buttons) => buttons.map((each) => each.getBoundingClientRect().bottom));
  assert.ok(new Set(bottoms).size > 1, 'the toolbar has several rows');
  assert.ok((await page.locator('.running-order').boundingBox()).y > Math.max(...bottoms));
  assert.deepEqual(await page.locator('.hint, #transport .mode').evaluateAll((parts) =>
    parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.innerText)), []);

  await page.locator('#import-files').setInputFiles(await server.write('a.csv', '0,0\n1,1\n'));
  await page.getByRole('dialog').getByText('1 asset').waitFor();
  await page.getByText('Options').click();
  const { y, height } = await page.getByRole('button', { name: 'Cancel' }).boundingBox();
  assert.ok(y + height < 600);
});
