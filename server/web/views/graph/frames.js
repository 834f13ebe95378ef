// A frame track as a row of cells over time.

import { drivesFacts, WAITING_FACT } from '../../assets.js';
import { html, svg } from '../../dom.js';
import { brief } from '../../numbers.js';
import { drawTimeAxis, markerMarks, timeText } from './axes.js';
import { enumText } from '../../field-text.js';
import { Playhead } from './playhead.js';
import { Plot, RULER_BOTTOM } from './plot.js';
import { clamp, firstWhere } from './scale.js';
import { SpriteSheet } from './sprite-sheet.js';

/** @typedef {import('../../messages.js').FrameTrack} FrameTrack */

/**
 * A strip or a list, by position in the track. A strip may be far too long to list.
 * @typedef {object} Cells
 * @property {number} count
 * @property {(position: number) => number} startMs That of `count` is the end.
 * @property {(position: number) => import('../../messages.js').Frame} frame
 */

const ROW_PX = 130;
const GHOST_ROW_PX = 56;
const PLAYER_PX = 128;
// Under a cell's sprite, for its index and duration.
const CAPTION_PX = 50;
// Cells that are narrower than this are drawn together as one.
const LEAST_CELL_PX = 5;

/**
 * @param {FrameTrack} track
 * @returns {Cells}
 */
function cellsOf({ strip, frames }) {
  if (strip) {
    return {
      count: strip.count,
      startMs: (position) => position * strip.frame_ms,
      frame: (position) => ({ index: strip.first + position, duration_ms: strip.frame_ms }),
    };
  }
  const starts = [0];
  for (const { duration_ms } of frames) starts.push(starts[starts.length - 1] + duration_ms);
  return { count: frames.length, startMs: (i) => starts[i], frame: (i) => frames[i] };
}

/**
 * The position of the cell that is drawn at a time, or else of the nearest.
 * @param {Cells} cells
 * @param {number} timeMs
 */
function positionAt({ count, startMs }, timeMs) {
  return firstWhere(count - 1, (position) => startMs(position + 1) > timeMs);
}

/**
 * The cells in view, by the position of each one's first frame.
 * @param {import('./scale.js').Scale} time
 * @param {Cells} cells
 * @param {{y: number, height: number}} row
 * @param {string} className
 * @param {Parameters<SpriteSheet['draw']>[0]} [sprites] Is given the place of each one's sprite.
 */
function cellMarks(time, cells, { y, height }, className, sprites) {
  /** @type {Map<number, SVGElement>} */
  const marks = new Map();
  const pixel = (/** @type {number} */ position) =>
    clamp(time.pixel(cells.startMs(position)), time.fromPx - 10, time.toPx + 10);
  let position = positionAt(cells, time.from);
  while (position < cells.count && cells.startMs(position) < time.to) {
    const left = pixel(position);
    const next = Math.max(position + 1, positionAt(cells, time.at(left + LEAST_CELL_PX)));
    const width = pixel(next) - left;
    const box = { x: left + 1, y, width: Math.max(0.5, width - 2), height };
    const mark = svg('g', { class: className }, svg('rect', { ...box, rx: width < 12 ? 0 : 5 }));
    const { index, duration_ms } = cells.frame(position);
    const [x, middle] = [left + width / 2, y + (sprites ? height - 26 : height / 2)];
    sprites?.push({ index, x: left + 4, y: y + 4, width: width - 8, height: height - CAPTION_PX });
    const duration = `${brief(duration_ms, 4)} ms`;
    if (width > String(index).length * 13 + 4) {
      mark.append(svg('text', { class: 'cell-index', x, y: middle }, String(index)));
    }
    if (width > duration.length * 6.6 + 4) {
      mark.append(svg('text', { x, y: middle + 18 }, duration));
    }
    marks.set(position, mark);
    position = next;
  }
  return marks;
}

