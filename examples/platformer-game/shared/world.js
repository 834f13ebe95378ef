// Where everything scripted is at an instant. Each machine works this out from its own replica, and
// all get the same bits, so none of it is ever sent.

import { CurvecastError } from 'curvecast';

import { readLevel } from './level.js';

/** @import {Instance, Replica, View} from 'curvecast' */
/** @import {Level} from './level.js' */

/**
 * @typedef {object} Ledge Something to stand on, which can be jumped through from below.
 * @property {number} x Of its middle.
 * @property {number} y
 * @property {number} width
 * @property {number} slope
 * @property {number} vx
 */

/**
 * @typedef {object} World
 * @property {View} view
 * @property {Level} level
 * @property {Map<string, Ledge>} ledges
 * @property {Map<string, number[]>} fireflies
 * @property {boolean} liftRuns
 */

/** The level, played by one match's clock. */
export class Stage {
  /** @type {{instance: Instance, startMs: number} | null} The lift's latest trip. */
  lift = null;
  /** @type {Map<number, Level>} By revision. */
  #levels = new Map();

  /**
   * @param {Replica} replica
   * @param {string} clock
   */
  constructor(replica, clock) {
    this.replica = replica;
    this.clock = clock;
    this.close = replica.onUpdate(() => this.#levels.clear());
  }

  /**
   * @param {number} serverMs
   * @returns {World}
   */
  at(serverMs) {
    const view = this.replica.at(serverMs, { clock: this.clock });
    const level = this.#levels.get(view.revision) ?? readLevel(view);
    this.#levels.set(view.revision, level);

    const trip = this.#trip(view);
    const world = { view, level, ledges: new Map(), fireflies: new Map(), liftRuns: !!trip };
    for (const [name, { ledge }] of level.islands) world.ledges.set(name, ledge);
    for (const [name, { role, width }] of level.movers) {
      if (role === 'firefly') {
        world.fireflies.set(name, view.value(name));
      } else {
        const { position: [x, y], velocity: [vx] } = role !== 'lift' ? view.move(name) :
          trip ?? { position: view.valueAt(name, 0), velocity: [0] };
        world.ledges.set(name, { x, y, width, slope: 0, vx });
      }
    }
    return world;
  }

  /** The lift's motion, unless it is parked. @param {View} view */
  #trip(view) {
    if (!this.lift || view.serverMs < this.lift.startMs) return null;
    try {
      const motion = view.move(this.lift.instance);
      return motion.done ? null : motion;
    } catch (error) {
      // The lift has been deleted, or its last trip was hundreds of edits ago.
      if (error instanceof CurvecastError) return null;
      throw error;
    }
  }
}
