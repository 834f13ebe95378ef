// The few shapes that all the art is made of, on a 2D canvas.

/** @typedef {string | CanvasGradient} Paint */

export class Brush {
  /** @param {CanvasRenderingContext2D} context */
  constructor(context) {
    this.context = context;
    context.lineCap = context.lineJoin = 'round';
  }

  /** Fills an SVG path. @type {(paint: Paint, path: string) => void} */
  fill(paint, path) {
    this.context.fillStyle = paint;
    this.context.fill(new Path2D(path));
  }

  /** Strokes an SVG path. @type {(paint: Paint, width: number, path: string) => void} */
  line(paint, width, path) {
    Object.assign(this.context, { strokeStyle: paint, lineWidth: width });
    this.context.stroke(new Path2D(path));
  }

  /** @type {(paint: Paint, x: number, y: number, rx: number, ry?: number) => void} */
  oval(paint, x, y, rx, ry = rx) {
    this.context.fillStyle = paint;
    this.context.beginPath();
    this.context.ellipse(x, y, rx, ry, 0, 0, 2 * Math.PI);
    this.context.fill();
  }

  /** A soft light. @type {(hexColour: string, x: number, y: number, radius: number) => void} */
  glow(hexColour, x, y, radius) {
    const light = this.context.createRadialGradient(x, y, 0, x, y, radius);
    ['a0', '48', '1c', '08', '00'].forEach((a, i) => light.addColorStop(i / 4, hexColour + a));
    this.oval(light, x, y, radius);
  }

  /** Colours from top to bottom. @type {(top: number, bottom: number, c: string[]) => Paint} */
  fade(top, bottom, colours) {
    const fade = this.context.createLinearGradient(0, top, 0, bottom);
    colours.forEach((colour, i) => fade.addColorStop(i / (colours.length - 1), colour));
    return fade;
  }

  /**
   * Draws with the origin moved.
   * @param {{x?: number, y?: number, scale?: number, angle?: number}} place
   * @param {() => void} draw
   */
  at({ x = 0, y = 0, scale = 1, angle = 0 }, draw) {
    this.context.save();
    this.context.translate(x, y);
    this.context.rotate(angle);
    this.context.scale(scale, scale);
    draw();
    this.context.restore();
  }
}

/**
 * Gives numbers in a range that look random, and are the same for every player.
 * @param {string} name
 * @returns {(low: number, high: number) => number}
 */
export function dice(name) {
  let state = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) >>> 0, 7);
  return (low, high) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + (high - low) * state / 2 ** 32;
  };
}
