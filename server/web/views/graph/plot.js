// The surface that both timelines draw on: time runs to the right, under a ruler.

import { html, set, svg } from '../../dom.js';
import { Scale } from './scale.js';

/** @typedef {{x: number, y: number, shift: boolean, ctrl: boolean}} Pointer In its own pixels. */

/**
 * What a press of the pointer does until it is released.
 * @typedef {object} Drag
 * @property {(pointer: Pointer) => void} move
 * @property {() => void} [drop] Released after moving.
 * @property {() => void} [cancel] Given up.
 * @property {() => void} [click] Released without moving.
 */

/**
 * @typedef {object} PlotOptions
 * @property {string} label For screen readers.
 * @property {boolean} values Whether there is a vertical axis.
 * @property {() => void} fit
 * @property {(timeMs: number) => void} scrub
 * @property {(target: Element, pointer: Pointer) => Drag | undefined} [grab] Else a press pans.
 * @property {() => void} [clickBackground]
 * @property {(pointer: Pointer) => void} [doubleClick] On the background.
 * @property {() => void} [remove] The Delete key, while the plot has the focus.
 * @property {() => void} [selectAll] Ctrl+A, likewise.
 */

export const RULER_TOP = 46;
export const RULER_BOTTOM = 72;
const FOOT_PX = 68;
const VALUE_AXIS_PX = 64;
// A hand shakes by less than this during a click.
const CLICK_PX = 3;

export class Plot {
  time = new Scale();
  value = new Scale();
  /** Whether the picture is out of date. The view clears it. */
  stale = true;
  /** Drawn over the grid, and cut off at its edges. */
  content = svg('g');
  /** The same, over the shading of the times that the asset does not cover. */
  marks = svg('g');
  grid = svg('g');
  shade = svg('g');
  axes = svg('g');
  /** Over everything, the ruler too. */
  overlay = svg('g');
  toolbar = html('div', { class: 'toolbar' });
  hint = html('p', { class: 'hint' });

  #clip = svg('svg');
  #root = svg('svg', { class: 'graph', tabindex: 0, role: 'application' });
  #options;
  #closing = new AbortController();
  #resizing = new ResizeObserver(() => this.#measure());
  /** @type {{drag: Drag, start: Pointer, moved: boolean} | undefined} */
  #press;
  #pressedBackground = false;

