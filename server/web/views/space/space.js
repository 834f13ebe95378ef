// The view of a spline, a route, a mover or a camera, among the others of its folder.

import { partsOf } from '../../assets.js';
import { html, svg } from '../../dom.js';
import { contentsOf } from './contents.js';
import { Colours } from './colours.js';
import { DollyView } from './dolly-view.js';
import { drawCurves, drawPatch } from './draw-curves.js';
import { DollyLayer } from './draw-dollies.js';
import { drawFlatGrid, drawFloor } from './draw-grid.js';
import { MoverLayer } from './draw-movers.js';
import { tangentTip } from './draw-points.js';
import { ShotLayer, drawLevel, idleShot } from './draw-rig.js';
import { Editor } from './editor.js';
import { dollyFacts, moverFacts, rigFacts, routeFacts, splineFacts } from './facts.js';
import { CameraFrames } from './camera-frames.js';
import { phaseMs } from './phase.js';
import { listen } from './gestures.js';
import { Viewport } from './viewport.js';
import { takeOver } from './kept-viewport.js';
import { LevelPicture } from './level-picture.js';
import { MoverGhost } from './mover-ghost.js';
import { RunningOrder } from './running-order.js';
import { BakedCurves } from './baked-curves.js';
import { SlidingLayers } from './sliding-layers.js';
import { Toolbar } from './toolbar.js';
import { Tools } from './tools.js';
import { MoverPoses } from './mover-poses.js';
import { boxAround, plus } from './vectors.js';

const MOST_POSTS = 100;

/**
 * The places that a fitted view shows.
 * @param {import('./contents.js').Contents} contents
 * @param {number[][]} curve
 * @param {import('../../messages.js').Spline | undefined} spline
 */
