// Colours the view's path by one of its channels, or by the speed of its mover, with a legend.

import { html, svg } from '../../dom.js';
import { brief } from '../../numbers.js';
import { PacedWork } from './paced-work.js';
import { pathData, stretchOf } from './polyline.js';
import { boxAround, unpack } from './vectors.js';

/** @typedef {import('./path-details.js').PathDetails} PathDetails */
/** @typedef {{from: number, to: number, shade: number}} Band Distances along the path. */

const STEPS = 2048;
const SHADES = 24;
const SWATCH_PX = 4;
const SPEED = 'speed';
// Before a channel's name in the list of choices, so that one may be called "speed".
const CHANNEL = 'channel ';

/** From blue for the least, through red, to yellow, growing lighter. Green is for movers. */
function colourOf(/** @type {number} */ shade) {
  const share = shade / (SHADES - 1);
  return `oklch(${0.52 + 0.41 * share} 0.17 ${270 + 190 * share})`;
}

/**
 * Joins neighbouring steps of one shade.
 * @param {number[]} values One for each step along the path, or NaN where there is none.
 * @param {number} length
 * @param {number[]} also Values that the scale must reach.
 */
function bandsOf(values, length, also) {
  const known = values.concat(also).filter(Number.isFinite).map((value) => [value]);
  const { min: [least], max: [most] } = boxAround(known.length > 0 ? known : [[0]]);
  // Values that differ only by rounding are one.
  const even = most - least <= 1e-9 * Math.abs(most);
  /** @type {Band[]} */
  const bands = [];
  values.forEach((value, i) => {
    if (!Number.isFinite(value)) return;
    const shade = Math.round((SHADES - 1) * (even ? 1 : (value - least) / (most - least)));
    const [from, to] = [i, i + 1].map((step) => (step * length) / STEPS);
    const last = bands.at(-1);
    if (last?.shade === shade && last.to === from) last.to = to;
    else bands.push({ from, to, shade });
  });
  return { bands, least, most, even };
}

export class Colours {
  choice = html('select', { 'aria-label': 'Colour by', hidden: true });
  legend = html('div', { class: 'colour-legend', hidden: true });
  /** @type {string | undefined} The user's choice, where empty means no colours. */
  #chosen;
  #offered = '';
  /** @type {import('../../messages.js').Asset | undefined} */
  #mover;
  /** @type {PathDetails | undefined} */
  #details;
  /** @type {{curve: import('./curve.js').Curve, bands: Band[]} | undefined} */
  #shown;
  #work;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {() => void} changed
   */
  constructor({ api, report }, changed) {
    this.#work = new PacedWork(async () => {
      await this.#sample(api);
      changed();
    }, report);
    this.choice.addEventListener('change', () => {
      this.#chosen = this.choice.value;
      this.#work.ask();
    });
  }

  get busy() {
    return this.#work.busy;
  }

  /** @param {import('./contents.js').Contents} contents */
  refresh({ rig, under, head }) {
    const names = new Set();
    for (const { spline } of under) {
      for (const { channels } of spline?.points ?? []) for (const name in channels) names.add(name);
    }
    const channels = [...names].sort().map((name) => CHANNEL + name);
    const drives = head?.mover?.drive;
    const choices = rig ? [] : [...(head ? [SPEED] : []), ...channels];
    if (choices.join('\n') !== this.#offered) {
      this.#offered = choices.join('\n');
      this.choice.replaceChildren(html('option', { value: '' }, 'No colours'),
        ...choices.map((value) => html('option', { value }, `Colour by ${value}`)));
    }
    const before = this.choice.value;
    const wanted = [this.#chosen, drives && SPEED, channels[0]];
    this.choice.value = wanted.find((value) => value === '' || choices.includes(value ?? '')) ?? '';
    this.choice.hidden = choices.length === 0;
    if (head !== this.#mover || this.choice.value !== before) this.#work.ask();
    this.#mover = head;
  }

  /** @param {PathDetails | undefined} details */
  frame(details) {
    if (details?.curve !== this.#details?.curve) this.#work.ask();
    this.#details = details;
    this.#work.frame();
  }

  /** @param {import('./viewport.js').Viewport} viewport */
  draw(viewport) {
    const { line } = this.#shown?.curve ?? {};
    if (!line || this.#shown?.curve !== this.#details?.curve) return [];
    const data = Array.from({ length: SHADES }, () => '');
    for (const { from, to, shade } of this.#shown?.bands ?? []) {
      data[shade] += pathData(stretchOf(line, from, to), viewport);
    }
    // Where a route passes a place several times, the least value is on top.
    const paths = data.flatMap((d, shade) =>
      (d ? svg('path', { class: 'colour', stroke: colourOf(shade), d }) : []));
    return paths.reverse();
  }

  /** @param {import('../view.js').Api} api */
  async #sample(api) {
    const [details, mover, choice] = [this.#details, this.#mover, this.choice.value];
    const isSpeed = choice === SPEED;
    // The mover's speed is that on the published path, which a draft has left behind.
    const isDraft = details?.curve.path.spline && details.curve.name === undefined;
    let samples;
    const length = details?.measure.length ?? 0;
    const at = Array.from({ length: STEPS }, (_, i) => ((i + 0.5) * length) / STEPS);
    if (details && choice && !(isSpeed && isDraft)) {
      const query = isSpeed
        ? { target: { name: mover?.name }, columns: ['VELOCITY', 'DISTANCE'] }
        : { target: details.curve.target, columns: ['CHANNELS'] };
      const queries = [{ ...query, axis: 'DISTANCE', at }];
      [{ samples }] = (await api.call('Sample', { queries })).results;
    }
    this.legend.hidden = !samples;
    this.#shown = undefined;
    if (!details || !samples) return;

    const name = isSpeed ? SPEED : choice.slice(CHANNEL.length);
    // Outside its range, a mover is sampled at the nearer end of that.
    const values = isSpeed
      ? unpack(samples.velocity, samples.dimensions).map((velocity, i) =>
        (Math.abs(samples.distance[i] - at[i]) < length / STEPS ? Math.hypot(...velocity) : NaN))
      : samples.channels.find((/** @type {{name: string}} */ each) => each.name === name)?.values;
    const { bands, least, most, even } = bandsOf(values ?? [], length, isSpeed ? [0] : []);
    this.#shown = { curve: details.curve, bands };
    const swatches = Array.from({ length: SHADES }, (_, i) =>
      svg('rect', { x: i * SWATCH_PX, width: SWATCH_PX, height: 8, fill: colourOf(i) }));
    const scale = svg('svg', { width: SHADES * SWATCH_PX, height: 8 }, ...swatches);
    const [low, high] = [least, most].map((value) => html('span', {}, brief(value, 3)));
    this.legend.replaceChildren(html('span', { class: 'name' }, name),
      ...(even ? [high, html('span', {}, 'throughout')] : [low, scale, high]));
  }
}