  /**
   * @param {HTMLElement} host
   * @param {PlotOptions} options
   */
  constructor(host, options) {
    this.#options = options;
    const root = set(this.#root, { 'aria-label': options.label });
    this.#clip.append(this.grid, this.content, this.shade, this.marks);
    root.append(this.#clip, this.axes, this.overlay);
    const fit = html('button', { type: 'button', title: 'Show all of it (F)' }, 'Fit');
    fit.addEventListener('click', options.fit);
    this.toolbar.append(fit);
    host.append(root, this.toolbar, this.hint);
    this.#measure();
    this.#resizing.observe(root);

    root.addEventListener('pointerdown', (event) => this.#down(event));
    root.addEventListener('pointermove', (event) => this.#move(this.#pointer(event)));
    root.addEventListener('pointerup', () => this.#end('drop'));
    root.addEventListener('pointercancel', () => this.#end('cancel'));
    root.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
    root.addEventListener('dblclick', (event) => {
      if (this.#pressedBackground) options.doubleClick?.(this.#pointer(event));
    });
    window.addEventListener('keydown', (event) => this.#key(event), { signal: this.signal });
  }

  /** Aborted when the plot is disposed of. */
  get signal() {
    return this.#closing.signal;
  }

  dispose() {
    // A drag is let go where it is, so that it is either published or refused with a reason.
    this.#end(this.#press?.moved ? 'drop' : 'cancel');
    this.#closing.abort();
    this.#resizing.disconnect();
  }

  #measure() {
    const { width, height } = this.#root.getBoundingClientRect();
    const left = this.#options.values ? VALUE_AXIS_PX : 0;
    const right = Math.max(left + 1, width);
    const bottom = Math.max(RULER_BOTTOM + 1, height - FOOT_PX);
    Object.assign(this.time, { fromPx: left, toPx: right });
    Object.assign(this.value, { fromPx: bottom, toPx: RULER_BOTTOM });
    const box = { x: left, y: RULER_BOTTOM, width: right - left, height: bottom - RULER_BOTTOM };
    set(this.#clip, { ...box, viewBox: Object.values(box).join(' ') });
    this.stale = true;
  }

  /** @param {MouseEvent} event */
  #pointer(event) {
    const { left, top } = this.#root.getBoundingClientRect();
    const keys = { shift: event.shiftKey, ctrl: event.ctrlKey || event.metaKey };
    return { x: event.clientX - left, y: event.clientY - top, ...keys };
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button > 1 || this.#press) return;
    // A field that is being typed in must commit before the selection changes.
    this.#root.focus({ preventScroll: true });
    this.#root.setPointerCapture(event.pointerId);
    const start = this.#pointer(event);
    const target = /** @type {Element} */ (event.target);
    const drag = event.button === 0 ? this.#grab(target, start) : undefined;
    const { x, y } = start;
    const inPlot = x >= this.time.fromPx && y >= RULER_BOTTOM && y <= this.value.fromPx;
    this.#pressedBackground = inPlot && !drag;
    this.#press = { drag: drag ?? this.#pan(start), start, moved: false };
  }

  /**
   * @param {Element} target
   * @param {Pointer} start
   * @returns {Drag | undefined}
   */
  #grab(target, start) {
    if (start.y < RULER_TOP || start.y >= RULER_BOTTOM) return this.#options.grab?.(target, start);
    /** @param {Pointer} pointer */
    const move = ({ x }) => this.#options.scrub(this.time.tidy(this.time.at(x)));
    move(start);
    return { move };
  }

  /**
   * @param {Pointer} last
   * @returns {Drag}
   */
  #pan(last) {
    return {
      click: this.#options.clickBackground,
      move: (pointer) => {
        this.time.pan(pointer.x - last.x);
        this.value.pan(pointer.y - last.y);
        last = pointer;
        this.stale = true;
      },
    };
  }

  /** @param {Pointer} pointer */
  #move(pointer) {
    const press = this.#press;
    if (!press) return;
    press.moved ||= Math.hypot(pointer.x - press.start.x, pointer.y - press.start.y) >= CLICK_PX;
    if (press.moved) press.drag.move(pointer);
  }

  /** @param {'drop' | 'cancel'} how */
  #end(how) {
    const press = this.#press;
    this.#press = undefined;
    if (press?.moved || how === 'cancel') press?.drag[how]?.();
    else press?.drag.click?.();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const { x, y, shift } = this.#pointer(event);
    // With Shift held, browsers report the wheel as turning sideways.
    const turned = event.deltaY || (shift ? event.deltaX : 0);
    const factor = Math.exp(turned * (event.deltaMode === event.DOM_DELTA_PIXEL ? 0.002 : 0.06));
    if (this.#options.values && (shift || x < this.time.fromPx)) this.value.zoom(y, factor);
    else this.time.zoom(x, factor);
    this.stale = true;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const typing = event.target instanceof Element && event.target.closest('input, select, dialog');
    const focused = event.target === this.#root;
    const isCtrlA = (event.ctrlKey || event.metaKey) && event.key === 'a';
    if (focused && isCtrlA && this.#options.selectAll) {
      event.preventDefault();
      this.#options.selectAll();
    }
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'Escape') this.#end('cancel');
    if (this.#press || event.repeat) return;
    if (event.key.toLowerCase() === 'f') this.#options.fit();
    if (focused && (event.key === 'Delete' || event.key === 'Backspace')) this.#options.remove?.();
  }
}
