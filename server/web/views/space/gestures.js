// Tells clicks, drags, the wheel and keys on the canvas apart.

import { gap, plus } from './vectors.js';

/**
 * The keys that are held. `ctrl` is also a Mac's Command, and `axis` is from X, Y or Z in a drag.
 * @typedef {{shift: boolean, ctrl: boolean, alt: boolean, axis?: number}} Keys
 */

/**
 * @typedef {object} Drag
 * @property {(total: number[], step: number[], keys: Keys) => void} move Pixels since the press,
 *   and since the last move. Also called when the keys change, but not for a click.
 * @property {(keep: boolean, click?: boolean) => void} end
 */

/**
 * @typedef {object} Gestures
 * @property {(pixel: number[], event: PointerEvent) => Drag} press
 * @property {(pixel: number[], keys: Keys) => void} doubleClick
 * @property {(factor: number, pixel: number[]) => void} zoom
 * @property {() => void} fit
 * @property {(command: 'remove' | 'finish' | 'escape' | 'all') => void} command
 */

/** @typedef {{drag: Drag, start: number[], last: number[], moved: boolean, axis?: number}} Held */

// A hand that clicks moves this much without meaning to.
const SLOP_PX = 3;

/** @type {Record<string, Parameters<Gestures['command']>[0] | undefined>} */
const COMMANDS = { Delete: 'remove', Backspace: 'remove', Enter: 'finish', Escape: 'escape' };

/**
 * @param {MouseEvent | KeyboardEvent} event
 * @returns {Keys}
 */
export function keysOf({ shiftKey, ctrlKey, metaKey, altKey }) {
  return { shift: shiftKey, ctrl: ctrlKey || metaKey, alt: altKey };
}

/**
 * @param {HTMLElement} canvas It takes commands only while it has the focus.
 * @param {Gestures} gestures
 * @param {AbortSignal} signal Ends the listening. A drag is then let go where it is, so that it is
 *   either published or refused with a reason.
 */
export function listen(canvas, gestures, signal) {
  /** @type {Held | undefined} */
  let held;
  /** @param {MouseEvent} event */
  const pixelOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** @type {(pixel: number[], event: MouseEvent | KeyboardEvent) => void} */
  const move = (pixel, event) => {
    if (!held) return;
    held.moved ||= gap(pixel, held.start) > SLOP_PX;
    if (!held.moved) return;
    const keys = { ...keysOf(event), axis: held.axis };
    held.drag.move(plus(pixel, held.start, -1), plus(pixel, held.last, -1), keys);
    held.last = pixel;
  };
  /** @param {boolean} keep */
  const release = (keep) => {
    const ended = held;
    held = undefined;
    ended?.drag.end(keep, keep && !ended.moved);
  };

  canvas.tabIndex = 0;
  canvas.addEventListener('pointerdown', (event) => {
    if (held || !event.isPrimary) return;
    canvas.focus({ preventScroll: true });
    canvas.setPointerCapture(event.pointerId);
    const start = pixelOf(event);
    held = { drag: gestures.press(start, event), start, last: start, moved: false };
  });
  canvas.addEventListener('pointermove', (event) => event.isPrimary && move(pixelOf(event), event));
  canvas.addEventListener('pointerup', (event) => event.isPrimary && release(true));
  canvas.addEventListener('pointercancel', () => release(false));
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('dblclick',
    (event) => gestures.doubleClick(pixelOf(event), keysOf(event)));
  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      if (!held) gestures.zoom(Math.exp(-pixels / 500), pixelOf(event));
    },
    { passive: false },
  );

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const { ctrl, alt } = keysOf(event);
    const key = event.key.toLowerCase();
    if (held) {
      if (key === 'escape') return release(false);
      const axis = ['x', 'y', 'z'].indexOf(key);
      if (axis >= 0 && !event.repeat) held.axis = held.axis === axis ? undefined : axis;
      // Ctrl+Z here is the axis with snapping, and no undo.
      if (axis >= 0) event.stopImmediatePropagation();
      return move(held.last, event);
    }
    const typing =
      event.target instanceof Element && event.target.closest('input,select,textarea,dialog');
    if (key === 'f' && !typing && !ctrl && !alt) gestures.fit();
    const command = ctrl ? (key === 'a' ? 'all' : undefined) : COMMANDS[event.key];
    if (!command || alt || event.repeat || event.target !== canvas) return undefined;
    event.preventDefault();
    return gestures.command(command);
  };
  window.addEventListener('keydown', onKey, { signal, capture: true });
  window.addEventListener('keyup', (event) => held && move(held.last, event), { signal });
  signal.addEventListener('abort', () => release(Boolean(held?.moved)));
}
