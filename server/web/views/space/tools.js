// Decides what a gesture in the spatial view does, and draws what can be grabbed.

import { button, placeChildren, set, svg } from '../../dom.js';
import { folderOf } from '../../edits/references.js';
import { snapButton } from '../snap-button.js';
import { drawAim, drawLift, gripNear, PointGrips } from './draw-points.js';
import { keysOf } from './gestures.js';
import { handOver } from './kept-viewport.js';
import { PathTool } from './path-tool.js';
import { placeUnder } from './polyline.js';
import { drawRoadGrips } from './road-grips.js';
import { RouteTool } from './route-tool.js';
import { boxAround, plus } from './vectors.js';

/** @import {Asset, Spline} from '../../messages.js' */
/** @import {ViewContext} from '../view.js' */
/** @import {Curve} from './curve.js' */
/** @import {Drag, Gestures, Keys} from './gestures.js' */
/** @import {Viewport} from './viewport.js' */

/**
 * What takes over the pointer to make a new asset.
 * @typedef {object} Tool
 * @property {string} hint
 * @property {(pixel: number[], keys: Keys) => Drag} press
 * @property {() => void} remove The Delete key.
 * @property {() => void} [finish] The Enter key.
 * @property {() => SVGElement[]} draw
 */

/**
 * @typedef {object} ToolContext
 * @property {ViewContext} context
 * @property {Viewport} viewport
 * @property {number} dimensions
 * @property {() => Curve[]} curves All that are drawn.
 * @property {() => void} changed
 * @property {(stem: string, fields: object) => void} create Ends the tool, and publishes and opens
 *   a new asset in the view's folder.
 */

/**
 * What the view shows at the moment.
 * @typedef {object} Scene
 * @property {number} dimensions
 * @property {Asset} [path] The spline that can be edited.
 * @property {Spline} [spline] Its points as they are drawn.
 * @property {Curve} [own]
 * @property {Curve[]} others
 */

// A click on another asset opens it only after this long, since it may be half of a double-click.
const DOUBLE_CLICK_MS = 400;

const TOOLS = [
  { Kind: PathTool, label: 'Draw', title: 'Draw or sketch a new path' },
  { Kind: RouteTool, label: 'Route', title: 'Make a route between two places' },
];

export class Tools {
  /** The points and the grips, to lay over the curves. */
  layer = svg('svg');
  /** @type {Tool | undefined} */
  #tool;
  /** @type {{min: number[], max: number[]} | undefined} The box being dragged, in pixels. */
  #box;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #opening;
  /** The double-click that ends a tool must not go on to add a point. */
  #pressesSinceTool = Infinity;
  #points = new PointGrips();
  #buttons;
  #view;