function extentOf({ rig, dolly, under, watched }, curve, spline) {
  // Until the curve is baked, the points of the splines under it stand in for it.
  const splines = [...(curve.length > 0 ? [] : under), ...watched].map((each) => each.spline);
  const positions = [spline, ...splines]
    .flatMap((each) => each?.points.map((point) => point.position) ?? []);
  let places = curve.concat(positions, [dolly?.dolly?.look_at_point ?? []])
    .filter((position) => position.length > 0);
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
  let contents = contentsOf(catalog, name);
  /** @type {string | undefined} */
  let followed;
  let stale = true;
  let drawnVersion = -1;
  let described = '';
  /** Whether the path's own spec says where it is. */
  let selfContained = true;
  /** The viewport's version while it is still as the first fit left it. */
  let guessedVersion = -1;

  const viewport = new Viewport();
  const baked = new BakedCurves(context, viewport, () => (stale = true));
  const moverPoses = new MoverPoses(context);
  const cameraFrames = new CameraFrames(context);
  const editor = new Editor(shared, viewport, () => baked.others, () => {
    baked.preview(editor.draft);
    stale = true;
  });
  const toolbar = new Toolbar(name, viewport, fit, (mover) => {
    followed = mover;
    refresh();
  });
  const tools = new Tools({
    context: shared, viewport, editor, toolbar, scene, signal, changed: () => (stale = true),
  });
  const colours = new Colours(context, () => (stale = true));
  const order = new RunningOrder(context);
  const through = new DollyView(context);
  const picture = new LevelPicture(context, viewport);
  const earlier = new MoverGhost(context, viewport, signal);
  const [ground, patch, points] = [svg('svg'), svg('svg'), tools.layer];
  const layers = new SlidingLayers(viewport, [ground, patch, points]);
  /** @type {unknown[]} What `ground` was drawn from. */
  let grounds = [];
  const [shot, movers, dollies] = [new ShotLayer(), new MoverLayer(catalog), new DollyLayer()];
  // Each of these is painted by itself, so what moves does not make the others be painted again.
  const moving = svg('svg', {}, earlier.element, shot.element, dollies.element, movers.element);
  const canvas = html('div', { class: 'space' }, ground, patch, moving, points);
  toolbar.element.append(colours.choice, order.button, through.button, picture.chooser.button);
  toolbar.element.append(order.element);
  host.append(picture.element, canvas, toolbar.hint, colours.legend, through.element);
  host.append(picture.chooser.panel, toolbar.element);

  const curve = () => baked.path?.curve.line?.positions ?? [];
  const editable = () => (contents.rig || !contents.path?.spline ? undefined : contents.path);

  /** The spline whose points are shown. One with junctions waits for their positions. */
  function shownSpline() {
    const path = editable();
    return path && (editor.draft ?? (selfContained ? path.spline : baked.path?.curve.placed));
  }

  function fit() {
    const whole = baked.path?.curve.whole?.positions ?? [];
    const places = whole.length > 0 ? whole.concat(picture.corners()) : whole;
    viewport.fit(extentOf(contents, places, shownSpline()), order.element.offsetWidth);
  }

  /** A path that has just been drawn stays where it is on the screen. */
  function start() {
    fit();
    const kept = takeOver(name);
    if (kept) toolbar.lookAs(kept);
    else if (!selfContained) guessedVersion = viewport.version;
  }

  function refresh() {
    const before = contents;
    contents = contentsOf(catalog, name, followed);
    selfContained = !contents.path || partsOf(contents.path).length === 0;
    editor.refresh(contents.path);
    if (contents.rig) context.playsBy(contents.lead?.name);
    for (const part of [toolbar, baked, cameraFrames, movers, dollies, colours, order, through]) {
      part.refresh(contents);
    }
    picture.refresh(contents);
    earlier.refresh();
    moverPoses.refresh(contents);
    if (contents.dimensions !== before.dimensions) viewport.fit(extentOf(contents, [], undefined));
    stale = true;
  }

  /** @returns {import('./tools.js').Scene} */
  function scene() {
    const { dimensions } = contents;
    const [own, others] = [baked.path?.curve, baked.others];
    return { dimensions, path: editable(), spline: shownSpline(), own, others };
  }

  /** @type {import('./gestures.js').Gestures['press']} */
  function press(pixel, event) {
    if (layers.sliding) layers.draw(drawStill);
    return tools.press(pixel, event);
  }

  /** Gives whether the ground was drawn too. A drag on a long spline leaves it as it is. */
  function drawStill() {
    const spline = shownSpline();
    patch.replaceChildren(...drawPatch(viewport, baked));
    tools.draw();
    const inputs =
      [viewport.version, contents, baked.path, Boolean(baked.patch), baked.drafted[0]];
    if (baked.patch && inputs.every((input, i) => input === grounds[i])) return false;
    grounds = inputs;
    drawGround(spline);
    return true;
  }

  /** @param {import('../../messages.js').Spline | undefined} spline */
  function drawGround(spline) {
    const posts = spline && spline.points.length <= MOST_POSTS ? spline.points : [];
    const whole = baked.path?.curve.whole?.positions;
    let grid = toolbar.aim === 'Orbit' ? [] : drawFlatGrid(viewport, contents.dimensions);
    if (toolbar.aim === 'Orbit' && whole) {
      const tops = posts.map((point) => point.position);
      const box = boxAround(contents.dolly ? extentOf(contents, whole, spline) : whole);
      grid = drawFloor(viewport, box, curve(), tops);
    }
    const level =
      contents.rig ? drawLevel(viewport, contents.rig, context.ghost(name)?.camera_rig) : [];
    const curves = drawCurves(viewport, baked, Boolean(contents.rig), colours.draw(viewport));
    ground.replaceChildren(...grid, ...level, ...curves);
  }

  /** @param {Map<string, import('./mover-poses.js').Pose>} poses */
  function describe(poses) {
    const { rig, dolly, path, lead, head } = contents;
    const spline = shownSpline();
    const length = baked.path?.measure.length;
    const pose = poses.get(name);
    const isMover = lead?.name === name && head;
    const facts = [
      ...(rig ? rigFacts(rig) : []),
      ...(dolly ? dollyFacts(dolly, pose) : []),
      ...(isMover ? moverFacts(lead, head, pose, phaseMs(context, lead), path) : []),
      ...(path && !rig ? routeFacts(path, length, path.name === name) : []),
      ...(path && spline ? splineFacts(path.name, spline, length, editor.selected?.index) : []),
    ];
    context.inspect(path && editor.selected && { name: path.name, index: editor.selected.index });
    if (JSON.stringify(facts) !== described) context.describe(facts);
    described = JSON.stringify(facts);
  }

  function frame() {
    const { clientWidth, clientHeight } = host;
    if (clientWidth !== viewport.width || clientHeight !== viewport.height) {
      const first = viewport.width === 0;
      viewport.resize(clientWidth, clientHeight);
      if (first) start();
    }
    if (baked.path && viewport.version === guessedVersion) fit();
    const viewMoved = viewport.version !== drawnVersion;
    picture.frame();
    if (!layers.slide()) {
      baked.frame(viewMoved);
      colours.frame(baked.path);
      if (stale || viewMoved) layers.draw(drawStill);
      [stale, drawnVersion] = [false, viewport.version];
    }
    const busy = String(baked.busy || colours.busy || layers.sliding);
    if (canvas.ariaBusy !== busy) canvas.ariaBusy = busy;

    const poses = moverPoses.poses(baked.draft);
    earlier.frame();
    movers.draw(viewport, poses);
    dollies.draw(viewport, poses);
    order.frame(poses);
    through.frame(baked, poses);
    const now = contents.rig && (contents.lead ? cameraFrames.frame() : idleShot(contents.rig));
    if (contents.rig && now) shot.draw(viewport, contents.rig, now);
    describe(poses);
  }

  const zoom = viewport.zoom.bind(viewport);
  /** @type {import('./gestures.js').Gestures['command']} */
  const command = (wanted) => (through.shown ? undefined : tools.command(wanted));
  listen(canvas, { press, doubleClick: tools.doubleClick, zoom, fit, command }, signal);
  return { refresh, frame, dispose: () => life.abort() };
}
