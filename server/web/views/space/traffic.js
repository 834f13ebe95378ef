// Where movers and dollies are: sampled by the server a little ahead, and joined by straight lines.

import { clockOf } from '../../assets.js';
import { Errand } from './errand.js';
import { gap, mix } from './vectors.js';

/** @typedef {import('../../messages.js').Asset} Asset */
/**
 * @typedef {{value: number[], direction: number[], velocity: number[], time_ms: number[],
 *   distance: number[], lap: number[], travelled: number[], up: number[], fov: number[]
 *   }} Pose The columns of one sample.
 * @typedef {{serverMs: number, poses: Map<string, Pose>}} Instant
 */

// More than a poll and its reply take, and less than the lead of a publish.
const AHEAD_MS = 150;
const MOVER_COLUMNS = ['VALUE', 'DIRECTION', 'VELOCITY', 'TIME_MS', 'DISTANCE', 'LAP', 'TRAVELLED'];
const DOLLY_COLUMNS = ['VALUE', 'DIRECTION', 'TIME_MS', 'DISTANCE', 'UP', 'FOV'];

/** @param {Asset} asset */
function columnsOf({ mover, dolly }) {
  if (mover) return MOVER_COLUMNS;
  return dolly ? DOLLY_COLUMNS : ['VALUE', 'TIME_MS'];
}

/**
 * Whether a mover got from one sample to the next by a seek or a loop's return, not by travelling.
 * @param {Pose} from
 * @param {Pose} to
 * @param {number} mostMs The most that its clock can have run.
 */
function jumps(from, to, mostMs) {
  const elapsedMs = to.time_ms[0] - from.time_ms[0];
  if (elapsedMs < 0 || elapsedMs > 2 * mostMs) return true;
  const speed = Math.max(Math.hypot(...from.velocity), Math.hypot(...to.velocity));
  return from.lap[0] !== to.lap[0] && gap(from.value, to.value) > (1.5 * speed * elapsedMs) / 1000;
}

export class Traffic {
  /** @type {Asset[]} */
  #movers = [];
  /** @type {Map<Asset, string>} */
  #clocks = new Map();
  /** @type {Instant[]} In order of time. */
  #instants = [];
  #revision = 0;
  /** Whether nothing will change while the clocks read `#readings`. */
  #settled = false;
  #readings = '';
  #sampledRevision = '';
  #context;
  #errand;

  /** @param {import('../view.js').ViewContext} context */
  constructor(context) {
    this.#context = context;
    this.#errand = new Errand(() => this.#poll(), context.report);
  }

  /** @param {Asset[]} movers With any dollies, and the tracks that those look at. */
  refresh(movers) {
    this.#movers = movers;
    this.#clocks = new Map(movers.map((asset) => [asset, clockOf(this.#context.catalog, asset)]));
    for (const { revision } of this.#context.catalog.all()) {
      this.#revision = Math.max(this.#revision, Number(revision));
    }
    this.#settled = false;
  }

  frame() {
    const { time } = this.#context;
    const clocks = [...new Set(this.#clocks.values())];
    const readings = [time.scrubbing(), ...clocks.map((clock) => time.readingMs(clock))].join();
    if (readings !== this.#readings) this.#settled = false;
    this.#readings = readings;
    if (!this.#settled && this.#movers.length > 0) this.#errand.ask();
    this.#errand.frame();
  }

  /** @returns {{asset: Asset, pose: Pose}[]} */
  poses() {
    const { time } = this.#context;
    const nowMs = time.serverMs();
    while (this.#instants.length > 1 && this.#instants[1].serverMs <= nowMs) this.#instants.shift();
    const [last, next = last] = this.#instants;
    if (!last) return [];
    const spanMs = next.serverMs - last.serverMs;
    const share = spanMs > 0 ? Math.max(nowMs - last.serverMs, 0) / spanMs : 0;
    return this.#movers.flatMap((asset) => {
      const from = last.poses.get(asset.name);
      const to = next.poses.get(asset.name);
      if (!from) return [];
      const mostMs = spanMs * Math.max(time.rate(this.#clocks.get(asset)), 1);
      if (!to || jumps(from, to, mostMs)) return [{ asset, pose: from }];
      const value = mix(from.value, to.value, share);
      const direction = mix(from.direction, to.direction, share);
      const [up, fov] = [mix(from.up, to.up, share), mix(from.fov, to.fov, share)];
      return [{ asset, pose: { ...from, value, direction, up, fov } }];
    });
  }

  async #poll() {
    const { api, time } = this.#context;
    const [movers, readings, scrubbing] = [this.#movers, this.#readings, time.scrubbing()];
    const serverMs = time.serverMs() + AHEAD_MS;
    // While the page scrubs, one local clock stands in for all, and may play.
    const held = scrubbing && time.rate() === 0;
    const when = scrubbing ? { at: [time.readingMs() + time.rate() * AHEAD_MS] } : { now: true };
    const queries = movers.map((asset) =>
      ({ target: { name: asset.name }, columns: columnsOf(asset), ...when }));
    const moment = scrubbing ? {} : { server_ms: serverMs };
    const { stamp, results } = await api.call('Sample', { queries, moment });
    // A mover whose revision has not yet taken effect has no samples.
    /** @type {Map<string, Pose>} */
    const poses = new Map();
    movers.forEach(({ name }, i) => results[i].samples && poses.set(name, results[i].samples));

    // On a paused clock, a revision still has to take effect, and its blend to run out.
    const last = this.#instants.at(-1);
    const still = [...poses].every(([name, { value }]) => {
      const before = last?.poses.get(name);
      return before && gap(before.value, value) === 0;
    });
    const current = Number(stamp.revision) >= this.#revision;
    const rested = scrubbing || (still && current && this.#sampledRevision === stamp.revision);
    this.#sampledRevision = stamp.revision;
    this.#settled = rested && movers === this.#movers && readings === this.#readings;

    const nowMs = time.serverMs();
    if (held || !last) {
      this.#instants = [{ serverMs: nowMs, poses }];
    } else {
      // After a rest, the glide to the new sample begins now, and not back at the last.
      if (last.serverMs < nowMs) last.serverMs = nowMs;
      this.#instants.push({ serverMs: Math.max(serverMs, last.serverMs), poses });
    }
  }
}
