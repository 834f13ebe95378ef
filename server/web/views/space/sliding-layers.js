// Keeps a pan or a zoom smooth where the picture is slow to draw, by moving the last one about.

import { plus } from './vectors.js';

/** A picture that takes longer to make leaves too little of a frame for painting it. */
const SLOW_MS = 8;
/** The viewport has come to rest when it has not moved for so long. */
const REST_MS = 150;

export class SlidingLayers {
  /** Whether the layers show an earlier picture, moved to where it belongs now. */
  sliding = false;
  /** @type {{origin: number[], scale: number, aim: string, slow: boolean} | undefined} */
  #drawn;
  #seen = { version: -1, atMs: 0 };
  #viewport;
  #layers;

  /**
   * @param {import('./viewport.js').Viewport} viewport
   * @param {SVGElement[]} layers
   */
  constructor(viewport, layers) {
    this.#viewport = viewport;
    this.#layers = layers;
  }

  /** Call it on each frame. If it gives true, leave the layers alone. */
  slide() {
    const [viewport, drawn] = [this.#viewport, this.#drawn];
    const moved = viewport.version !== this.#seen.version;
    if (moved) this.#seen = { version: viewport.version, atMs: performance.now() };
    const moving = moved || (this.sliding && performance.now() - this.#seen.atMs < REST_MS);
    if (!moving || !drawn?.slow || drawn.aim !== this.#aim()) return false;
    const factor = viewport.scale / drawn.scale;
    const [x, y] =
      plus(viewport.project(drawn.origin), [viewport.width, viewport.height], -factor / 2);
    this.#place(`translate(${x}px, ${y}px) scale(${factor})`);
    return this.sliding = true;
  }

  /**
   * Draws the layers afresh.
   * @param {() => boolean} draw Gives whether it drew all of them, and not only what is quick.
   */
  draw(draw) {
    const viewport = this.#viewport;
    const startMs = performance.now();
    const whole = draw();
    const slow = whole ? performance.now() - startMs > SLOW_MS : Boolean(this.#drawn?.slow);
    this.#drawn = { origin: viewport.centre, scale: viewport.scale, aim: this.#aim(), slow };
    this.#seen.version = viewport.version;
    if (this.sliding) this.#place('');
    this.sliding = false;
  }

  #aim() {
    const { yaw, pitch, width, height } = this.#viewport;
    return `${yaw} ${pitch} ${width} ${height}`;
  }

  /** @param {string} transform */
  #place(transform) {
    for (const { style } of this.#layers) style.transform = transform;
  }
}
