import { multiples, roundStep } from '../../numbers.js';

// Browsers draw nothing, or nonsense, for coordinates that are far outside a float's precision.
const FARTHEST_PX = 1e6;

/** One axis of a plot: the range from `from` to `to` lies between two pixels. */
export class Scale {
  from = 0;
  to = 1;
  fromPx = 0;
  toPx = 1;

  /** How much one pixel covers. */
  get perPixel() {
    return (this.to - this.from) / Math.max(1, Math.abs(this.toPx - this.fromPx));
  }

  /** @param {number} value */
  pixel(value) {
    const share = (value - this.from) / (this.to - this.from);
    return clamp(this.fromPx + share * (this.toPx - this.fromPx), -FARTHEST_PX, FARTHEST_PX);
  }

  /** @param {number} pixel */
  at(pixel) {
    return this.from + ((pixel - this.fromPx) / (this.toPx - this.fromPx)) * (this.to - this.from);
  }

  /**
   * Drops the digits that a pointer cannot have meant.
   * @param {number} value
   */
  tidy(value) {
    const step = 10 ** Math.floor(Math.log10(this.perPixel * 2));
    return Number((Math.round(value / step) * step).toPrecision(15)) + 0;
  }

  /**
   * Round values in view.
   * @param {number} gapPx The least gap between two.
   */
  ticks(gapPx) {
    return multiples(this.from, this.to, roundStep(this.perPixel * gapPx));
  }

  /**
   * @param {number} least
   * @param {number} most
   * @param {number} margin On each side, as a share of the range.
   * @param {number} spare The margin of a range that is a single value.
   */
  fit(least, most, margin, spare) {
    const room = isWideEnough(least, most)
      ? (most - least) * margin
      : Math.max(spare, Math.abs(most) * 1e-6);
    this.from = least - room;
    this.to = most + room;
  }

  /** @param {number} pixels How far the picture moves. */
  pan(pixels) {
    [this.from, this.to] = [this.at(this.fromPx - pixels), this.at(this.toPx - pixels)];
  }

  /**
   * @param {number} pixel The place that stays.
   * @param {number} factor Over 1 shows more.
   */
  zoom(pixel, factor) {
    const centre = this.at(pixel);
    const from = centre + (this.from - centre) * factor;
    const to = centre + (this.to - centre) * factor;
    if (factor > 1 ? to - from < 1e15 : isWideEnough(from, to)) [this.from, this.to] = [from, to];
  }
}

/**
 * Whether doubles can still tell the pixels of this range apart.
 * @param {number} from
 * @param {number} to
 */
function isWideEnough(from, to) {
  return to - from > 1e-10 * Math.max(1e-6, Math.abs(from), Math.abs(to));
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * The first index below `count` that passes, or else `count`. All after it must pass too.
 * @param {number} count
 * @param {(index: number) => boolean} passes
 */
export function firstWhere(count, passes) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
