import { html, set } from '../dom.js';
import { multiples, roundStep } from '../numbers.js';
import { formatReading } from '../time-text.js';

const SPANS_MS = [1000, 2000, 5000, 10_000, 20_000, 60_000, 300_000, 1_200_000, 3_600_000];
const LEAST_TICK_PX = 80;

/**
 * A stretch of time with a playhead. It turns to the next stretch as the playhead leaves it.
 * Dragging and the arrow keys scrub, and the wheel zooms.
 */
export class Ruler {
  #ticks = html('div', { class: 'ticks' });
  #shared = html('div', { class: 'playhead shared', title: 'The shared clock' });
  #head = html('div', { class: 'playhead' });
  element = html('div', {
    class: 'ruler', role: 'slider', tabindex: 0, 'aria-label': 'Scrub locally', 'aria-valuenow': 0,
    title: 'Drag to scrub, which only you see. The wheel zooms.',
  }, this.#ticks, this.#shared, this.#head);
  #zoom = SPANS_MS.indexOf(20_000);
  #fromMs = 0;
  #readingMs = 0;
  #widthPx = 0;
  #dragging = false;
  #drawn = '';

  /** @param {(timeMs: number) => void} scrubTo */
  constructor(scrubTo) {
    const { element } = this;
    /** @param {PointerEvent} event */
    const scrub = ({ clientX }) => {
      const { left, width } = element.getBoundingClientRect();
      scrubTo(Math.round(this.#fromMs + (this.#spanMs * (clientX - left)) / width));
    };
    element.addEventListener('pointerdown', (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      this.#dragging = true;
      scrub(event);
    });
    element.addEventListener('pointermove', (event) => this.#dragging && scrub(event));
    for (const ending of ['pointerup', 'pointercancel']) {
      element.addEventListener(ending, () => (this.#dragging = false));
    }
    element.addEventListener('wheel', ({ deltaY }) => {
      this.#zoom = Math.max(0, Math.min(this.#zoom + Math.sign(deltaY), SPANS_MS.length - 1));
    }, { passive: true });
    element.addEventListener('keydown', (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      this.#readingMs += (direction * this.#spanMs) / (event.shiftKey ? 20 : 200);
      scrubTo(Math.round(this.#readingMs));
    });
    new ResizeObserver(() => (this.#widthPx = element.clientWidth)).observe(element);
  }

  get #spanMs() {
    return SPANS_MS[this.#zoom];
  }

  /**
   * @param {number} readingMs
   * @param {number | undefined} sharedMs The shared clock's reading, if the page has left it.
   */
  draw(readingMs, sharedMs) {
    const spanMs = this.#spanMs;
    if (!this.#dragging) this.#fromMs = Math.floor(readingMs / spanMs) * spanMs;
    const stretch = `${this.#fromMs} ${spanMs} ${this.#widthPx}`;
    if (stretch !== this.#drawn && this.#widthPx > 0) this.#drawTicks();
    this.#drawn = stretch;
    if (readingMs !== this.#readingMs) this.element.ariaValueNow = readingMs.toFixed();
    this.#readingMs = readingMs;
    this.#place(this.#head, readingMs);
    this.#shared.hidden = sharedMs === undefined;
    if (sharedMs !== undefined) this.#place(this.#shared, sharedMs);
  }

  #drawTicks() {
    const toMs = this.#fromMs + this.#spanMs;
    const leastMs = (LEAST_TICK_PX * this.#spanMs) / this.#widthPx;
    const unitMs = leastMs > 20_000 ? 60_000 : 1;
    const stepMs = unitMs * roundStep(leastMs / unitMs);
    const decimals = stepMs < 100 ? 2 : Number(stepMs < 1000);
    this.#ticks.replaceChildren(...multiples(this.#fromMs, toMs - 1, stepMs).map(
      (timeMs) => this.#place(html('span', {}, formatReading(timeMs, decimals)), timeMs)));
    set(this.element, { 'aria-valuemin': this.#fromMs, 'aria-valuemax': toMs });
  }

  /**
   * @param {HTMLElement} mark
   * @param {number} timeMs
   */
  #place(mark, timeMs) {
    const share = Math.max(0, Math.min((timeMs - this.#fromMs) / this.#spanMs, 1));
    mark.style.transform = `translateX(${(share * this.#widthPx).toFixed(1)}px)`;
    return mark;
  }
}
