import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { test } from 'node:test';

import { example, firstExample, node, replaced, runScript } from './support/programs.js';
import { packOf, sampled, serve } from './support/server.js';

const numbersIn = (text) => text.split(' ').map(Number);

test("the first example gives the server's bits, and then the process ends", async (t) => {
  const server = await serve(t, 'coaster');
  const [serverMs, ...position] = numbersIn(await runScript(firstExample(server.url)));
  const want = await sampled(server, 'coaster/front_car', { server_ms: serverMs });
  assert.deepEqual(position, want.value);
});

test("the first example gives the server's bits from a pack", async (t) => {
  const server = await serve(t, 'coaster');
  await writeFile('game.pack', await packOf(server));
  const opening = 'Replica.openPack((await import("node:fs")).readFileSync("game.pack"))';
  const code = replaced(example(), /Replica\.connect\(.*\)/, opening);
  const [timeMs, ...position] =
    numbersIn(await runScript(replaced(code, /view\.serverMs/, 'view.timeMs')));
  assert.deepEqual(position, (await sampled(server, 'coaster/front_car', {}, [timeMs])).value);
});

test('the example of calls publishes a clock and bakes', async (t) => {
  const server = await serve(t, 'coaster');
  const printed = await runScript(
    replaced(firstExample(server.url), /replica\.close/, `${example('.publish(')}replica.close`));
  assert.match(printed, /total: 9/);
  assert.deepEqual((await server.get('match/7')).clock, {});
});

test('the types take right uses, real sprites and objects too, and refuse wrong ones', async () => {
  assert.equal(await node(['node_modules/typescript/bin/tsc', '--project', 'types']), '');
});
