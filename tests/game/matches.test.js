import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';

import { WebSocket } from 'ws';

import { eventually } from '../web/support/eventually.js';
import { goTo } from './support/pilot.js';
import { withPlaytest } from './support/playtest.js';
import { logPage } from './support/tick_log.js';

test('matches', (t) => withPlaytest({}, async (playtest) => {
  const pages = [await playtest.join('?match=early'), await playtest.join('?match=late')];
  const clocks = await Promise.all(pages.map((page) => page.evaluate('session.stage.clock')));
  const readers = await Promise.all(pages.map(logPage));
  const wheel = (entry) => JSON.parse(entry.scripted)['isles/wheel_1'];

  await t.test('each plays by a clock of its own, as Curvecast itself would', async () => {
    const entries = await eventually(async () => {
      const [early, late] = await Promise.all(readers.map((read) => read()));
      const shared = early.find(({ tick }) => tick === late.at(-1)?.tick);
      return shared && [shared, late.at(-1)];
    });
    assert.notDeepEqual(wheel(entries[0]), wheel(entries[1]));
    for (const [i, entry] of entries.entries()) {
      const { results: [{ samples }] } = await playtest.call('Sample', {
        moment: { server_ms: entry.tick * 20, clock: clocks[i] },
        queries: [{ target: { name: 'isles/wheel_1' }, now: true }],
      });
      assert.deepEqual([wheel(entry).x, wheel(entry).y], samples.value);
    }
  });

  await t.test('the game server overrules a browser that moves its own player', async () => {
    await pages[1].evaluate(() => {
      window.session.player = { ...window.session.player, on: 'isles/summit' };
    });
    await pages[1].waitForFunction(() => window.session.player.on === 'isles/home');
  });

  await t.test('a firefly that is added in play is caught only in the match where it is touched',
    async () => {
      await goTo(pages[1], 'isles/home', 100);
      const points = [{ position: [310, 620] }, { position: [320, 620] }];
      await playtest.call('Publish', { puts: [
        { name: 'isles/hover', spline: { points } },
        { name: 'isles/new', labels: { role: 'firefly' }, mover: { spline: './hover', speed: 5 } },
      ] });
      await pages[1].getByText('●○○○○○○').waitFor();
      await pages[0].getByText('○○○○○○○').waitFor();
      const match = await playtest.game.lobby.matches.get('late');
      await eventually(() => match.caught.has('isles/new'));
    });

  await t.test('pausing one leaves the other running', async () => {
    const { effect_ms: effectMs } = await playtest.call('Publish',
      { clock_operations: [{ name: clocks[0], paused: true }] });
    const places = await Promise.all(readers.map((read) => eventually(async () => {
      const log = (await read()).filter(({ tick }) => tick * 20 > effectMs + 1000).slice(-10);
      return log.length === 10 && new Set(log.map((entry) => wheel(entry).x)).size;
    })));
    assert.deepEqual(places, [1, 10]);
  });

  await t.test('a third player, a bad name and a bad message are turned away', async () => {
    const enter = async (name) => {
      const socket = new WebSocket(`${playtest.game.url}/play?match=${name}`);
      return { socket, ...JSON.parse((await once(socket, 'message'))[0]) };
    };
    const second = await enter('late');
    assert.equal(second.seat, 1);
    assert.match((await enter('late')).text, /match is full/);
    assert.match((await enter('../main')).text, /Name a match/);
    second.socket.send('{"tick": 1}');
    assert.equal((await once(second.socket, 'close'))[0], 1008);
  });

  await t.test('deleting a clock ends its match alone, and says so', async () => {
    await playtest.call('Publish', { deletes: [clocks[0]] });
    await pages[0].getByRole('alert').getByText(/The match has ended.*match\/early/s).waitFor();
    assert.equal(await pages[1].locator('#problem').textContent(), '');
  });
}));
