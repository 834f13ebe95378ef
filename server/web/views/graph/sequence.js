// A sequence as rows on a timeline: one for its cameras, and one for each clip.

import { WAITING_FACT } from '../../assets.js';
import { svg } from '../../dom.js';
import { drawTimeAxis, markerMarks, timeText } from './axes.js';
import { enumText } from './inspector.js';
import { Playhead } from './playhead.js';
import { Plot, RULER_BOTTOM } from './plot.js';
import { clamp } from './scale.js';
import { clipBars, cutBars } from './sequence-bars.js';

/** @typedef {import('../../messages.js').Sequence} Sequence */
/** @typedef {import('./sequence-bars.js').Bar} Bar */

const FIRST_ROW_PX = RULER_BOTTOM + 40;
const ROW_PX = { least: 16, most: 32 };
const LETTER_PX = 6.6;

/**
 * @param {import('./scale.js').Scale} time
 * @param {Bar} bar
 * @param {number} y
 * @param {number} height
 */
function barMark(time, { startMs, endMs, label, kind }, y, height) {
  const [left, right] =
    [startMs, endMs].map((at) => clamp(time.pixel(at), time.fromPx - 10, time.toPx + 10));
  const width = Math.max(3, right - left - 1);
  const mark = svg('g', { class: kind }, svg('rect', { x: left, y, width, height, rx: 4 }));
  const inside = Math.max(left, time.fromPx) + 6;
  const labelPx = label.length * LETTER_PX;
  const fits = inside + labelPx < right;
  // A clip has its row to itself, so its label may lie beside it.
  const beside = right + 8 + labelPx < time.toPx ? { x: Math.max(right, time.fromPx) + 8 } :
    { x: Math.min(left, time.toPx) - 6, 'text-anchor': 'end' };
  if (fits || kind === 'clip') {
    mark.append(svg('text', { ...(fits ? { x: inside } : beside), y: y + height / 2 + 4 }, label));
  }
  return mark;
}

/** @type {import('../view.js').CreateView} */
export function createSequenceView(context) {
  const { api, catalog, name } = context;
  const stored = () => /** @type {Sequence} */ (catalog.get(name)?.spec.sequence);
  const plot = new Plot(context.host, {
    label: 'Timeline of the sequence',
    values: false,
    fit,
    scrub: (timeMs) => playhead.scrub(span(), timeMs),
  });
  const playhead = new Playhead(context, plot);
  plot.hint.textContent = 'Wheel zooms · drag to pan · drag the ruler to scrub';
  /** @type {number | undefined} Until the server has measured it. */
  let durationMs;
  /** @type {Bar[][]} */
  let rows = [];
  /** @type {import('../../messages.js').StoredAsset | undefined} An edit of a part replaces it. */
  let measured;
  const span = () => ({ startMs: 0, endMs: durationMs ?? 0, wrap: stored().wrap });

  function fit() {
    plot.time.fit(0, span().endMs, 0.05, 1000);
    plot.value.fit(0, 1, 0, 0);
    plot.stale = true;
  }

  function draw() {
    const { time, value } = plot;
    drawTimeAxis(plot, 0, span().endMs);
    const room = value.fromPx - FIRST_ROW_PX;
    const step = clamp(room / rows.length, ROW_PX.least, ROW_PX.most);
    // A drag moves the rows that do not fit, as far as there are any.
    const top = clamp(value.pixel(1) - RULER_BOTTOM, Math.min(0, room - step * rows.length), 0);
    value.pan(top - (value.pixel(1) - RULER_BOTTOM));
    const marks = rows.flatMap((bars, row) => {
      const y = FIRST_ROW_PX + top + row * step;
      if (y < FIRST_ROW_PX - step / 2 || y > value.fromPx) return [];
      return bars.filter((bar) => bar.kind === 'clip' || bar.endMs - bar.startMs > time.perPixel)
        .map((bar) => barMark(time, bar, y, step - 3));
    });
    plot.marks.replaceChildren(...marks, markerMarks(plot, stored().markers));
  }

  /** @param {Sequence} sequence */
  async function measure(sequence) {
    const asked = measured;
    const [whole, { results: [{ samples }] }, clips] = await Promise.all([
      api.call('Measure', { target: { name } }, plot.signal),
      api.call('Sample', { queries: [{ target: { name }, at: [0], columns: ['SCALE'] }] },
        plot.signal),
      clipBars(context, sequence, plot.signal),
    ]);
    if (asked !== measured) return;
    const isFirst = durationMs === undefined;
    const endMs = durationMs = whole.duration_ms;
    rows = clips.map((bar) => [bar]);
    if (sequence.cuts.length > 0) rows.unshift(cutBars(sequence, endMs));
    if (isFirst) fit();
    plot.stale = true;
    context.describe([
      ['Duration', timeText(endMs)],
      ['Nodes', (samples?.nodes.length ?? 0).toLocaleString('en')],
      ['Clips', sequence.clips.length.toLocaleString('en')],
      ['Cuts', String(sequence.cuts.length)],
      ['Markers', String(sequence.markers.length)],
      ['Wrap', enumText(sequence.wrap)],
      ['Clock', sequence.clock || 'main'],
      ...(sequence.wait_to_play ? [WAITING_FACT] : []),
    ]);
  }

  return {
    refresh() {
      if (measured === catalog.get(name)) return;
      measured = catalog.get(name);
      measure(stored()).catch((error) => {
        measured = undefined;
        context.report(error);
      });
    },
    frame() {
      if (durationMs === undefined) return;
      if (plot.stale) draw();
      plot.stale = false;
      playhead.advance(span());
    },
    dispose: () => plot.dispose(),
  };
}
