// The baked curves, and what lies along the view's own: edges, ticks, arrows, markers and stops.

import { svg } from '../../dom.js';
import { brief } from '../../numbers.js';
import { leafOf } from './contents.js';
import { drawRoad } from './draw-road.js';
import { pair, pathData, visibleRuns } from './polyline.js';
import { gap, plus } from './vectors.js';

/** @typedef {import('./viewport.js').Viewport} Viewport */
/** @typedef {import('./path-details.js').PathDetails} PathDetails */
/** @typedef {import('./named-places.js').Place} Place */

// About the width of a character of a label, and the room that a line of them needs.
const LETTER_PX = 7;
const LINE_PX = 16;
// Cross-sections further apart than this would show edges where the road has none.
const COARSEST_SECTION_PX = 80;

/**
 * A transform that puts a shape at a place, with its +X along a direction.
 * @param {Viewport} viewport
 * @param {number[]} position
 * @param {number[]} direction
 */
export function placed(viewport, position, direction) {
  const degrees = ((viewport.angle(direction) * 180) / Math.PI).toFixed(1);
  return `translate(${pair(viewport.project(position))}) rotate(${degrees})`;
}

/**
 * @param {Viewport} viewport
 * @param {PathDetails} details
 */
function drawRibbon(viewport, { ribbon, measure, curve }) {
  if (!ribbon) return [];
  const { left, right } = ribbon;
  const sectionPx = (measure.length / left.length) * viewport.scale;
  if (sectionPx > COARSEST_SECTION_PX && left.length < curve.pointCount) return [];
  if (left[0].length === 3 && viewport.oblique) return [drawRoad(viewport, ribbon)];
  const at = (/** @type {number[]} */ position) => pair(viewport.project(position));
  const reach = Math.max(...left.map((edge, i) => gap(edge, right[i]))) * viewport.scale;
  const surface = visibleRuns(left, viewport, reach + 100).map(({ first, last }) => {
    const outline = left.slice(first, last + 1).concat(right.slice(first, last + 1).reverse());
    return `M${outline.map(at).join('L')}Z`;
  });
  return [
    svg('path', { class: 'road', d: surface.join('') }),
    svg('path', { class: 'edge', d: pathData(left, viewport) + pathData(right, viewport) }),
  ];
}

/**
 * @param {Viewport} viewport
 * @param {PathDetails} details
 * @param {import('./baked-curves.js').BakedCurves['halts']} halts
 */
function drawSigns(viewport, { ticks, arrows, markers, legs }, halts) {
  /** @type {SVGElement[]} */
  const signs = [];
  /** @type {{x: number, y: number, half: number}[]} */
  const labelled = [];
  /** @type {(place: Place, kind: string, d: string) => void} */
  const sign = ({ position, direction }, kind, d) => {
    if (!viewport.shows(viewport.project(position), 20)) return;
    signs.push(svg('path', { class: kind, d, transform: placed(viewport, position, direction) }));
  };
  /** @type {(place: Place, kind: string, text: string, px: number) => void} */
  const label = ({ position, direction }, kind, text, px) => {
    const angle = viewport.angle(direction);
    const aside = [Math.sin(angle), -Math.cos(angle)];
    const pixel = plus(viewport.project(position), aside, px);
    const lean = aside[0] * Math.sign(px);
    const anchor = Math.abs(lean) < 0.4 ? 'middle' : lean > 0 ? 'start' : 'end';
    const half = (text.length * LETTER_PX) / 2;
    const shift = { start: half, middle: 0, end: -half }[anchor];
    // A name beside the edge of the view moves in. A tick's number must stay by its tick.
    if (kind !== 'distance' && viewport.shows(viewport.project(position))) {
      pixel[0] = Math.min(Math.max(pixel[0] + shift, half + 1), viewport.width - half - 1) - shift;
    }
    const [x, y] = [pixel[0] + shift, pixel[1]];
    const crowded = labelled.some((other) =>
      Math.abs(other.x - x) < other.half + half + LETTER_PX && Math.abs(other.y - y) < LINE_PX);
    if (crowded || !viewport.shows([x - half, y]) || !viewport.shows([x + half, y])) return;
    labelled.push({ x, y, half });
    const attributes = { class: kind, x: pixel[0], y: pixel[1] + 4, 'text-anchor': anchor };
    signs.push(svg('text', attributes, text));
  };
  for (const arrow of arrows) sign(arrow, 'arrow', 'M-3 -4L2 0L-3 4');
  for (const marker of markers) {
    sign(marker, 'marker', 'M0 0V-10l-4 -4l4 -4l4 4l-4 4');
    label(marker, 'marker-name', marker.name, 27);
  }
  for (const halt of halts) {
    sign(halt, 'halt', 'M0 -9V9');
    label(halt, 'halt-name', halt.name, -19);
  }
  legs.forEach((leg, i) => {
    sign(leg, 'leg', 'M-3 -7L3 0L-3 7Z');
    label(leg, 'leg-name', `${i}: ${leafOf(leg.name)}`, -19);
  });
  for (const tick of ticks) {
    sign(tick, 'tick', 'M0 -5V5');
    label(tick, 'distance', brief(tick.distance, 12), -15);
  }
  return signs;
}

