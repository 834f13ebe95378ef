// What the level is made of. An asset's label "role" says what it is to the game, so a designer can
// add islands, platforms and fireflies while people play.

/** @import {View} from 'curvecast' */
/** @import {Ledge} from './world.js' */

export const FOLDER = 'isles';

/**
 * @typedef {object} Island A spline whose first two points are the ends of the ground.
 * @property {number[][]} outline
 * @property {Ledge} ledge
 * @property {{kind: string, x: number, y: number}[]} things What its label "has" puts on it.
 */

/**
 * @typedef {object} Level
 * @property {Map<string, Island>} islands
 * @property {Map<string, {role: string, width: number, path: string}>} movers
 * @property {string} start The island that players begin on.
 */

/** @type {(outline: number[][], has: string) => Island} */
function readIsland(outline, has) {
  const [[x0, y0], [x1, y1]] = outline;
  const width = Math.abs(x1 - x0);
  const slope = width < 1 ? 0 : (y1 - y0) / (x1 - x0);
  const ledge = { x: (x0 + x1) / 2, y: (y0 + y1) / 2, width, slope, vx: 0 };
  const things = has.split(' ').map((kind, i, kinds) => {
    const offset = ((i + 0.5) / kinds.length - 0.5) * width;
    return { kind, x: ledge.x + offset, y: ledge.y + slope * offset };
  });
  return { outline, ledge, things };
}

/**
 * @param {View} view
 * @returns {Level}
 */
export function readLevel(view) {
  /** @type {Level} */
  const level = { islands: new Map(), movers: new Map(), start: `${FOLDER}/home` };
  const names = view.query('List', { prefix: FOLDER }).assets.map(({ name }) => name);
  for (const { spec } of view.query('Get', { names }).assets) {
    if (!spec?.labels.role || !view.has(spec.name)) continue;
    if (view.describe(spec.name).dimensions !== 2) continue;
    const { name, spline, mover, labels: { role, has = '', width } } = spec;
    if (spline && role === 'island') {
      level.islands.set(name, readIsland(spline.points.map(({ position }) => position), has));
    } else if (mover) {
      const path = mover.spline.replace(/^\.\//, name.replace(/[^/]*$/, ''));
      const fitted = Math.min(Math.max(Number(width) || 80, 50), 600);
      level.movers.set(name, { role, path, width: fitted });
    }
  }
  return level;
}
