// A sequence as rows on a timeline: one for its cameras, and one for each clip.

import { WAITING_FACT } from '../../assets.js';
import { set, svg } from '../../dom.js';
import { ChoiceField } from '../../inspector/controls.js';
import { drawTimeAxis, markerMarks, timeText } from './axes.js';
import { enumText } from '../../field-text.js';
import { Playhead } from './playhead.js';
import { Plot, RULER_BOTTOM } from './plot.js';
import { clamp } from './scale.js';
import { clipBars, cutBars } from './sequence-bars.js';
import { SequenceEditor } from './sequence-editor.js';
import { SequenceMonitor } from './sequence-monitor.js';

/** @typedef {import('../../messages.js').Sequence} Sequence */
/** @typedef {import('./sequence-bars.js').Bar} Bar */

const FIRST_ROW_PX = RULER_BOTTOM + 40;
const ROW_PX = { least: 16, most: 32 };
const LETTER_PX = 6.6;
const GRIP_PX = 8;

/**
 * Where a bar's label goes: in it if it fits. A clip has its row to itself, so its label may also
 * lie beside it, or failing that run on past its end.
 * @param {import('./scale.js').Scale} time
 * @param {number} left
 * @param {number} right
 * @param {number} labelPx
 * @returns {{x: number, roomPx: number, anchor?: string, fits: boolean}}
 */
function labelPlace({ fromPx, toPx }, left, right, labelPx) {
  const [inside, after] = [Math.max(left, fromPx) + 6, Math.max(right, fromPx) + 8];
  const before = Math.min(left, toPx) - 6;
  if (inside + labelPx < right) return { x: inside, roomPx: Infinity, fits: true };
  const places = [
    { x: after, roomPx: toPx - after },
    { x: before, roomPx: before - fromPx, anchor: 'end' },
    { x: inside, roomPx: toPx - inside },
  ];
  const roomiest = places.toSorted((a, b) => b.roomPx - a.roomPx)[0];
  return { fits: false, ...(places.find(({ roomPx }) => roomPx >= labelPx) ?? roomiest) };
}

/**
 * @param {import('./scale.js').Scale} time
 * @param {Bar} bar
 * @param {number} y
 * @param {number} height
 * @param {boolean} selected
 */
function barMark(time, { startMs, endMs, label, kind, index }, y, height, selected) {
  const [left, right] =
    [startMs, endMs].map((at) => clamp(time.pixel(at), time.fromPx - 10, time.toPx + 10));
  const width = Math.max(3, right - left - 1);
  const item = { 'data-list': `${kind}s`, 'data-index': index };
  const mark = svg('g', { class: selected ? `${kind} selected` : kind },
    svg('rect', { x: left, y, width, height, rx: 4, ...item }));
  // A short clip's grips lie outside it, so that it can still be moved.
  const inset = Math.min(GRIP_PX - 2, width / 4);
  const grips = { start: left + inset - GRIP_PX, end: left + width - inset };
  for (const [end, x] of kind === 'clip' ? Object.entries(grips) : []) {
    const d = `M${x} ${y}h${GRIP_PX}v${height}h${-GRIP_PX}Z`;
    mark.append(svg('path', { class: 'trim', d, ...item, 'data-end': end }));
  }
  const place = labelPlace(time, left, right, label.length * LETTER_PX);
  if (place.fits || kind === 'clip') {
    const letters = Math.floor(place.roomPx / LETTER_PX);
    const text = label.length > letters ? `${label.slice(0, Math.max(letters - 1, 0))}…` : label;
    const attributes = { x: place.x, y: y + height / 2 + 4, 'text-anchor': place.anchor };
    mark.append(svg('text', attributes, text));
  }
  return mark;
}

/**
 * A grip at the top of each marker's line, where there is room for it.
 * @param {import('./scale.js').Scale} time
 * @param {Sequence} sequence
 * @param {number | undefined} selected
 */
function markerGrips(time, { markers }, selected) {
  const taken = new Set();
  return markers.flatMap(({ name, time_ms }, index) => {
    const x = time.pixel(time_ms);
    const slot = Math.round(x / 4);
    if (x < time.fromPx || x > time.toPx || (taken.has(slot) && index !== selected)) return [];
    taken.add(slot);
    return svg('path', {
      class: index === selected ? 'marker-grip selected' : 'marker-grip',
      d: `M${x - 5} ${RULER_BOTTOM}h10v4l-5 6l-5 -6Z`,
      'data-list': 'markers',
      'data-index': index,
    }, svg('title', {}, name));
  });
}

/**
 * The nodes that are cameras: those with a lens, and those that a dolly drives.
 * @param {import('../view.js').ViewContext} context
 * @param {Sequence} sequence
 */
function camerasOf({ catalog, name }, { nodes, clips }) {
  const dollied =
    clips.filter(({ asset }) => catalog.get(catalog.resolve(name, asset))?.spec.dolly);
  const names = [...nodes.filter((node) => node.camera).map((node) => node.name),
    ...dollied.map(({ drives }) => drives?.node ?? '')];
  return [...new Set(names)];
}

