// What a sequence's live camera sees: its other nodes, and the paths of its movers, over a floor.

import { named } from '../../assets.js';
import { button, html, set, setText, svg } from '../../dom.js';
import { floorUnder } from '../space/dolly-view.js';
import { isInline, pathOf } from '../space/paths.js';
import { Perspective } from '../space/perspective.js';
import { boxAround, gap, plus, unpack } from '../space/vectors.js';

/** @import {Sequence} from '../../messages.js' */

const MOST_NODES = 100;
const MOST_PATHS = 20;
const PATH_SAMPLES = 200;
const EXTENT_SAMPLES = 16;
// Nodes have no size, so each is a box of this share of the scene's, times its own scale.
const BOX_SHARE = 1 / 100;
// From so many heights of its picture away, a view in perspective is as good as orthographic.
const FAR_AWAY = 1000;
/** Two faces of a cube, and the edges between them. */
const SQUARE = [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]];
const CUBE = [
  ...[-1, 1].map((z) => SQUARE.map(([x, y]) => [x, y, z])),
  ...SQUARE.slice(1).map(([x, y]) => [[x, y, -1], [x, y, 1]]),
];

/**
 * A node's axes and place, from its transform.
 * @param {number[]} matrix
 */
const columnsOf = (matrix) => unpack(matrix, 4).map((column) => column.slice(0, 3));

export class SequenceMonitor {
  #picture = svg('svg', { class: 'through', 'aria-label': 'What the live camera sees' });
  #caption = html('span');
  element = html('div', { class: 'monitor', hidden: true }, this.#picture, this.#caption);
  button = button({ hidden: true, 'aria-pressed': 'false' }, 'Look through', () =>
    this.#setShown(this.element.hidden));
  /** @type {{paths: number[][][], box: {min: number[], max: number[]}} | undefined} */
  #scene;
  /** @type {unknown[]} What the picture was drawn for. */
  #drawn = [];
  #context;

  /** @param {import('../view.js').ViewContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {boolean} hasCamera */
  refresh(hasCamera) {
    this.button.hidden = !hasCamera;
    if (!hasCamera) this.#setShown(false);
    [this.#scene, this.#drawn] = [undefined, []];
  }

  /**
   * @param {Sequence} sequence
   * @param {number} timeMs On its timeline.
   * @param {number} durationMs
   */
  frame(sequence, timeMs, durationMs) {
    if (this.element.hidden) return;
    const { name, previewed, evaluator } = this.#context;
    const source = previewed()?.specs.has(name) ? previewed()?.evaluator : evaluator();
    const { clientWidth: width, clientHeight: height } = this.element;
    const inputs = [timeMs, source, width, height];
    if (inputs.every((input, i) => input === this.#drawn[i])) return;
    this.#drawn = inputs;

    const columns = ['MATRIX', 'CAMERA', 'FOV'];
    const query = { target: { name }, at: [timeMs], wrap: 'CLAMP', world: true, columns };
    const { samples } = source?.call('Sample', { queries: [query] }).results[0] ?? {};
    const live = samples?.nodes.indexOf(samples.camera[0]) ?? -1;
    if (live < 0) return;
    const nodes = unpack(samples.matrix, 16).map(columnsOf);
    const [, up, back, eye] = nodes[live];
    const lens = sequence.nodes.find((node) => node.name === samples.camera[0])?.camera;
    const flatHeight = lens?.height;
    const camera = new Perspective({
      value: plus(eye, back, (FAR_AWAY * (flatHeight ?? 0)) / (Math.hypot(...back) || 1)),
      direction: back.map((value) => -value),
      up,
      fov: flatHeight ? [2 * Math.atan(0.5 / FAR_AWAY)] : samples.fov,
    }, width, height);

    const { paths, box } = this.#scene ??= this.#measure(sequence, durationMs);
    const half = BOX_SHARE * (gap(box.min, box.max) || 1);
    const lines = (/** @type {number[][][]} */ list) => list.map((l) => camera.line(l)).join('');
    const bodies = nodes.slice(0, MOST_NODES).flatMap(([x, y, z, place], row) => {
      const pixel = row !== live && camera.pixelOf(place);
      if (!pixel) return [];
      const edges = CUBE.map((line) => line.map(([a, b, c]) =>
        plus(plus(plus(place, x, a * half), y, b * half), z, c * half)));
      return svg('g', { class: 'node', 'data-node': samples.nodes[row] },
        svg('path', { d: lines(edges) }),
        svg('text', { x: pixel[0], y: pixel[1] }, samples.nodes[row]));
    });
    this.#picture.replaceChildren(svg('path', { class: 'floor', d: lines(floorUnder(box)) }),
      svg('path', { class: 'centre', d: lines(paths) }), ...bodies);
    setText(this.#caption, samples.camera[0]);
  }

  /**
   * The paths of the movers that drive nodes at the top, and a box around all that happens.
   * @param {Sequence} sequence
   * @param {number} durationMs
   */
  #measure({ clips, nodes }, durationMs) {
    const { catalog, evaluator, name } = this.#context;
    const children = new Set(nodes.flatMap((node) => node.parent === undefined ? [] : node.name));
    const own = catalog.get(name)?.spec;
    const under = clips.flatMap(({ asset, drives }) => {
      const spec = own && named(catalog, own, asset);
      return (spec?.mover && !children.has(drives?.node ?? '') && pathOf(catalog, spec)) || [];
    });
    const shares = (/** @type {number} */ count) =>
      Array.from({ length: count + 1 }, (_, i) => i / count);
    const queries = [...new Set(under)].slice(0, MOST_PATHS).map((path) => ({
      target: isInline(path) ? { asset: { name: path.name, route: path.route } } :
        { name: path.name },
      axis: 'DISTANCE_FRACTION',
      at: shares(PATH_SAMPLES),
    }));
    const at = shares(EXTENT_SAMPLES).map((share) => share * durationMs);
    const extent = { target: { name }, at, wrap: 'CLAMP', world: true, columns: ['TRANSLATION'] };
    /** @type {{samples?: {value: number[], translation: number[], dimensions: number}}[]} */
    const [places, ...lines] =
      evaluator().call('Sample', { queries: [extent, ...queries] }).results;
    const paths = lines.map(({ samples }) => !samples ? [] :
      unpack(samples.value, samples.dimensions).map((position) => plus([0, 0, 0], position)));
    const all = [[0, 0, 0], ...unpack(places.samples?.translation ?? [], 3), ...paths.flat()];
    return { paths, box: boxAround(all) };
  }

  /** @param {boolean} shown */
  #setShown(shown) {
    this.element.hidden = !shown;
    set(this.button, { 'aria-pressed': String(shown) });
  }
}
