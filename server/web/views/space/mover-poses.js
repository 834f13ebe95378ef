// Where movers and dollies are on this frame, as the page's replica samples them.

import { CurvecastError, Motion } from '/package/api.js';
import { moveOntoDraft } from './draft-poses.js';
import { pathOf } from './paths.js';

/** @typedef {import('../../messages.js').Asset} Asset */
/** @typedef {import('../../live/evaluator.js').Evaluator} Evaluator */
/**
 * @typedef {{value: number[], direction: number[], velocity: number[], distance: number[],
 *   lap: number[], travelled: number[], u: number[], up: number[], fov: number[]
 *   }} Pose The columns of one sample.
 */

const MOVER_COLUMNS = ['VALUE', 'DIRECTION', 'VELOCITY', 'DISTANCE', 'LAP', 'TRAVELLED', 'U'];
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
 * @param {string} [clock] To play them by, in place of their own.
 */
export function addPoses(poses, evaluator, assets, timeMs, clock) {
  // A query for each of thousands of movers would cost more than drawing them.
  const quick = (/** @type {Asset} */ asset) => asset.mover && timeMs === undefined;
  const view = evaluator.now(clock);
  for (const { name } of assets.filter(quick)) {
    try {
      view.move(name, motion);
    } catch (error) {
      // The revision in effect has no such mover yet.
      if (error instanceof CurvecastError) continue;
      throw error;
    }
    const { position, direction, velocity, distance, lap, travelled, u } = motion;
    poses.set(name, {
      value: position.slice(), direction: direction.slice(), velocity: velocity.slice(),
      distance: [distance], lap: [lap], travelled: [travelled], u: [u], up: NONE, fov: NONE,
    });
  }
  const rest = assets.filter((asset) => !quick(asset));
  if (rest.length === 0) return;
  const when = timeMs === undefined ? { now: true } : { at: [timeMs] };
  const queries = rest.map((asset) =>
    ({ target: { name: asset.name }, columns: columnsOf(asset), ...when }));
  const { results } = evaluator.call('Sample', { queries, moment: clock && { clock } });
  rest.forEach(({ name }, i) => results[i].samples && poses.set(name, results[i].samples));
}

export class MoverPoses {
  /** @type {Asset[]} */
  #assets = [];
  /** @type {Map<string, Pose>} */
  #poses = new Map();
  /** @type {Asset[]} The movers that travel on the view's own path. */
  #onPath = [];
  /** @type {unknown[]} What `#poses` were taken for. */
  #taken = [];
  #context;

  /** @param {import('../view.js').ViewContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {import('./contents.js').Contents} contents */
  refresh({ movers, dollies, subject, path }) {
    this.#assets = [...movers, ...dollies, ...(subject?.track ? [subject] : [])];
    this.#onPath = movers.filter((mover) => pathOf(this.#context.catalog, mover) === path);
    this.#taken = [];
  }

  /**
   * By name.
   * @param {import('./draft-poses.js').Draft | undefined} draft Of the view's own path.
   */
  poses(draft) {
    const { time, evaluator } = this.#context;
    const clock = time.scrubbing() ? undefined : time.chosenClock();
    // A preview knows the phases of each mover's own clock alone.
    const previewed = clock ? undefined : this.#context.previewed();
    // While the page scrubs, one local clock stands in for all.
    const timeMs = time.scrubbing() ? time.readingMs() : undefined;
    const inputs = [timeMs, previewed, draft];
    const same = inputs.every((input, i) => input === this.#taken[i]);
    if (timeMs !== undefined && same) return this.#poses;
    this.#taken = inputs;
    this.#poses = new Map();
    const drafted = (/** @type {Asset} */ { name }) => previewed?.specs.has(name);
    const stored = this.#assets.filter((asset) => !drafted(asset));
    addPoses(this.#poses, evaluator(), stored, timeMs, clock);
    if (previewed) addPoses(this.#poses, previewed.evaluator, this.#assets.filter(drafted), timeMs);
    if (draft) {
      const left = this.#onPath.filter((asset) => !drafted(asset));
      moveOntoDraft(evaluator(), left.flatMap(({ name }) => this.#poses.get(name) ?? []), draft);
    }
    return this.#poses;
  }
}
