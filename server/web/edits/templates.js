// What a new asset of each kind starts as.

import { referenceTo } from './references.js';

/** @import {Asset, Kind} from '../messages.js' */

/**
 * @typedef {object} Template
 * @property {string} title
 * @property {string} leaf The name that is offered.
 * @property {Kind[]} [on] The kinds of asset that it can be built on, if it needs one.
 * @property {number} [dimensions] Those that this asset must have.
 * @property {(reference: string, base: Asset) => object} make The spec, without its name.
 */

/** @param {number[][]} positions */
const spline = (positions) => ({ spline: { points: positions.map((position) => ({ position })) } });

/** @type {(values: number[][], fields?: object) => object} */
const track = (values, fields) =>
  ({ track: { keys: values.map((value, i) => ({ time_ms: 1000 * i, value })), ...fields } });

/** @type {Template[]} */
export const TEMPLATES = [
  { title: '2D spline', leaf: 'path', make: () => spline([[0, 0], [150, 80], [300, 0]]) },
  { title: '3D spline', leaf: 'path', make: () => spline([[0, 0, 0], [15, 3, 8], [30, 0, 0]]) },
  {
    title: 'Mover', leaf: 'mover', on: ['spline', 'route'],
    make: (path) => ({ mover: { spline: path, duration_ms: 4000, wrap: 'LOOP' } }),
  },
  {
    title: 'Route', leaf: 'route', on: ['spline', 'route'],
    make: (path) => ({ route: { legs: [{ spline: path }] } }),
  },
  { title: 'Track', leaf: 'track', make: () => track([[0], [1]]) },
  {
    title: 'Rotation track', leaf: 'turn',
    make: () => track([[0, 0, 0, 1], [0, Math.SQRT1_2, 0, Math.SQRT1_2]], { rotation: true }),
  },
  {
    title: 'Frame track', leaf: 'frames',
    make: () => ({ frame_track: { wrap: 'LOOP', strip: { count: 4, frame_ms: 100 } } }),
  },
  {
    title: 'Camera rig', leaf: 'camera',
    make: () => ({ camera_rig: { view_size: [320, 180], box_size: [60, 40], half_life_ms: 100 } }),
  },
  {
    title: 'Dolly', leaf: 'dolly', on: ['mover', 'spline', 'route'], dimensions: 3,
    make: (ride, base) =>
      ({ dolly: base.mover ? { mover: ride } : { spline: ride, look_at_point: [0, 0, 0] } }),
  },
  { title: 'Sequence', leaf: 'sequence', make: () => ({ sequence: {} }) },
  { title: 'Clock', leaf: 'clock', make: () => ({ clock: {} }) },
];

/**
 * @param {Template} template
 * @param {string} name
 * @param {Asset} [base] What it is built on.
 */
export function specFrom({ make }, name, base) {
  const reference = base ? referenceTo(name, base.name) : '';
  return /** @type {Asset} */ ({ name, ...make(reference, /** @type {Asset} */ (base)) });
}