  /**
   * @param {object} view
   * @param {ViewContext} view.context
   * @param {Viewport} view.viewport
   * @param {import('./editor.js').Editor} view.editor
   * @param {import('./toolbar.js').Toolbar} view.toolbar
   * @param {() => Scene} view.scene
   * @param {() => void} view.changed
   * @param {AbortSignal} view.signal
   */
  constructor(view) {
    this.#view = view;
    this.#buttons = new Map(TOOLS.map(({ Kind, label, title }) => [
      Kind,
      button({ title, 'aria-pressed': 'false' }, label,
        () => this.#use(this.#tool instanceof Kind ? undefined : new Kind(this.#toolContext()))),
    ]));
    const snap = snapButton('Snap to the grid and to points, and join an end to another spline');
    view.toolbar.tools.append(snap, ...this.#buttons.values());
    view.signal.addEventListener('abort', () => clearTimeout(this.#opening));
  }

  /** @type {Gestures['press']} */
  press = (pixel, event) => {
    const { context, viewport, editor, toolbar, scene } = this.#view;
    const { path, spline, dimensions } = scene();
    const keys = keysOf(event);
    const isMain = event.button === 0;
    clearTimeout(this.#opening);
    this.#pressesSinceTool = this.#tool ? 0 : this.#pressesSinceTool + 1;
    const grip = isMain && !this.#tool && gripNear(this.layer, pixel);
    if (path && spline && grip) return editor.drag(path.name, spline, grip, keys);
    const orbits = dimensions > 2 && (keys.shift || event.button === 2);
    if (this.#tool && isMain && !orbits) return this.#tool.press(pixel, keys);
    const selects = isMain && !orbits && (keys.shift || keys.ctrl);
    if (spline && selects) return this.#dragBox(pixel, spline);
    const other = /** @type {SVGElement} */ (event.target).dataset.name;
    return {
      move: (_, step) => (orbits ? toolbar.orbit(step) : viewport.pan(step)),
      end: (_, click) => {
        if (!click || !isMain || keys.shift) return;
        if (!other || other === context.name) editor.select(undefined);
        else this.#opening = setTimeout(() => context.select(other), path ? DOUBLE_CLICK_MS : 0);
      },
    };
  };

  /** @type {Gestures['doubleClick']} */
  doubleClick = (pixel, { alt }) => {
    const { viewport, editor, scene } = this.#view;
    const { path, own } = scene();
    clearTimeout(this.#opening);
    const grip = gripNear(this.layer, pixel);
    if (this.#pressesSinceTool < 2 || !path || !own?.line || (grip && !grip.part)) return;
    const near = placeUnder(own.line.positions, viewport, pixel);
    editor.add(path.name, viewport.lift(pixel, near), alt);
  };

  /** @type {Gestures['command']} */
  command = (command) => {
    const { editor, scene } = this.#view;
    const { path, spline } = scene();
    if (command === 'finish') this.#tool?.finish?.();
    else if (command === 'remove' && this.#tool) this.#tool.remove();
    else if (command === 'remove' && path) editor.removeSelected(path.name);
    else if (command === 'all') editor.selectAll(spline?.points.keys() ?? []);
    else if (command === 'escape' && this.#tool) this.#use(undefined);
    else if (command === 'escape') editor.select(undefined);
  };

  draw() {
    const { viewport, editor, toolbar, scene } = this.#view;
    const { spline } = scene();
    const { selected, section, aim } = editor;
    toolbar.showHint(this.#tool?.hint ?? (aim?.host && `Let go to join it to ${aim.host.name}`));
    if (this.#tool || !spline) return this.layer.replaceChildren(...(this.#tool?.draw() ?? []));
    const lifted = toolbar.aim === 'Orbit' && selected && !aim && spline.points[selected.index];
    const box = this.#box;
    return placeChildren(this.layer, [
      ...(aim ? drawAim(viewport, aim) : []),
      ...(section && !aim ? drawRoadGrips(viewport, section) : []),
      ...(lifted && !lifted.on ? drawLift(viewport, lifted.position, selected.index) : []),
      ...this.#points.draw(viewport, spline, editor),
      ...(box ? [svg('rect', { class: 'select-box', x: box.min[0], y: box.min[1],
        width: box.max[0] - box.min[0], height: box.max[1] - box.min[1] })] : []),
    ]);
  }

  /**
   * Adds the points within a box to those that are chosen.
   * @param {number[]} corner
   * @param {Spline} spline
   * @returns {Drag}
   */
  #dragBox(corner, { points }) {
    const { viewport, editor, changed } = this.#view;
    return {
      move: (total) => {
        this.#box = boxAround([corner, plus(corner, total)]);
        changed();
      },
      end: (keep) => {
        const box = this.#box;
        this.#box = undefined;
        changed();
        if (!keep || !box) return;
        const within = [...points.keys()].filter((index) => viewport.project(points[index].position)
          .every((value, axis) => value >= box.min[axis] && value <= box.max[axis]));
        editor.selectAll([...editor.selection, ...within]);
      },
    };
  }

  /** @returns {ToolContext} */
  #toolContext() {
    const { context, viewport, toolbar, scene, changed, signal } = this.#view;
    const { dimensions } = scene();
    return {
      context,
      viewport,
      dimensions,
      changed,
      curves: () => [scene().own ?? [], scene().others].flat(),
      create: async (stem, fields) => {
        this.#use(undefined);
        const base = folderOf(context.name) + stem;
        let name = base;
        for (let n = 2; context.catalog.get(name); n++) name = `${base}_${n}`;
        const labels = toolbar.aim === 'Y down' ? { y: 'down' } : {};
        const spec = /** @type {Asset} */ ({ name, labels, source: '', ...fields });
        const stored = await context.create(spec).publish(`Add ${name}`);
        if (!stored || signal.aborted) return;
        handOver(name, viewport);
        context.select(name);
      },
    };
  }

  /** @param {Tool | undefined} tool */
  #use(tool) {
    this.#tool = tool;
    for (const [Kind, element] of this.#buttons) {
      set(element, { 'aria-pressed': String(tool instanceof Kind) });
    }
    const canvas = this.layer.parentElement;
    canvas?.classList.toggle('drawing', Boolean(tool));
    // Otherwise Enter would press the button again.
    canvas?.focus({ preventScroll: true });
    this.#view.changed();
  }
}
