// The figures that the spatial view gives the side panel.

import { WAITING_FACT, resolve } from '../../assets.js';
import { brief } from '../../numbers.js';
import { words } from './draw-rig.js';
import { tieText } from './junctions.js';

/** @typedef {[string, string][]} Facts */
/** @typedef {import('../../messages.js').Asset} Asset */
/** @typedef {import('./mover-poses.js').Pose} Pose */

const PROFILES = /** @type {const} */ (['width_left', 'width_right', 'roll']);
const MOST_LISTED_LEGS = 20;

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
  /** @type {Facts} */
  const facts = [
    ['View', listed(rig.view_size, ' × ')],
    ['Box', listed(rig.box_size, ' × ') || 'none'],
    ['Half-life', `${brief(rig.half_life_ms)} ms`],
    ['First mode', words(rig.mode)],
    ['Triggers', String(rig.triggers.length)],
  ];
  if (!rig.framing) return facts;
  const { margin, min_scale = 1, max_scale } = rig.framing;
  const most = max_scale === undefined ? 'or more' : `to ${brief(max_scale)}`;
  return [...facts, ['Framing', `margin ${brief(margin)}, view × ${brief(min_scale)} ${most}`]];
}

/**
 * @param {import('../../messages.js').Drive} drive
 * @returns {Facts}
 */
function driveFacts({ top_speed, acceleration, braking = acceleration, cornering, limit }) {
  /** @type {Facts} */
  const facts = [
    ['Top speed', `${brief(top_speed)} /s${limit && `, or the channel “${limit}”`}`],
    ['Speeds up', `${brief(acceleration)} /s²`],
    ['Brakes', `${brief(braking)} /s²`],
  ];
  return cornering === undefined ? facts : [...facts, ['Corners', `${brief(cornering)} /s²`]];
}

/**
 * @param {Asset} asset
 * @param {Asset} head The mover that it has its path and timing from.
 * @param {Pose | undefined} pose
 * @param {number} phaseMs
 * @param {Asset | undefined} path
 * @returns {Facts}
 */
export function moverFacts({ name, mover }, head, pose, phaseMs, path) {
  if (!mover || !head.mover) return [];
  const { follows } = mover;
  const { wrap, drive, wait_to_play, route } = head.mover;
  const off = `${brief(Math.abs(phaseMs), 4)} ms ${phaseMs > 0 ? 'ahead' : 'behind'}`;
  /** @type {Facts} */
  const facts = [[path?.route ? 'Route' : 'Spline', route ? 'inline' : (path?.name ?? '')]];
  if (follows) {
    facts.push(['Follows', resolve(name, follows.mover)], ['Behind', brief(follows.behind)]);
  }
  return [
    ...facts,
    ['Wrap', words(wrap)],
    ['Lap', pose ? String(pose.lap[0] + 1) : ''],
    ['Distance', pose ? brief(pose.distance[0], 4) : ''],
    ['Travelled', pose ? brief(pose.travelled[0], 5) : ''],
    ['Speed', pose ? `${brief(Math.hypot(...pose.velocity), 3)} /s` : ''],
    wait_to_play ? WAITING_FACT : ['Timetable', Math.abs(phaseMs) < 0.0005 ? 'on time' : off],
    ...(drive && !follows ? driveFacts(drive) : []),
  ];
}

/**
 * @param {Asset} asset
 * @param {Pose | undefined} pose
 * @returns {Facts}
 */
export function dollyFacts({ name, dolly }, pose) {
  if (!dolly) return [];
  const { mover, spline, look_at, look_at_point, fov_track, fov_channel } = dolly;
  const subject = resolve(name, look_at) || listed(look_at_point) || 'along its rail';
  /** @type {Facts} */
  const facts = [
    [mover ? 'Rides' : 'Rail', resolve(name, mover ?? spline ?? '')],
    ['Looks at', subject],
    ['Distance', pose ? brief(pose.distance[0], 4) : ''],
    ['Field of view', pose ? `${brief((pose.fov[0] * 180) / Math.PI, 3)}°` : ''],
  ];
  if (fov_track) facts.push(['Lens', resolve(name, fov_track)]);
  if (fov_channel) facts.push(['Lens', `the channel “${fov_channel}”`]);
  return facts;
}

/**
 * @param {Asset} path
 * @param {number | undefined} length
 * @param {boolean} withLegs
 * @returns {Facts}
 */
export function routeFacts({ name, route }, length, withLegs) {
  if (!route) return [];
  const { legs, closed } = route;
  /** @type {Facts} */
  const rows = legs.slice(0, withLegs ? MOST_LISTED_LEGS : 0).map(({ spline, reverse }, i) =>
    [`Leg ${i}${reverse ? ', back' : ''}`, resolve(name, spline)]);
  return [
    ['Legs', `${legs.length.toLocaleString('en')}${closed ? ', closed' : ''}`],
    ['Length', length === undefined ? '' : brief(length)],
    ...rows,
  ];
}

/**
 * @param {string} name
 * @param {import('../../messages.js').Spline} spline With a position for each junction.
 * @param {number | undefined} length
 * @param {number | undefined} selected The index of a point.
 * @returns {Facts}
 */
export function splineFacts(name, { kind, closed, points }, length, selected) {
  /** @type {Facts} */
  const facts = [
    ['Curve', `${points[0].position.length}D ${KINDS[kind]}${closed ? ', closed' : ''}`],
    ['Points', points.length.toLocaleString('en')],
    ['Length', length === undefined ? '' : brief(length)],
  ];
  const point = points[selected ?? -1];
  if (!point) return facts;
  facts.push([`Point ${selected}`, listed(point.position)]);
  if (point.on) facts.push(['Junction on', tieText(name, point.on)]);
  if (point.tangent.length > 0) facts.push(['Tangent', listed(point.tangent)]);
  for (const field of PROFILES) {
    const value = point[field];
    const label = field[0].toUpperCase() + words(field.slice(1));
    if (value !== undefined) facts.push([label, brief(value)]);
  }
  for (const [channel, value] of Object.entries(point.channels).sort()) {
    facts.push([`“${channel}”`, brief(value)]);
  }
  return facts;
}
