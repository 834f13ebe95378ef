// How a player moves. The game server and the browser run this same step, and it uses only exactly
// rounded arithmetic, so the same keys in the same world give the same bits.

import { TICK_MS } from './protocol.js';

/** @import {Ledge, World} from './world.js' */

export const LEFT = 1;
export const RIGHT = 2;
export const JUMP = 4;

// Speeds are in pixels a second, and accelerations in pixels a second each second.
const SECONDS = TICK_MS / 1000;
const RUN_SPEED = 230;
const RUN_ACCELERATION = 2200;
const JUMP_SPEED = 620;
const FALL_SPEED = 760;
const GRAVITY = 1750;
/** How far a player can overhang an edge, or step up onto one. */
const REACH = 9;
/** A jump counts if it is pressed this many ticks before landing, or after running off an edge. */
const GRACE_TICKS = 5;
const ABYSS_Y = 960;

/**
 * @typedef {object} Player
 * @property {string | null} on The ledge underfoot, or null in the air.
 * @property {number} x Of the feet. On a ledge it counts from that ledge's middle, so the ledge
 *   carries its rider wherever an edit takes it, and a rider's state says nothing of where that is.
 * @property {number} y Of the feet, downwards. 0 on a ledge.
 * @property {number} vx
 * @property {number} vy
 * @property {number} drift The sideways speed of the ledge that was jumped from.
 * @property {number} facing 1 or -1.
 * @property {number} airTicks Since last standing. A jump uses up the grace.
 * @property {number} jumpTicks For how long the jump key has been held.
 * @property {string} home The last island stood on, to come back to after a fall.
 */

/** @type {(home: string, x?: number) => Player} */
export const spawn = (home, x = 0) => ({
  on: home, x, y: 0, vx: 0, vy: 0, drift: 0, facing: 1, airTicks: 0, jumpTicks: 0, home,
});

/** @type {(ledge: Ledge, x: number) => number} */
const surface = (ledge, x) => ledge.y + ledge.slope * (x - ledge.x);

/** @type {(value: number, limit: number) => number} */
const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));

/**
 * Where a player's feet are in the level.
 * @param {Player} player
 * @param {World} world
 */
export function feet({ on, x, y }, world) {
  const ledge = on && world.ledges.get(on);
  return ledge ? { x: ledge.x + x, y: surface(ledge, ledge.x + x) } : { x, y };
}

/**
 * The player one tick later.
 * @param {Player} player
 * @param {number} keys A sum of LEFT, RIGHT and JUMP.
 * @param {World} before The world at the last tick.
 * @param {World} world The world at this one.
 * @returns {Player}
 */
export function step(player, keys, before, world) {
  const ledge = player.on ? world.ledges.get(player.on) : undefined;
  if (player.on ? !ledge : player.y > ABYSS_Y) {
    return spawn(world.ledges.has(player.home) ? player.home : world.level.start);
  }

  const next = { ...player };
  const direction = (keys & RIGHT ? 1 : 0) - (keys & LEFT ? 1 : 0);
  next.facing = direction || player.facing;
  next.vx += clamp(direction * RUN_SPEED - player.vx, RUN_ACCELERATION * SECONDS);
  next.x += (next.vx + player.drift) * SECONDS;
  next.jumpTicks = keys & JUMP ? player.jumpTicks + 1 : 0;
  const jumps = next.jumpTicks > 0 && next.jumpTicks <= GRACE_TICKS &&
    player.airTicks < GRACE_TICKS;

  if (ledge) {
    if (!jumps && Math.abs(next.x) <= ledge.width / 2 + REACH) return next;
    Object.assign(next, feet(next, world), { on: null, drift: clamp(ledge.vx, RUN_SPEED) });
  }

  next.airTicks += 1;
  if (jumps) Object.assign(next, { vy: -JUMP_SPEED, airTicks: GRACE_TICKS });
  // Letting go of the key cuts a jump short.
  const gravity = next.vy < 0 && !(keys & JUMP) ? 2.5 * GRAVITY : GRAVITY;
  next.vy = Math.min(next.vy + gravity * SECONDS, FALL_SPEED);
  next.y += next.vy * SECONDS;

  // Heights are taken above each ledge as it was then, so that a rising one cannot slip past.
  const from = feet(player, before);
  for (const [name, below] of world.ledges) {
    if (jumps || Math.abs(next.x - below.x) > below.width / 2 + REACH) continue;
    const heightBefore = surface(before.ledges.get(name) ?? below, from.x) - from.y;
    const height = surface(below, next.x) - next.y;
    if (heightBefore >= -REACH && height <= 0 && height <= heightBefore) {
      const home = world.level.islands.has(name) ? name : player.home;
      return { ...next, on: name, x: next.x - below.x, y: 0, vy: 0, drift: 0, airTicks: 0, home };
    }
  }
  return next;
}

/**
 * The names of the fireflies that a player touches.
 * @param {Player} player
 * @param {World} world
 */
export function touched(player, world) {
  const { x, y } = feet(player, world);
  return [...world.fireflies]
    .filter(([, [flyX, flyY]]) => Math.abs(flyX - x) < 22 && flyY < y + 8 && flyY > y - 50)
    .map(([name]) => name);
}
