// All that the game sends, as JSON over a WebSocket at /play?match=NAME.

/** @import {Player} from './player.js' */

/** Tick n is at server time n * TICK_MS, on every machine. */
export const TICK_MS = 20;
/** How long the game server waits for a player's keys, before it takes none to be pressed. */
export const PATIENCE_TICKS = 50;
/** How far back a replica must be able to look. */
export const HISTORY_MS = 5 * PATIENCE_TICKS * TICK_MS;

/**
 * @typedef {{tick: number, keys: number[]}} Input From a browser: its keys from `tick` on.
 *
 * @typedef {{type: 'welcome', seat: number, clock: string, curvecastUrl: string}} Welcome
 * @typedef {{type: 'state', seats: (Seen | null)[], caught: string[]}} State Sent on each tick.
 * @typedef {{tick: number, player: Player}} Seen
 * @typedef {{type: 'lift', startMs: number, instance: number[]}} Lift Sent once for each trip.
 * @typedef {{type: 'problem', text: string}} Problem The last message.
 * @typedef {Welcome | State | Lift | Problem} Message To a browser.
 */