/** @type {import('../view.js').CreateView} */
export function createSequenceView(context) {
  const { catalog, evaluator, name } = context;
  const plot = new Plot(context.host, {
    label: 'Timeline of the sequence',
    values: false,
    fit,
    scrub: (timeMs) => playhead.scrub(span(), timeMs),
    grab: (target, pointer) => editor.grab(target, pointer),
    clickBackground: () => editor.select(undefined),
    remove: () => editor.removeSelected(),
  });
  const playhead = new Playhead(context, plot);
  const monitor = new SequenceMonitor(context);
  /** @type {SequenceEditor} */
  const editor = new SequenceEditor(context, plot,
    { bars: () => rows.flat(), playheadMs: () => playheadMs, changed: arrange });
  const cutTo = new ChoiceField(() => (choice) => {
    if (choice) editor.cutTo(cameras[Number(choice)], cameras[0]);
    cutTo.element.blur();
  });
  set(cutTo.element, { 'aria-label': 'Cut to', title: 'Cut to a camera at the playhead' });
  plot.toolbar.append(cutTo.element, monitor.button);
  plot.toolbar.before(monitor.element);
  plot.hint.textContent = 'Drag a clip, its ends, a cut or a marker · Shift does not snap · ' +
    'drag the ruler to scrub';
  /** @type {number | undefined} Until it has been measured. */
  let durationMs;
  let playheadMs = 0;
  /** @type {Bar[][]} */
  let rows = [];
  /** @type {string[]} */
  let cameras = [];
  /** @type {import('../../messages.js').StoredAsset | undefined} An edit of a part replaces it. */
  let measured;
  /** @returns {import('./playhead.js').Span} */
  const span = () => ({ startMs: 0, endMs: durationMs ?? 0, wrap: editor.sequence.wrap });

  function fit() {
    plot.time.fit(0, span().endMs, 0.05, 1000);
    plot.value.fit(0, 1, 0, 0);
    plot.stale = true;
  }

  function draw() {
    const { time, value } = plot;
    const { sequence, selected } = editor;
    context.inspect(
      selected && { name: context.name, list: `sequence.${selected.list}`, index: selected.index });
    drawTimeAxis(plot, 0, span().endMs);
    const room = value.fromPx - FIRST_ROW_PX;
    const step = clamp(room / rows.length, ROW_PX.least, ROW_PX.most);
    // A drag moves the rows that do not fit, as far as there are any.
    const top = clamp(value.pixel(1) - RULER_BOTTOM, Math.min(0, room - step * rows.length), 0);
    value.pan(top - (value.pixel(1) - RULER_BOTTOM));
    const isSelected = (/** @type {Bar} */ { kind, index }) =>
      selected?.list === `${kind}s` && selected.index === index;
    const marks = rows.flatMap((bars, row) => {
      const y = FIRST_ROW_PX + top + row * step;
      if (y < FIRST_ROW_PX - step / 2 || y > value.fromPx) return [];
      // The last cut has no length if nothing comes after it, and must still be within reach.
      return bars.filter((bar) => bar === bars.at(-1) || bar.endMs - bar.startMs > time.perPixel)
        .map((bar) => barMark(time, bar, y, step - 3, isSelected(bar)));
    });
    plot.marks.replaceChildren(...marks, markerMarks(plot, sequence.markers),
      ...markerGrips(time, sequence, selected?.list === 'markers' ? selected.index : undefined));
  }

  function arrange() {
    const { sequence } = editor;
    if (!sequence || plot.signal.aborted) return;
    rows = clipBars(context, sequence).map((bar) => [bar]);
    if (sequence.cuts.length > 0) rows.unshift(cutBars(sequence, span().endMs));
    plot.stale = true;
  }

  /** @param {Sequence} sequence */
  function measure(sequence) {
    const isFirst = durationMs === undefined;
    const endMs = durationMs = evaluator().call('Measure', { target: { name } }).duration_ms;
    const queries = [{ target: { name }, at: [0], columns: ['SCALE'] }];
    const [{ samples }] = evaluator().call('Sample', { queries }).results;
    arrange();
    if (isFirst) fit();
    cameras = camerasOf(context, sequence);
    monitor.refresh(cameras.length > 0);
    cutTo.element.hidden = cameras.length < 2;
    cutTo.options = cameras.map((camera, i) => [String(i), camera]);
    cutTo.options.unshift(['', 'Cut to…']);
    cutTo.show('');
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
      editor.refresh();
      try {
        measure(/** @type {Sequence} */ (measured?.spec.sequence));
      } catch (error) {
        context.report(error);
      }
    },
    frame() {
      if (durationMs === undefined) return;
      if (plot.stale) draw();
      plot.stale = false;
      playheadMs = playhead.advance(span())?.timeMs ?? 0;
      monitor.frame(editor.sequence, playheadMs, durationMs);
    },
    dispose: () => plot.dispose(),
  };
}
