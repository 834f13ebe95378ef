// Where movers and dollies are on this frame, as the page's replica samples them.

import { CurvecastError, Motion } from '/package/api.js';

/** @typedef {import('../../messages.js').Asset} Asset */
/** @typedef {import('../../live/evaluator.js').Evaluator} Evaluator */
/**
 * @typedef {{value: number[], direction: number[], velocity: number[], distance: number[],
 *   lap: number[], travelled: number[], up: number[], fov: number[]
 *   }} Pose The columns of one sample.
 */

const MOVER_COLUMNS = ['VALUE', 'DIRECTION', 'VELOCITY', 'DISTANCE', 'LAP', 'TRAVELLED'];
const DOLLY_COLUMNS = ['VALUE', 'DIRECTION', 'DISTANCE', 'UP', 'FOV'];
/** @type {number[]} */
const NONE = [];
const motion = new Motion();

/** @param {Asset} asset */
function columnsOf({ mover, dolly }) {
  if (mover) return MOVER_COLUMNS;
  return dolly ? DOLLY_COLUMNS : ['VALUE'];
}

/**
 * Adds the poses of some assets. One whose revision has not yet taken effect has none.
 * @param {Map<string, Pose>} poses
 * @param {Evaluator} evaluator
 * @param {Asset[]} assets
 * @param {number | undefined} timeMs A time at which to take them as authored, in place of now.
 */
export function addPoses(poses, evaluator, assets, timeMs) {
  // A query for each of thousands of movers would cost more than drawing them.
  const quick = (/** @type {Asset} */ asset) => asset.mover && timeMs === undefined;
  const view = evaluator.now();
  for (const { name } of assets.filter(quick)) {
    try {
      view.move(name, motion);
    } catch (error) {
      // The revision in effect has no such mover yet.
      if (error instanceof CurvecastError) continue;
      throw error;
    }
    const { position, direction, velocity, distance, lap, travelled } = motion;
    poses.set(name, {
      value: position.slice(), direction: direction.slice(), velocity: velocity.slice(),
      distance: [distance], lap: [lap], travelled: [travelled], up: NONE, fov: NONE,
    });
  }
  const rest = assets.filter((asset) => !quick(asset));
  if (rest.length === 0) return;
  const when = timeMs === undefined ? { now: true } : { at: [timeMs] };
  const queries = rest.map((asset) =>
    ({ target: { name: asset.name }, columns: columnsOf(asset), ...when }));
  const { results } = evaluator.call('Sample', { queries });
  rest.forEach(({ name }, i) => results[i].samples && poses.set(name, results[i].samples));
}

export class MoverPoses {
  /** @type {Asset[]} */
  #assets = [];
  /** @type {Map<string, Pose>} */
  #poses = new Map();
  /** @type {{timeMs?: number, previewed?: object} | undefined} What `#poses` were taken for. */
  #taken;
  #context;

  /** @param {import('../view.js').ViewContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {Asset[]} assets Movers, dollies, and the tracks that those look at. */
  refresh(assets) {
    this.#assets = assets;
    this.#taken = undefined;
  }

  /** By name. */
  poses() {
    const { time, evaluator } = this.#context;
    const previewed = this.#context.previewed();
    // While the page scrubs, one local clock stands in for all.
    const timeMs = time.scrubbing() ? time.readingMs() : undefined;
    const same = this.#taken?.timeMs === timeMs && this.#taken?.previewed === previewed;
    if (timeMs !== undefined && same) return this.#poses;
    this.#taken = { timeMs, previewed };
    this.#poses = new Map();
    const drafted = (/** @type {Asset} */ { name }) => previewed?.specs.has(name);
    addPoses(this.#poses, evaluator(), this.#assets.filter((asset) => !drafted(asset)), timeMs);
    if (previewed) addPoses(this.#poses, previewed.evaluator, this.#assets.filter(drafted), timeMs);
    return this.#poses;
  }
}
