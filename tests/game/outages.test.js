// What players see when Curvecast fails them.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

import { goTo } from './support/pilot.js';
import { GAME, LEVEL, withPlaytest } from './support/playtest.js';

const TOKEN = 'the-token-of-this-playtest';

const shows = (page, text) => page.getByRole('alert').getByText(text).waitFor();

test('with tokens', (t) => withPlaytest({ token: TOKEN }, async (playtest) => {
  const page = await playtest.join(`#token=${TOKEN}`);

  await t.test('a player with the wrong one is told so', async () => {
    const stranger = await playtest.open('#token=not-the-token-of-this-playtest');
    await shows(stranger, 'Curvecast refuses the token. There is no level yet.');
    await stranger.close();
  });

  await t.test('a game server with the wrong one says so, and stops', async () => {
    const env = { PORT: '0', CURVECAST_URL: playtest.url, CURVECAST_TOKEN: `not-${TOKEN}` };
    const run = promisify(execFile)(process.execPath, [join(GAME, 'server/main.js')], { env });
    await assert.rejects(run, { code: 1, stderr: /^The game server cannot start.*token/ });
  });

  await t.test('a match carries on without Curvecast, and a new one cannot start', async () => {
    await playtest.curvecast.kill();
    await shows(page, 'Curvecast is out of reach. The game carries on');
    await goTo(page, 'isles/ferry');
    const newcomer = await playtest.open(`?match=new#token=${TOKEN}`);
    await shows(newcomer, 'Curvecast cannot give a new match its clock.');
    await newcomer.close();
  });

  await t.test('edits arrive again once it is back', async () => {
    await playtest.startCurvecast();
    await page.locator('#problem').waitFor({ state: 'hidden' });
    const ferry = structuredClone(LEVEL.find(({ name }) => name === 'isles/ferry'));
    ferry.labels.width = '150';
    const { stamp } = await playtest.call('Publish', { puts: [ferry] });
    await page.getByText(`revision ${stamp.revision}`).waitFor();
  });

  await t.test('a match carries on when its token is revoked', async () => {
    await playtest.curvecast.kill();
    playtest.token = `another-${TOKEN}`;
    await playtest.startCurvecast();
    await shows(page, 'Curvecast refuses the token. The game carries on');
    await goTo(page, 'isles/ferry', 30);
  });
}));

test('a server of another evaluator version gives a warning, and the game carries on',
  () => withPlaytest({ fakeEvaluator: true }, async (playtest) => {
    const page = await playtest.join();
    await shows(page, 'Curvecast has another evaluator version.');
    await goTo(page, 'isles/home', 60);
    assert.ok(playtest.game.lobby.replica.state.otherEvaluator);
  }));