/**
 * @param {Viewport} viewport
 * @param {import('./curve.js').Curve} curve
 */
function drawJunctions(viewport, { placed: spline, junctions }) {
  return junctions.flatMap((index) => {
    const [cx, cy] = spline ? viewport.project(spline.points[index].position) : [NaN, NaN];
    return viewport.shows([cx, cy]) ? [svg('circle', { class: 'switch', cx, cy, r: 3.5 })] : [];
  });
}

/**
 * @param {Viewport} viewport
 * @param {import('./baked-curves.js').BakedCurves} baked
 * @param {boolean} plain Whether the view is about something else than its spline.
 * @param {SVGElement[]} colours Laid over the view's own curve.
 * @returns {SVGElement[]}
 */
export function drawCurves(viewport, baked, plain, colours) {
  const { path, halts, patch, ghost, drafted } = baked;
  const redrawn = new Set(drafted.map((curve) => curve.name));
  const others = baked.others.filter((curve) => !redrawn.has(curve.name));
  const data = (/** @type {import('./curve.js').Curve} */ curve) =>
    pathData(curve.line?.positions ?? [], viewport);
  /** @type {SVGElement[]} */
  const drawn = others.map((curve) => {
    const d = data(curve);
    const title = svg('title', {}, curve.name ?? '');
    const reach = svg('path', { class: 'reach', d, 'data-name': curve.name }, title);
    return svg('g', { class: 'other' }, svg('path', { class: 'line', d }), reach);
  });
  for (const curve of drafted) {
    drawn.push(svg('path', { class: 'drafted', d: data(curve), 'data-drafted': curve.name }));
  }
  if (ghost) drawn.push(svg('path', { class: 'ghost', d: data(ghost) }));
  if (!path) return drawn;
  const d = data(path.curve);
  const name = plain ? path.curve.name : undefined;
  const own =
    svg('g', { class: patch || plain ? 'own dim' : 'own' }, ...drawRibbon(viewport, path));
  own.append(svg('path', { class: 'curve', d }), ...colours);
  // Covers other splines where they cross, so that a double-click here does not select them.
  // A click on a route goes through to the spline under it.
  const covers = plain || (others.length > 0 && !path.curve.path.route);
  if (covers) own.append(svg('path', { class: 'reach', d, 'data-name': name }));
  own.append(...drawSigns(viewport, plain ? { ...path, ticks: [] } : path, halts));
  drawn.push(own, ...[...others, ...drafted].flatMap((curve) => drawJunctions(viewport, curve)));
  return drawn;
}

/**
 * The changed stretch of a long spline's draft, which goes over the rest.
 * @param {Viewport} viewport
 * @param {import('./baked-curves.js').BakedCurves} baked
 */
export function drawPatch(viewport, { patch }) {
  const positions = patch?.line?.positions;
  return positions ? [svg('path', { class: 'curve', d: pathData(positions, viewport) })] : [];
}