/** @type {import('../view.js').CreateView} */
export function createFramesView(context) {
  const { catalog, name } = context;
  const stored = () => /** @type {FrameTrack} */ (catalog.get(name)?.spec.frame_track);
  const plot = new Plot(context.host, {
    label: 'Timeline of the frames',
    values: false,
    fit,
    scrub: (timeMs) => playhead.scrub(span(), timeMs),
  });
  const playhead = new Playhead(context, plot);
  const readout = html('span', { class: 'frame-now' });
  const sheet = new SpriteSheet(context, () => (plot.stale = true));
  plot.toolbar.append(sheet.chooser.button, readout);
  plot.toolbar.before(sheet.element, sheet.chooser.panel);
  plot.hint.textContent = 'Wheel zooms · drag to pan · drag the ruler to scrub';
  let cells = cellsOf(stored());
  /** @type {Cells | undefined} */
  let ghost;
  /** @type {Map<number, SVGElement>} */
  let marks = new Map();
  /** @type {SVGElement | undefined} */
  let current;
  /** @type {Parameters<SpriteSheet['draw']>[0]} */
  let sprites = [];
  let player = { x: 0, y: 0, width: 0, height: 0 };
  /** @type {number | undefined} The cell in the player. */
  let played;
  fit();

  /** @returns {import('./playhead.js').Span} */
  function span() {
    const { count, startMs, frame } = cells;
    const [first, last] = [frame(0).duration_ms, frame(count - 1).duration_ms];
    return { startMs: 0, endMs: startMs(count), wrap: stored().wrap, unrepeatedMs: [first, last] };
  }

  function fit() {
    plot.time.fit(0, Math.max(span().endMs, ghost?.startMs(ghost.count) ?? 0), 0.05, 1);
    plot.stale = true;
  }

  function draw() {
    drawTimeAxis(plot, 0, span().endMs);
    const hasSheet = Boolean(sheet.chooser.picture);
    const middle = (RULER_BOTTOM + plot.value.fromPx - ROW_PX) / 2;
    const y = Math.max(RULER_BOTTOM + (hasSheet ? 72 : 40), middle + (hasSheet ? 0 : -30));
    const height = Math.min(PLAYER_PX, y - RULER_BOTTOM - 16);
    player = { x: 0, y: y - height - 8, width: plot.time.toPx, height };
    [sprites, played] = [[], undefined];
    const below = { y: y + ROW_PX + 14, height: GHOST_ROW_PX };
    marks = cellMarks(plot.time, cells, { y, height: ROW_PX }, 'cell',
      hasSheet ? sprites : undefined);
    const faint = ghost ? cellMarks(plot.time, ghost, below, 'cell graph-ghost').values() : [];
    plot.marks.replaceChildren(markerMarks(plot, stored().markers), ...faint, ...marks.values());
  }

  function drawPresent() {
    const reading = playhead.advance(span());
    if (!reading) return;
    const [index] = reading.value;
    if (index !== played) sheet.draw([...sprites, { ...player, index }]);
    played = index;
    const missing = sheet.chooser.picture && !sheet.cell(index) ? ', not on the sheet' : '';
    const text = `Frame ${index}${reading.done ? ', done' : ''}${missing}`;
    if (readout.textContent !== text) readout.textContent = text;
    // On a boundary, the evaluator says which of the two cells shows.
    const near = positionAt(cells, reading.timeMs);
    const position = [near, near - 1, near + 1].find(
      (i) => i >= 0 && i < cells.count && cells.frame(i).index === index,
    );
    const mark = marks.get(position ?? -1);
    if (mark === current) return;
    current?.classList.remove('current');
    mark?.classList.add('current');
    current = mark;
  }

  return {
    refresh() {
      const track = stored();
      const earlier = context.ghost(name)?.frame_track;
      cells = cellsOf(track);
      ghost = earlier && cellsOf(earlier);
      plot.stale = true;
      context.describe([
        ['Duration', timeText(span().endMs)],
        ['Frames', cells.count.toLocaleString('en')],
        ...drivesFacts(track.drives),
        ['Markers', String(track.markers.length)],
        ['Wrap', enumText(track.wrap)],
        ['Clock', track.clock || 'main'],
        ...(track.wait_to_play ? [WAITING_FACT] : []),
      ]);
    },
    frame() {
      if (plot.stale) draw();
      plot.stale = false;
      drawPresent();
    },
    dispose: () => plot.dispose(),
  };
}
