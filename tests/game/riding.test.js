// Two players ride the ferry while its path is edited, and then take the lift, on a slow network.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { eventually } from '../web/support/eventually.js';
import { measureClock } from './support/clock_error.js';
import { goTo } from './support/pilot.js';
import { LEVEL, withPlaytest } from './support/playtest.js';
import { logMatch, logPage } from './support/tick_log.js';

const FERRY = 'isles/ferry';
const LIFT = 'isles/lift';
/** Longer than the server's default, since a browser on a busy machine can stall for that long. */
const LEAD_MS = Number(process.env.LEAD_MS ?? 1000);

function ferryPath(dx, dy) {
  const path = structuredClone(LEVEL.find(({ name }) => name === 'isles/ferry_path'));
  for (const { position } of path.spline.points) {
    position[0] += dx;
    position[1] += dy;
  }
  return path;
}

function numbersIn(value) {
  if (typeof value === 'number') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(numbersIn) : [];
}

test('two players on a slow network', (t) => withPlaytest({}, async (playtest) => {
  const pages = [await playtest.join(), await playtest.join()];
  const match = await playtest.game.lobby.matches.get('first');
  const verdicts = logMatch(match);
  const readers = await Promise.all(pages.map(logPage));
  const clocks = await Promise.all(pages.map((page) => measureClock(page, playtest.url)));
  const reach = (tick) => eventually(() => match.seats.every((seat) => seat.tick >= tick));

  await t.test('a key moves the player before the game server has heard of it', async () => {
    await pages[0].evaluate(() => addEventListener('keydown', () => {
      window.pressedAt ??= window.session.tick;
    }));
    await pages[0].keyboard.press('ArrowLeft');
    const moved = await eventually(async () => (await readers[0]()).find((e) => e.player.vx < 0));
    assert.equal(moved.tick, await pages[0].evaluate('pressedAt') + 1);
  });

  await pages[1].evaluate(() => {
    const { prototype } = window.session.stage.at(window.session.tick * 20).view.constructor;
    const { events } = prototype;
    window.heard = [];
    prototype.events = function (query) {
      const found = events.call(this, query);
      window.heard.push(...found.map((event) => ({ ...event, target: !!event.target })));
      return found;
    };
  });
  await Promise.all([goTo(pages[0], FERRY, -20), goTo(pages[1], FERRY, 20)]);
  const boarded = match.tick;
  const edits = [];
  // Far up and far down at once, which would defeat a test for collision; then gliding; then back.
  for (const [dx, dy, blend] of [[40, -150, 0], [-60, 90, 0], [30, -70, 600], [0, 0, 300]]) {
    const { effect_ms: effectMs } = await playtest.call('Publish',
      { puts: [ferryPath(dx, dy)], blend_ms: blend, lead_ms: LEAD_MS });
    edits.push(Math.ceil(effectMs / 20));
    await reach(edits.at(-1) + 35);
  }
  const rode = match.tick;

  await Promise.all(pages.map((page) => goTo(page, 'isles/landing', -60)));
  await goTo(pages[0], LIFT);
  await eventually(() => match.stage.at(match.tick * 20).ledges.get(LIFT).y === 330);
  const last = match.tick;
  await reach(last);
  const logs = await Promise.all(readers.map(async (read) =>
    (await read()).filter(({ tick }) => tick <= last)));
  const late = await Promise.all(
    pages.map((page) => page.evaluate('session.stage.replica.state.lateRevisions')));
  const place = (entry, name) => JSON.parse(entry.scripted)[name];

  await t.test('nobody falls through or is thrown off', () => {
    for (const [seat, log] of logs.entries()) {
      const { player } = verdicts[seat].get(boarded);
      assert.equal(player.on, FERRY);
      for (const entry of [...log, ...verdicts[seat].values()]) {
        if (entry.tick >= boarded && entry.tick <= rode) assert.deepEqual(entry.player, player);
      }
    }
    // The ferry did leap, by the edits' amounts and its own 5 pixels or less.
    for (const [tick, dy] of [[edits[0], -150], [edits[1], 240]]) {
      const [before, after] = [tick - 1, tick].map((at) => place(verdicts[0].get(at), FERRY).y);
      assert.ok(Math.abs(after - before - dy) < 5, `from ${before} to ${after}`);
    }
  });

  await t.test('both browsers and the game server hold the same bits on every tick', (t) => {
    for (const [seat, log] of logs.entries()) {
      // A browser that is frozen for a second leaves out ticks, but no other may be missing.
      const span = last - log[0].tick + 1;
      assert.ok(log.length > 0.8 * span && log[0].tick < boarded, `${log.length} of ${span} ticks`);
      let corrected = 0;
      for (const entry of log) {
        const { scripted, revision, player } = verdicts[seat].get(entry.tick);
        assert.equal(entry.revision, revision, `${late[seat]} revisions came after their time`);
        assert.equal(entry.scripted, scripted);
        assert.equal(entry.scripted, verdicts[1 - seat].get(entry.tick)?.scripted ?? scripted);
        if (JSON.stringify(entry.player) !== JSON.stringify(player)) corrected++;
      }
      // Keys that a frozen browser sends too late are rightly overruled.
      assert.ok(corrected < 0.05 * span, `${corrected} predictions were wrong`);
      t.diagnostic(`player ${seat + 1}: ${log.length} of ${span} ticks, ${corrected} mispredicted`);
    }
  });

  await t.test('the lift is sent once, and starts on the same tick everywhere', () => {
    const trips = pages.map(({ traffic }) => traffic.filter(({ type }) => type === 'lift'));
    assert.equal(trips[0].length, 1);
    assert.deepEqual(trips[1], trips[0]);
    // The level has it wait for 700 ms at the bottom, which is at 600.
    const firstMove = (trips[0][0].startMs + 700) / 20 + 1;
    for (const log of [...logs, [...verdicts[0].values()]]) {
      assert.equal(log.find((entry) => place(entry, LIFT).y < 600 - 1e-3).tick, firstMove);
    }
    assert.equal(verdicts[0].get(last).player.on, LIFT);
  });

  await t.test("the scene hears the lift's bell once, as that arrives at the top", async () => {
    const { startMs } = pages[1].traffic.find(({ type }) => type === 'lift');
    await pages[1].waitForFunction(() => window.heard.some(({ target }) => target));
    const bells = await pages[1].evaluate(() => window.heard.filter(({ target }) => target));
    assert.deepEqual(bells.map(({ name, asset }) => [name, asset]), [['bell', LIFT]]);
    // It waits, and then goes 270 pixels at 130 a second.
    assert.ok(Math.abs(bells[0].serverMs - (startMs + 700 + 270 / 0.13)) < 0.01);
  });

  await t.test('no scripted position is in the traffic', (t) => {
    // Whole numbers are left out, since a tick or a count could equal one by chance.
    const scripted = new Set([...verdicts[0].values()]
      .flatMap((entry) => Object.values(JSON.parse(entry.scripted)))
      .flatMap((thing) => Array.isArray(thing) ? thing : [thing.x, thing.y])
      .filter((number) => number % 1));
    assert.ok(scripted.size > 1000);
    const traffic = pages.flatMap((page) => page.traffic);
    assert.deepEqual(numbersIn(traffic).filter((number) => scripted.has(number)), []);

    assert.deepEqual(new Set(traffic.map((message) => Object.keys(message).join(' '))), new Set([
      'tick keys', 'type seat clock curvecastUrl', 'type seats caught', 'type startMs instance',
    ]));
    // While the ferry carried them, all that was said of each rider was one unchanging state.
    for (const seat of [0, 1]) {
      const said = traffic.flatMap(({ seats }) => seats?.[seat] ?? [])
        .filter(({ tick }) => tick >= boarded && tick <= rode);
      assert.equal(new Set(said.map(({ player }) => JSON.stringify(player))).size, 1);
      assert.ok(Math.abs(said[0].player.x) < 56 && said[0].player.y === 0);
    }
    t.diagnostic(`${traffic.length} messages, against ${scripted.size} scripted coordinates`);
  });

  await t.test('each clock is within the error that it claims', async (t) => {
    for (const [seat, read] of clocks.entries()) {
      const { median, worst, doubt, claimed } = await read();
      assert.ok(worst - doubt <= claimed, `${worst} ms off`);
      t.diagnostic(`player ${seat + 1}: off by ${median.toFixed(1)} ms at the median and ` +
        `${worst.toFixed(1)} at worst, give or take ${doubt.toFixed(1)}; ` +
        `it claimed ${claimed.toFixed(0)} or more`);
    }
  });
}));
