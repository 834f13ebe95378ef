import assert from 'node:assert/strict';
import { test } from 'node:test';

import { feet, JUMP, RIGHT, spawn, step } from '../../examples/platformer-game/shared/player.js';

/** A world of an island far away, and one platform. */
function world(deck) {
  const flat = { x: 0, y: 0, width: 100, slope: 0, vx: 0 };
  const ledges = new Map([['home', { ...flat, x: -5000 }], ['deck', { ...flat, ...deck }]]);
  return { ledges, level: { islands: new Map([['home', {}]]), start: 'home' } };
}

/** The player at each tick. `deck` and `keys` are functions of the tick. */
function play(player, ticks, deck, keys = () => 0) {
  return Array.from({ length: ticks },
    (_, tick) => (player = step(player, keys(tick), world(deck(tick)), world(deck(tick + 1)))));
}

const rider = { ...spawn('home'), on: 'deck' };
const still = () => ({});

test('a platform that rises by more than its own height in a tick catches a falling player', () => {
  const falling = { ...rider, on: null, y: -300, vy: 700, airTicks: 20 };
  assert.equal(play(falling, 6, (tick) => ({ y: -80 * tick })).at(-1).on, 'deck');
});

test('a jump on a moving platform comes down where it began', () => {
  const states = play(rider, 50, (tick) => ({ x: 3 * tick, vx: 150 }), () => JUMP);
  assert.equal(states[10].on, null);
  assert.equal(states.at(-1).on, 'deck');
  assert.ok(Math.abs(states.at(-1).x) < 1e-9);
});

test('a held jump is as high as v * v / 2g, and a tap is lower', () => {
  const height = (keys) => -Math.min(...play(rider, 50, still, keys).map(({ y }) => y));
  assert.ok(Math.abs(height(() => JUMP) - 620 ** 2 / 3500) < 620 * 0.02);
  assert.ok(height((tick) => tick === 0 ? JUMP : 0) < 60);
});

test('a rider follows a slope', () => {
  assert.deepEqual(feet({ ...rider, x: 20 }, world({ x: 7, y: 50, slope: 0.5 })), { x: 27, y: 60 });
});

test('a player who falls, or whose platform is deleted, is back on the last island', () => {
  assert.ok(play(rider, 120, still, () => RIGHT).some(({ on }) => on === 'home'));
  assert.equal(step({ ...rider, on: 'gone' }, 0, world(), world()).on, 'home');
});
