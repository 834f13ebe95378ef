// What the page works out by itself, with its replica.

import assert from 'node:assert/strict';

import { connection, viewerTest } from './support/harness.js';
import { dartOf, drawn, operate, reaches, rulerOf, spline } from './support/space.js';

const LINE = [[0, 0], [400, 0]];

viewerTest('views ask the server nothing, and go on without it', async (given) => {
  const { server, open, context } = given;
  const mover = { spline: 'road', speed: 100 };
  await server.put([spline('road', 'LINEAR', LINE), { name: 'car', mover }]);
  await operate(server, { paused: true, seek_ms: 1000 });
  const calls = new Set();
  context.on('request', (request) => calls.add(/\/v1\/(\w+)/.exec(request.url())?.[1]));
  const page = await open('car');
  const { place } = await rulerOf(page, LINE);
  const car = async () => place((await dartOf(page, 'car')).pixel);
  await reaches(car, [100, 0]);
  assert.deepEqual([...calls].filter(Boolean).sort()
    .filter((call) => !['GetStatus', 'ListRevisions', 'sync'].includes(call)), []);

  await server.stop();
  await connection(page, 'lost');
  await page.locator('[role=slider][aria-valuenow="1000"]').press('Shift+ArrowRight');
  await drawn(page);
  const { place: placeNow } = await rulerOf(page, LINE);
  await reaches(async () => placeNow((await dartOf(page, 'car')).pixel), [200, 0]);
});

viewerTest("the replica's assets are the server's, field for field", async ({ server, open }) => {
  await server.cli('put', 'examples/race.json', 'examples/railway.json', 'examples/coaster.json');
  const page = await open();
  const puts = await page.evaluate(async () => {
    const { connect } = await import('/live/connection.js');
    const delivery = await new Promise((delivered) =>
      connect({ ready() {}, status() {}, delivered }));
    return JSON.stringify(delivery.puts);
  });
  const names = (await server.call('List')).assets.map(({ name }) => name);
  const { assets } = await server.call('Get', { names });
  assert.deepEqual(JSON.parse(puts), JSON.parse(JSON.stringify(assets)));
});
