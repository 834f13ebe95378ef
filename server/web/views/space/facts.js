// The figures that the spatial view gives the side panel.

import { brief } from '../../numbers.js';
import { words } from './draw-rig.js';
import { PROFILES } from './reshape.js';

/** @typedef {[string, string][]} Facts */

const KINDS = {
  CATMULL_ROM: 'Catmull-Rom',
  LINEAR: 'linear',
  QUADRATIC: 'quadratic',
  CUBIC: 'cubic',
  BEZIER: 'Bézier',
  HERMITE: 'Hermite',
  BSPLINE: 'B-spline',
};

/** @param {number[]} vector */
const listed = (vector, between = ', ') => vector.map((value) => brief(value)).join(between);

/**
 * @param {import('../../messages.js').CameraRig} rig
 * @returns {Facts}
 */
export function rigFacts(rig) {
  return [
    ['View', listed(rig.view_size, ' × ')],
    ['Box', listed(rig.box_size, ' × ') || 'none'],
    ['Half-life', `${brief(rig.half_life_ms)} ms`],
    ['First mode', words(rig.mode)],
    ['Triggers', String(rig.triggers.length)],
  ];
}

/**
 * @param {import('../../messages.js').Mover} mover
 * @param {string} spline Its full name.
 * @param {import('./traffic.js').Pose | undefined} pose
 * @param {number} phaseMs
 * @returns {Facts}
 */
export function moverFacts({ wrap }, spline, pose, phaseMs) {
  const off = `${brief(Math.abs(phaseMs), 4)} ms ${phaseMs > 0 ? 'ahead' : 'behind'}`;
  return [
    ['Spline', spline],
    ['Wrap', words(wrap)],
    ['Lap', pose ? String(pose.lap[0] + 1) : ''],
    ['Distance', pose ? brief(pose.distance[0], 4) : ''],
    ['Speed', pose ? `${brief(Math.hypot(...pose.velocity), 3)} /s` : ''],
    ['Timetable', Math.abs(phaseMs) < 0.0005 ? 'on time' : off],
  ];
}

/**
 * @param {import('../../messages.js').Spline} spline
 * @param {number | undefined} length
 * @param {number | undefined} selected The index of a point.
 * @returns {Facts}
 */
export function splineFacts({ kind, closed, points }, length, selected) {
  /** @type {Facts} */
  const facts = [
    ['Curve', `${points[0].position.length}D ${KINDS[kind]}${closed ? ', closed' : ''}`],
    ['Points', points.length.toLocaleString('en')],
    ['Length', length === undefined ? '' : brief(length)],
  ];
  const point = points[selected ?? -1];
  if (!point) return facts;
  facts.push([`Point ${selected}`, listed(point.position)]);
  if (point.tangent.length > 0) facts.push(['Tangent', listed(point.tangent)]);
  for (const field of PROFILES) {
    const value = point[field];
    const label = field[0].toUpperCase() + words(field.slice(1));
    if (value !== undefined) facts.push([label, brief(value)]);
  }
  return facts;
}
