// What is drawn of the path in view, besides its curve: length, ticks, markers, edges.

import { multiples, roundStep } from '../../numbers.js';
import { namedPlacesOf, samplePlaces } from './named-places.js';
import { nearestOn, visibleRuns } from './polyline.js';
import { unpack } from './vectors.js';

/** @typedef {import('../view.js').Api} Api */
/** @typedef {import('./curve.js').Curve} Curve */
/** @typedef {import('./viewport.js').Viewport} Viewport */
/** @typedef {import('./named-places.js').Place} Place */
/** @typedef {import('../../messages.js').Asset} Asset */

/**
 * @typedef {object} PathDetails
 * @property {Curve} curve
 * @property {{length: number, segment_count: number}} measure
 * @property {Place[]} ticks
 * @property {Place[]} arrows Halfway between the ticks.
 * @property {(Place & {name: string})[]} markers
 * @property {(Place & {name: string})[]} legs Where each leg of a route begins, and its spline.
 * @property {{left: number[][], right: number[][]} | undefined} ribbon
 */

const TICK_SPACING_PX = 70;
const MOST_TICKS = 60;
const SECTION_SPACING_PX = 5;
const MOST_SECTIONS = 8192;
const MOST_PREVIEW_SECTIONS = 1024;

/**
 * Round distances on the stretches that are in view, and those halfway between them.
 * @param {import('./curve.js').Line} line
 * @param {number} length
 * @param {Viewport} viewport
 */
function tickDistances({ positions, distances }, length, viewport) {
  /** @type {(i: number, share: number) => number} */
  const along = (i, share) =>
    distances[i] + share * (Math.min(distances[i + 1], length) - distances[i]);
  const spans = visibleRuns(positions, viewport).map((run) => [
    along(run.first, run.enter),
    along(run.last - 1, run.leave),
  ]);
  const seen = spans.reduce((sum, [from, to]) => sum + to - from, 0);
  const step = roundStep(Math.max(TICK_SPACING_PX / viewport.scale, seen / MOST_TICKS));
  const every = (/** @type {number} */ offset) =>
    spans.flatMap(([from, to]) =>
      multiples(from - offset, to - offset, step).map((distance) => distance + offset),
    );
  return { ticks: every(0), arrows: every(step / 2) };
}

/**
 * A test of whether a place on a line is drawn where no earlier part of the line is.
 * @param {import('./curve.js').Line} line
 * @param {Viewport} viewport
 */
function firstPasses({ positions, distances }, viewport) {
  const pixels = positions.map((position) => viewport.project(position));
  return (/** @type {Place} */ { position, distance }) => {
    const pixel = viewport.project(position);
    const before = distance - TICK_SPACING_PX / viewport.scale;
    for (let i = 1; distances[i] < before; i++) {
      if (nearestOn(pixels[i - 1], pixels[i], pixel).pixels < 1) return false;
    }
    return true;
  };
}

/** @param {Asset} path */
export function hasWidths({ spline }) {
  return spline?.points.some((point) => point.width_left || point.width_right) ?? false;
}

/**
 * @param {Api} api
 * @param {Curve} curve
 * @param {number} lengthPx
 * @param {PathDetails['ribbon']} [known] Kept if it is fine enough.
 */
export async function bakeRibbon(api, { target, name, whole }, lengthPx, known) {
  if (lengthPx === 0 || ![2, 3].includes(whole?.positions[0].length ?? 0)) return;
  const wanted = 2 ** Math.ceil(Math.log2(Math.max(lengthPx / SECTION_SPACING_PX, 64)));
  const count = Math.min(wanted, name === undefined ? MOST_PREVIEW_SECTIONS : MOST_SECTIONS);
  if (known && known.left.length >= count) return known;
  const pieces = await api.collect('BakeRibbons', { jobs: [{ target, count }] });
  return {
    left: pieces.flatMap((piece) => unpack(piece.left, piece.dimensions)),
    right: pieces.flatMap((piece) => unpack(piece.right, piece.dimensions)),
  };
}

/**
 * @param {Api} api
 * @param {Curve} curve Already baked.
 * @param {Asset[]} under Its path, and then those that it is made of.
 * @param {Viewport} viewport
 * @param {PathDetails} [last] Saves asking again for what the view has no bearing on.
 * @returns {Promise<PathDetails>}
 */
export async function detailsOf(api, curve, under, viewport, last) {
  const { target, line } = curve;
  const known = last?.curve === curve ? last : undefined;
  const measure = known?.measure ?? (await api.call('Measure', { target }));
  const at = line ? tickDistances(line, measure.length, viewport) : { ticks: [], arrows: [] };
  const lengthPx = measure.length * viewport.scale;
  const [ribbon, [ticks, arrows], named] = await Promise.all([
    under.some(hasWidths) ? bakeRibbon(api, curve, lengthPx, known?.ribbon) : undefined,
    samplePlaces(api, [at.ticks, at.arrows].map((list) => ({ target, at: list }))),
    known ?? namedPlacesOf(api, curve, under, measure.length),
  ]);
  // On a route of several laps, the signs of the later ones would bury those of the first.
  const isFirst = line && curve.path.route ? firstPasses(line, viewport) : () => true;
  return {
    curve,
    measure,
    ribbon,
    arrows: arrows.filter(isFirst),
    ticks: ticks.map((place, i) => ({ ...place, distance: at.ticks[i] })).filter(isFirst),
    markers: named.markers,
    legs: named.legs,
  };
}
