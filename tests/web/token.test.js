import assert from 'node:assert/strict';

import { lane } from './support/assets.js';
import { connection, drag, showsRevision, viewerTest } from './support/harness.js';

const TOKEN = 'level1-0123456789abcdef';

viewerTest('the page asks for a token, and works within it', async ({ server, context }) => {
  await server.put([lane('level1/lane'), lane('level2/secret')]);
  await server.requireTokens(`read-write ${TOKEN} level1`);
  const page = await context.newPage();
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  await page.goto(`${server.url}/#${encodeURIComponent('level1/lane')}`);
  const answer = async (prompt, token) => {
    await page.getByText(prompt).waitFor();
    await page.getByLabel('Token').fill(token);
    await page.getByRole('button', { name: 'Connect' }).click();
  };
  await answer('This server needs a token.', 'wrong-0123456789abcdef');
  await answer('This server does not know that token.', TOKEN);
  await connection(page, 'live');

  await drag(page, '[data-point="1"]', 0, -40);
  await showsRevision(page, 2);
  assert.equal(await page.getByText('level2').count(), 0);
  assert.deepEqual([...urls, page.url()].filter((url) => url.includes(TOKEN)), []);
});
