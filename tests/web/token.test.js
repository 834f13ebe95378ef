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

viewerTest('what a token may only read looks so, until it is changed', async (given) => {
  const { server, context } = given;
  const cart = { name: 'level1/cart', mover: { spline: 'shared/lane', speed: 1 } };
  await server.put([lane('shared/lane')]);
  await server.put([lane('shared/lane', 20), cart]);
  await server.requireTokens(`read-write ${TOKEN} level1`, `read-write all-${TOKEN}`);
  const page = await context.newPage();
  await page.goto(`${server.url}/#shared/lane`);
  const connect = async (token) => {
    await page.getByRole('textbox', { name: 'Token' }).fill(token);
    await page.getByRole('button', { name: 'Connect' }).click();
  };
  await connect(TOKEN);
  await page.getByText('Read-only').waitFor();
  await page.getByText('Your token may not list its history').waitFor();
  assert.ok(await page.locator('[name="spline.closed"]').isDisabled());
  assert.deepEqual(await page.locator('.notice').allTextContents(), []);

  await page.getByRole('button', { name: 'Token' }).click();
  await connect(`all-${TOKEN}`);
  await page.locator('[name="spline.closed"]:enabled').click();
  await showsRevision(page, 3);
  assert.ok(await page.getByText('Read-only').isHidden());
});
