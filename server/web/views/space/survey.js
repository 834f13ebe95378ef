// What the server says about the spline in view, besides its curve: length, ticks, markers, edges.

import { multiples, roundStep } from '../../numbers.js';
import { uOfPoint } from './layout.js';
import { visibleRuns } from './polyline.js';
import { unpack } from './vectors.js';

/** @typedef {import('../view.js').Api} Api */
/** @typedef {import('./curve.js').Curve} Curve */
/** @typedef {import('./lens.js').Lens} Lens */

/**
 * @typedef {{position: number[], direction: number[]}} Place
 * @typedef {object} Survey
 * @property {Curve} curve
 * @property {{length: number, segment_count: number}} measure
 * @property {(Place & {distance: number})[]} ticks
 * @property {Place[]} arrows Halfway between the ticks.
 * @property {(Place & {name: string})[]} markers
 * @property {{left: number[][], right: number[][]} | undefined} ribbon
 */

const TICK_SPACING_PX = 70;
const MOST_TICKS = 60;
const MOST_MARKERS = 1000;
const SECTION_SPACING_PX = 5;
const MOST_SECTIONS = 8192;
const MOST_PREVIEW_SECTIONS = 1024;

/**
 * Round distances on the stretches that are in view, and those halfway between them.
 * @param {import('./curve.js').Line} line
 * @param {number} length
 * @param {Lens} lens
 */
function tickDistances({ positions, distances }, length, lens) {
  /** @type {(i: number, share: number) => number} */
  const along = (i, share) =>
    distances[i] + share * (Math.min(distances[i + 1], length) - distances[i]);
  const spans = visibleRuns(positions, lens).map((run) => [
    along(run.first, run.enter),
    along(run.last - 1, run.leave),
  ]);
  const seen = spans.reduce((sum, [from, to]) => sum + to - from, 0);
  const step = roundStep(Math.max(TICK_SPACING_PX / lens.scale, seen / MOST_TICKS));
  const every = (/** @type {number} */ offset) =>
    spans.flatMap(([from, to]) =>
      multiples(from - offset, to - offset, step).map((distance) => distance + offset),
    );
  return { ticks: every(0), arrows: every(step / 2) };
}

/**
 * @param {Api} api
 * @param {object} target
 * @param {[string, number[]][]} lists Each an axis, and coordinates on it.
 * @returns {Promise<Place[][]>}
 */
async function samplePlaces(api, target, lists) {
  const columns = ['VALUE', 'DIRECTION'];
  const wanted = lists.filter(([, at]) => at.length > 0);
  const queries = wanted.map(([axis, at]) => ({ target, axis, at, columns }));
  const { results } = queries.length > 0 ? await api.call('Sample', { queries }) : { results: [] };
  return lists.map((list) => {
    const samples = results[wanted.indexOf(list)]?.samples;
    if (!samples) return [];
    const directions = unpack(samples.direction, samples.dimensions);
    const positions = unpack(samples.value, samples.dimensions);
    return positions.map((position, i) => ({ position, direction: directions[i] }));
  });
}

/**
 * @param {Api} api
 * @param {Curve} curve
 * @param {number} lengthPx
 * @param {Survey['ribbon']} known Kept if it is fine enough.
 */
async function bakeRibbon(api, { spline, target, name }, lengthPx, known) {
  const wide = spline.points.some((point) => point.width_left || point.width_right);
  if (!wide || lengthPx === 0 || ![2, 3].includes(spline.points[0].position.length)) return;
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
 * @param {Lens} lens
 * @param {Survey} [last] Saves asking again for what the view has no bearing on.
 * @returns {Promise<Survey>}
 */
export async function survey(api, curve, lens, last) {
  const { spline, target, line } = curve;
  const known = last?.curve === curve ? last : undefined;
  const measure = known?.measure ?? (await api.call('Measure', { target }));
  const at = line ? tickDistances(line, measure.length, lens) : { ticks: [], arrows: [] };
  const markers = spline.markers.slice(0, MOST_MARKERS);
  const byPoint = markers.filter((marker) => marker.point !== undefined);
  const byDistance = markers.filter((marker) => marker.point === undefined);
  const [ribbon, [ticks, arrows, ...marked]] = await Promise.all([
    bakeRibbon(api, curve, measure.length * lens.scale, known?.ribbon),
    samplePlaces(api, target, [
      ['DISTANCE', at.ticks],
      ['DISTANCE', at.arrows],
      ['U', byPoint.map(({ point = 0 }) => uOfPoint(spline, point))],
      ['DISTANCE', byDistance.map(({ distance = 0 }) => Math.min(distance, measure.length))],
    ]),
  ]);
  const names = [...byPoint, ...byDistance].map((marker) => marker.name);
  return {
    curve,
    measure,
    ribbon,
    arrows,
    ticks: ticks.map((place, i) => ({ ...place, distance: at.ticks[i] })),
    markers: marked.flat().map((place, i) => ({ ...place, name: names[i] })),
  };
}
