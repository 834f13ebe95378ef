// The frames of a camera rig behind a mover or a group, baked a little ahead of the clock.

import { clockOf, leaderOf, waitsToPlay } from '../../assets.js';
import { PacedWork } from './paced-work.js';
import { phaseMs } from './phase.js';
import { mix, unpack } from './vectors.js';

/** @typedef {import('../../messages.js').Asset} Asset */
/**
 * @typedef {{timeMs: number, corner: number[], box: number[], scale: number, mode: string}} Shot
 */

const FPS = 60;
const MOST_FRAMES = 4000;
const AHEAD_MS = 2000;
// After this many half-lives, the view has arrived.
const SETTLING_HALF_LIVES = 30;

export class CameraFrames {
  /** @type {Shot[]} In order of time. */
  #shots = [];
  /** @type {object | undefined} The camera after the last shot, unless an edit has outdated it. */
  #state;
  /** @type {Asset | undefined} */
  #mover;
  /** @type {Asset[]} `#mover`, and any others that the rig frames with it. */
  #group = [];
  #span = { startMs: -Infinity, endMs: Infinity, passMs: 0 };
  #inputs = '';
  #context;
  #work;

  /** @param {import('../view.js').ViewContext} context */
  constructor(context) {
    this.#context = context;
    this.#work = new PacedWork(() => this.#bake(), context.report);
  }

  /** @param {import('./contents.js').Contents} contents */
  refresh({ rig, lead, followed }) {
    const { catalog, name } = this.#context;
    this.#mover = rig && lead;
    this.#group = followed;
    const inputs = [name, ...followed.map((mover) => mover.name)]
      .map((input) => catalog.get(input))
      .map((stored) => `${stored?.spec.name} ${stored?.revision} ${stored?.edit?.revision}`)
      .concat(String(phaseMs(this.#context, lead)))
      .join();
    if (inputs === this.#inputs) return;
    this.#inputs = inputs;
    this.#state = undefined;
    if (this.#mover) this.#work.ask();
    else this.#shots = [];
  }

  /** @returns {Shot | undefined} What the camera shows now. */
  frame() {
    if (!this.#mover) return undefined;
    const { timeMs, aheadMs } = this.#playhead();
    const shots = this.#shots;
    const neededMs = Math.min(timeMs + aheadMs / 2, this.#span.endMs);
    const covered = shots[0]?.timeMs <= timeMs && neededMs <= shots[shots.length - 1].timeMs;
    if (!covered && !this.#work.busy) this.#work.ask();
    this.#work.frame();

    const after = shots.findIndex((shot) => shot.timeMs > timeMs);
    if (after <= 0) return shots.at(after);
    const [from, to] = [shots[after - 1], shots[after]];
    const share = (timeMs - from.timeMs) / (to.timeMs - from.timeMs);
    const corner = mix(from.corner, to.corner, share);
    const [scale] = mix([from.scale], [to.scale], share);
    return { ...from, corner, scale, box: mix(from.box, to.box, share) };
  }

  #playhead() {
    const { time, catalog } = this.#context;
    const clock = time.chosenClock() ?? (this.#mover && clockOf(catalog, this.#mover));
    const { startMs, endMs } = this.#span;
    // A bake is of the mover as authored.
    const rests = this.#mover && waitsToPlay(catalog, this.#mover) && !time.scrubbing();
    const playedMs =
      rests ? startMs : time.readingMs(clock) + phaseMs(this.#context, this.#mover);
    return {
      timeMs: Math.min(Math.max(playedMs, startMs), endMs),
      aheadMs: AHEAD_MS * Math.max(time.rate(clock), 1),
    };
  }

  /** @param {Asset} asset */
  async #measure(asset) {
    const { api, catalog } = this.#context;
    const { name, mover } = leaderOf(catalog, asset);
    const { start_ms: startMs, duration_ms } = await api.call('Measure', { target: { name } });
    const passes = mover?.wrap === 'CLAMP' ? 1 : mover?.repeat || Infinity;
    const halfLifeMs = catalog.get(this.#context.name)?.spec.camera_rig?.half_life_ms ?? 0;
    const endMs = startMs + (passes * duration_ms || 0) + SETTLING_HALF_LIVES * halfLifeMs;
    return { startMs, endMs, passMs: duration_ms };
  }

  async #bake() {
    const [mover, group, inputs] = [this.#mover, this.#group, this.#inputs];
    if (!mover) return;
    if (!this.#state) {
      const spans = await Promise.all(group.map((member) => this.#measure(member)));
      this.#span = {
        startMs: Math.min(...spans.map((span) => span.startMs)),
        endMs: Math.max(...spans.map((span) => span.endMs)),
        passMs: Math.max(...spans.map((span) => span.passMs)),
      };
    }
    const { timeMs, aheadMs } = this.#playhead();
    const { startMs, passMs } = this.#span;
    const lastMs = this.#shots.at(-1)?.timeMs ?? NaN;
    const goesOn = this.#state && this.#shots[0].timeMs <= timeMs && timeMs <= lastMs + aheadMs;
    // A camera's mode depends on its past. After hours of laps, the last two to four stand for it.
    const roundMs = 2 * passMs || 1;
    const skippedMs = Math.max(Math.floor((timeMs - startMs) / roundMs) - 1, 0) * roundMs;
    const fromMs = goesOn ? lastMs : startMs + skippedMs;
    const toMs = Math.max(timeMs, fromMs) + aheadMs;
    const pieces = await this.#context.api.collect('BakeCamera', {
      rig: { name: this.#context.name },
      follow: { name: mover.name },
      also_follow: group.slice(1).map(({ name }) => ({ name })),
      fps: Math.min(FPS, (1000 * MOST_FRAMES) / (toMs - fromMs)),
      from_ms: fromMs,
      to_ms: toMs,
      state: goesOn ? this.#state : undefined,
    });
    if (inputs !== this.#inputs) return;
    const shots = pieces.flatMap(({ frames }) => {
      const [corners, boxes] = [unpack(frames.corner, 2), unpack(frames.box, 2)];
      return corners.map((corner, i) => {
        const scale = frames.scale[i] ?? 1;
        return { timeMs: frames.time_ms[i], corner, box: boxes[i], scale, mode: frames.mode[i] };
      });
    });
    this.#shots = goesOn ? this.#shots.slice(-MOST_FRAMES, -1).concat(shots) : shots;
    this.#state = pieces.at(-1).state;
  }
}
