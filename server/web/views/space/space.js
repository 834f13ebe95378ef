// The view of a spline, a mover or a camera rig, among the splines and movers of its folder.

import { svg } from '../../dom.js';
import { castOf } from './cast.js';
import { drawCurves } from './draw-curves.js';
import { drawFlatGrid, drawFloor } from './draw-grid.js';
import { MoverLayer } from './draw-movers.js';
import { drawPoints, gripNear, tangentTip } from './draw-points.js';
import { ShotLayer, drawLevel, idleShot } from './draw-rig.js';
import { Editor } from './editor.js';
import { moverFacts, rigFacts, splineFacts } from './facts.js';
import { Film } from './film.js';
import { phaseMs } from './phase.js';
import { listen } from './gestures.js';
import { Lens } from './lens.js';
import { placeUnder } from './polyline.js';
import { Scenery } from './scenery.js';
import { Toolbar } from './toolbar.js';
import { Traffic } from './traffic.js';
import { boxAround, plus } from './vectors.js';

const MOST_POSTS = 100;

/**
 * The places that a fitted view shows.
 * @param {import('./cast.js').Cast} cast
 * @param {number[][]} curve
 */
function extentOf({ path, rig }, curve) {
  const spline = path?.spline;
  let places = curve.concat(spline?.points.map((point) => point.position) ?? []);
  if (spline?.kind === 'HERMITE') {
    const tips = (/** @type {number} */ side) =>
      spline.points.map((_, i) => tangentTip(spline, i, side));
    places = places.concat(tips(-1), tips(1));
  }
  if (!rig) return places.length > 0 ? places : [[0]];
  if (rig.bounds) return places.concat([rig.bounds.min, rig.bounds.max]);
  const { min, max } = boxAround(places.length > 0 ? places : [[0, 0]]);
  return [plus(min, rig.view_size, -0.5), plus(max, rig.view_size, 0.5)];
}

/** @type {import('../view.js').CreateView} */
export function createSpaceView(shared) {
  const life = new AbortController();
  const { signal } = life;
  /** @type {import('../view.js').ViewContext} */
  const context = {
    ...shared,
    api: {
      call: (method, request) => shared.api.call(method, request, signal),
      collect: (method, request) => shared.api.collect(method, request, signal),
    },
  };
  const { host, catalog, name } = context;
  let cast = castOf(catalog, name);
  /** @type {string | undefined} */
  let followed;
  let stale = true;
  let drawnVersion = -1;
  let described = '';

  const lens = new Lens();
  const scenery = new Scenery(context, lens, () => (stale = true));
  const traffic = new Traffic(context);
  const film = new Film(context);
  const editor = new Editor(context, lens, () => {
    scenery.preview(editor.draft);
    stale = true;
  });
  const toolbar = new Toolbar(lens, fit, (mover) => {
    followed = mover;
    refresh();
  });
  const [ground, points] = [svg('g'), svg('g')];
  const [shot, movers] = [new ShotLayer(), new MoverLayer()];
  const canvas = svg('svg', { class: 'space' }, ground, shot.element, movers.element, points);
  host.append(canvas, toolbar.element, toolbar.hint);

  const curve = () => scenery.path?.curve.line?.positions ?? [];
  const editable = () => (cast.rig ? undefined : cast.path);

  function fit() {
    lens.fit(extentOf(cast, scenery.path?.curve.whole?.positions ?? []));
  }

  function refresh() {
    const before = cast;
    cast = castOf(catalog, name, followed);
    editor.refresh(cast.path);
    for (const part of [toolbar, scenery, film, movers]) part.refresh(cast);
    traffic.refresh(cast.movers);
    if (cast.dimensions !== before.dimensions) lens.fit(extentOf(cast, []));
    stale = true;
  }

  /** @type {import('./gestures.js').Gestures['press']} */
  function press(pixel, event) {
    const [path, grip] = [editable(), gripNear(points, pixel)];
    const orbits = cast.dimensions > 2 && (event.shiftKey || event.button === 2);
    if (path && grip && event.button === 0 && !orbits) return editor.drag(path.name, grip);
    const other = /** @type {SVGElement} */ (event.target).dataset.name;
    return {
      move: (_, step) => (orbits ? toolbar.orbit(step) : lens.pan(step)),
      end: (_, click) => {
        if (!click || event.button !== 0) return;
        if (other && other !== name) context.select(other);
        else editor.select(undefined);
      },
    };
  }

  /** @param {number[]} pixel */
  function doubleClick(pixel) {
    const path = editable();
    if (!path || gripNear(points, pixel) || curve().length === 0) return;
    editor.add(path.name, lens.lift(pixel, placeUnder(curve(), lens, pixel)));
  }

  function drawStill() {
    const spline = editor.draft ?? editable()?.spline;
    const posts = spline && spline.points.length <= MOST_POSTS ? spline.points : [];
    const whole = scenery.path?.curve.whole?.positions;
    let grid = toolbar.aim === 'Orbit' ? [] : drawFlatGrid(lens, cast.dimensions);
    if (toolbar.aim === 'Orbit' && whole) {
      const tops = posts.map((point) => point.position);
      grid = drawFloor(lens, boxAround(whole), curve(), tops);
    }
    const level = cast.rig ? drawLevel(lens, cast.rig, context.ghost(name)?.camera_rig) : [];
    ground.replaceChildren(...grid, ...level, ...drawCurves(lens, scenery, Boolean(cast.rig)));
    points.replaceChildren(...(spline ? drawPoints(lens, spline, editor.selected) : []));
  }

  /** @param {import('./traffic.js').Pose | undefined} pose */
  function describe(pose) {
    const spline = editor.draft ?? editable()?.spline;
    const mover = cast.rig ? undefined : cast.lead?.mover;
    const offMs = phaseMs(context.catalog, cast.lead);
    const facts = [
      ...(cast.rig ? rigFacts(cast.rig) : []),
      ...(mover ? moverFacts(mover, cast.path?.name ?? '', pose, offMs) : []),
      ...(spline ? splineFacts(spline, scenery.path?.measure.length, editor.selected?.index) : []),
    ];
    if (JSON.stringify(facts) !== described) context.describe(facts);
    described = JSON.stringify(facts);
  }

  function frame() {
    const { clientWidth, clientHeight } = host;
    if (clientWidth !== lens.width || clientHeight !== lens.height) {
      const first = lens.width === 0;
      lens.resize(clientWidth, clientHeight);
      if (first) fit();
    }
    const lensMoved = lens.version !== drawnVersion;
    scenery.frame(lensMoved);
    traffic.frame();
    if (stale || lensMoved) drawStill();
    [stale, drawnVersion] = [false, lens.version];
    const busy = String(scenery.busy);
    if (canvas.ariaBusy !== busy) canvas.ariaBusy = busy;

    const poses = traffic.poses();
    movers.draw(lens, poses);
    const now = cast.rig && (cast.lead ? film.frame() : idleShot(cast.rig));
    if (cast.rig && now) shot.draw(lens, cast.rig, now);
    describe(poses.find(({ asset }) => asset === cast.lead)?.pose);
  }

  const zoom = lens.zoom.bind(lens);
  const remove = () => cast.path && editor.selected && editor.removeSelected(cast.path.name);
  listen(canvas, { press, doubleClick, zoom, fit, remove }, signal);
  return { refresh, frame, dispose: () => life.abort() };
}
