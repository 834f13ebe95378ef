// Tells clicks, drags, the wheel and keys on the canvas apart.

import { gap, plus } from './vectors.js';

/**
 * @typedef {object} Drag
 * @property {(total: number[], step: number[]) => void} move Pixels since the press, and since the
 *   last move. Not called for a click.
 * @property {(keep: boolean, click?: boolean) => void} end
 */

/**
 * @typedef {object} Gestures
 * @property {(pixel: number[], event: PointerEvent) => Drag} press
 * @property {(pixel: number[]) => void} doubleClick
 * @property {(factor: number, pixel: number[]) => void} zoom
 * @property {() => void} fit
 * @property {() => void} remove
 */

// A hand that clicks moves this much without meaning to.
const SLOP_PX = 3;

/**
 * @param {SVGSVGElement} canvas
 * @param {Gestures} gestures
 * @param {AbortSignal} signal Ends the listening, and cancels a drag.
 */
export function listen(canvas, gestures, signal) {
  /** @type {{drag: Drag, start: number[], last: number[], moved: boolean} | undefined} */
  let held;
  /** @param {MouseEvent} event */
  const pixelOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** @param {boolean} keep */
  const release = (keep) => {
    const ended = held;
    held = undefined;
    ended?.drag.end(keep, keep && !ended.moved);
  };

  canvas.addEventListener('pointerdown', (event) => {
    if (held || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    const start = pixelOf(event);
    held = { drag: gestures.press(start, event), start, last: start, moved: false };
  });
  canvas.addEventListener('pointermove', (event) => {
    if (!held || !event.isPrimary) return;
    const pixel = pixelOf(event);
    held.moved ||= gap(pixel, held.start) > SLOP_PX;
    if (!held.moved) return;
    held.drag.move(plus(pixel, held.start, -1), plus(pixel, held.last, -1));
    held.last = pixel;
  });
  canvas.addEventListener('pointerup', (event) => event.isPrimary && release(true));
  canvas.addEventListener('pointercancel', () => release(false));
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('dblclick', (event) => gestures.doubleClick(pixelOf(event)));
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
    if (event.key === 'Escape') release(false);
    const typing = event.target instanceof Element && event.target.matches('input,select,textarea');
    if (held || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === 'f') gestures.fit();
    if (event.key === 'Delete' || event.key === 'Backspace') gestures.remove();
  };
  window.addEventListener('keydown', onKey, { signal });
  signal.addEventListener('abort', () => release(false));
}
