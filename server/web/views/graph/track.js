// A track as a graph of its values over time.

import { drivesFacts, WAITING_FACT } from '../../assets.js';
import { set, svg } from '../../dom.js';
import { snapButton } from '../snap-button.js';
import { drawTimeAxis, drawValueAxis, markerMarks, timeText } from './axes.js';
import { Curve } from './curve.js';
import { Editor } from './editor.js';
import { enumText } from '../../field-text.js';
import { endsOf, valueRange } from './keys.js';
import { Legend } from './legend.js';
import { boxMarks, keyMarks } from './key-grips.js';
import { Playhead } from './playhead.js';
import { Plot } from './plot.js';

const HINT =
  'Drag a key (Shift: one axis) · double-click adds · Ctrl-drag selects · ' +
  'wheel zooms (Shift: values) · drag the ruler to scrub';
const CROWDED_HINT = 'Too many keys to show: zoom in with the wheel to edit them';

/** @type {import('../view.js').CreateView} */
export function createTrackView(context) {
  const plot = new Plot(context.host, {
    label: 'Graph of the track',
    values: true,
    fit,
    scrub: (timeMs) => playhead.scrub(span(), timeMs),
    grab: (target, pointer) => editor.grab(target, pointer, legend.hidden),
    clickBackground: () => editor.select([]),
    selectAll: () => editor.select(editor.track.keys.keys()),
    doubleClick: (pointer) => editor.add(pointer, legend.hidden),
    remove: () => editor.removeSelected(),
  });
  /** @type {Editor} */
  const editor = new Editor(context, plot);
  const legend = new Legend(() => (plot.stale = true));
  const [curve, ghost] = [new Curve(context, plot), new Curve(context, plot)];
  const playhead = new Playhead(context, plot);
  const dots = [0, 1, 2, 3].map((i) => svg('circle', { class: `now series-${i}`, r: 5.5 }));
  plot.toolbar.append(snapButton('Snap to round numbers and to other keys'), legend.element);
  plot.overlay.append(...dots);
  let fitted = false;
  let fitting = false;
  fit();

  /** @returns {import('./playhead.js').Span} */
  function span() {
    const [startMs, endMs] = endsOf(editor.track);
    return { startMs, endMs, wrap: editor.track.wrap };
  }

  async function fit() {
    if (fitting) return;
    fitting = true;
    // Only the server knows how far the curve swings past its keys.
    const measured = await context.api
      .call('Measure', { target: { name: context.name } }, plot.signal)
      .catch(context.report);
    fitting = false;
    if (plot.signal.aborted) return;
    plot.time.fit(...endsOf(editor.track), 0.05, 1000);
    plot.value.fit(...valueRange(editor.track, legend.hidden, measured?.bounds), 0.14, 1);
    fitted = plot.stale = true;
  }

  function draw() {
    const { track } = editor;
    const count = track.keys[0].value.length;
    legend.resize(count);
    context.host.classList.toggle('one-series', count === 1);
    drawTimeAxis(plot, ...endsOf(track));
    drawValueAxis(plot);
    plot.content.replaceChildren(
      ...ghost.paths(context.ghost(context.name)?.track, 'graph-ghost', legend.hidden),
      ...curve.paths(track, 'graph-curve', legend.hidden),
    );
    const keys = keyMarks(plot, track, editor.selection, legend.hidden);
    plot.marks.replaceChildren(markerMarks(plot, track.markers), ...(keys ?? []),
      ...boxMarks(editor.box));
    plot.hint.textContent = keys ? HINT : CROWDED_HINT;
    const index = editor.selected;
    context.inspect(index === undefined ? undefined : { name: context.name, index });
  }

  function drawPresent() {
    const { time, value } = plot;
    const reading = playhead.advance(span());
    legend.show(reading?.value ?? []);
    for (const [series, dot] of dots.entries()) {
      const [at, height] = [reading?.timeMs ?? NaN, reading?.value[series] ?? NaN];
      const inView = at >= time.from && at <= time.to && height >= value.from && height <= value.to;
      // The readings are of the published track, which a draft has left behind.
      const shown = inView && !editor.draft && !legend.hidden.has(series);
      set(dot, { visibility: shown ? undefined : 'hidden' });
      if (shown) set(dot, { cx: time.pixel(at), cy: value.pixel(height) });
    }
  }

  return {
    refresh() {
      editor.refresh();
      curve.retry();
      ghost.retry();
      const { keys, markers, wrap, clock, rotation, wait_to_play, drives } = editor.track;
      const [startMs, endMs] = endsOf(editor.track);
      context.describe([
        ['Duration', timeText(endMs - startMs)],
        ['Keys', keys.length.toLocaleString('en')],
        ['Values', rotation ? 'a rotation' : String(keys[0].value.length)],
        ...drivesFacts(drives),
        ['Markers', String(markers.length)],
        ['Wrap', enumText(wrap)],
        ['Clock', clock || 'main'],
        ...(wait_to_play ? [WAITING_FACT] : []),
      ]);
    },
    frame() {
      if (!fitted) return;
      if (plot.stale) draw();
      plot.stale = false;
      drawPresent();
    },
    dispose: () => plot.dispose(),
  };
}
