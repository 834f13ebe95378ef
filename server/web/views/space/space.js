// The view of a spline, a route, a mover or a camera, among the others of its folder.

import { partsOf } from '../../assets.js';
import { svg } from '../../dom.js';
import { castOf } from './cast.js';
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
import { Lens } from './lens.js';
import { LevelPicture } from './level-picture.js';
import { MoverGhost } from './mover-ghost.js';
import { RunningOrder } from './running-order.js';
import { Scenery } from './scenery.js';
import { SlidingLayers } from './sliding-layers.js';
import { Toolbar } from './toolbar.js';
import { Tools } from './tools.js';
import { Traffic } from './traffic.js';
import { boxAround, plus } from './vectors.js';

const MOST_POSTS = 100;

/**
 * The places that a fitted view shows.
 * @param {import('./cast.js').Cast} cast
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
  let cast = castOf(catalog, name);
  /** @type {string | undefined} */
  let followed;
  let stale = true;
  let drawnVersion = -1;
  let described = '';
  /** Whether the path's own spec says where it is. */
  let selfContained = true;
  /** The lens's version while it is still as the first fit left it. */
  let guessedVersion = -1;

  const lens = new Lens();
  const scenery = new Scenery(context, lens, () => (stale = true));
  const traffic = new Traffic(context);
  const film = new CameraFrames(context);
  const editor = new Editor(shared, lens, () => scenery.others, () => {
    scenery.preview(editor.draft);
    stale = true;
  });
  const toolbar = new Toolbar(lens, fit, (mover) => {
    followed = mover;
    refresh();
  });
  const tools = new Tools({
    context: shared, lens, editor, toolbar, scene, signal, changed: () => (stale = true),
  });
  const colours = new Colours(context, () => (stale = true));
  const order = new RunningOrder(context);
  const through = new DollyView(context);
  const picture = new LevelPicture(context, lens);
  const earlier = new MoverGhost(context, lens, signal);
  const [ground, patch, points] = [svg('g'), svg('g'), tools.layer];
  const layers = new SlidingLayers(lens, [ground, patch, points]);
  /** @type {unknown[]} What `ground` was drawn from. */
  let grounds = [];
  const [shot, movers, dollies] = [new ShotLayer(), new MoverLayer(catalog), new DollyLayer()];
  const canvas = svg('svg', { class: 'space' },
    ground, patch, earlier.element, shot.element, dollies.element, movers.element, points);
  toolbar.element.append(colours.choice, order.button, through.button, picture.chooser.button);
  host.append(picture.element, canvas, toolbar.hint, colours.legend, through.element);
  host.append(order.element, picture.chooser.panel, toolbar.element);

  const curve = () => scenery.path?.curve.line?.positions ?? [];
  const editable = () => (cast.rig || !cast.path?.spline ? undefined : cast.path);

  /** The spline whose points are shown. One with junctions waits for their positions. */
  function shownSpline() {
    const path = editable();
    return path && (editor.draft ?? (selfContained ? path.spline : scenery.path?.curve.placed));
  }

  function fit() {
    const whole = scenery.path?.curve.whole?.positions ?? [];
    const places = whole.length > 0 ? whole.concat(picture.corners()) : whole;
    lens.fit(extentOf(cast, places, shownSpline()), order.element.offsetWidth);
  }

  function refresh() {
    const before = cast;
    cast = castOf(catalog, name, followed);
    selfContained = !cast.path || partsOf(cast.path).length === 0;
    editor.refresh(cast.path);
    if (cast.rig) context.playsBy(cast.lead?.name);
    for (const part of [toolbar, scenery, film, movers, dollies, colours, order, through]) {
      part.refresh(cast);
    }
    picture.refresh(cast);
    earlier.refresh();
    const track = cast.subject?.track ? [cast.subject] : [];
    traffic.refresh([...cast.movers, ...cast.dollies, ...track]);
    if (cast.dimensions !== before.dimensions) lens.fit(extentOf(cast, [], undefined));
    stale = true;
  }

  /** @returns {import('./tools.js').Scene} */
  function scene() {
    const { dimensions, yDown } = cast;
    const [own, others] = [scenery.path?.curve, scenery.others];
    return { dimensions, yDown, path: editable(), spline: shownSpline(), own, others };
  }

  /** @type {import('./gestures.js').Gestures['press']} */
  function press(pixel, event) {
    if (layers.sliding) layers.draw(drawStill);
    return tools.press(pixel, event);
  }

  /** Gives whether the ground was drawn too. A drag on a long spline leaves it as it is. */
  function drawStill() {
    const spline = shownSpline();
    patch.replaceChildren(...drawPatch(lens, scenery));
    tools.draw();
    const inputs = [lens.version, cast, scenery.path, Boolean(scenery.patch)];
    if (scenery.patch && inputs.every((input, i) => input === grounds[i])) return false;
    grounds = inputs;
    drawGround(spline);
    return true;
  }

  /** @param {import('../../messages.js').Spline | undefined} spline */
  function drawGround(spline) {
    const posts = spline && spline.points.length <= MOST_POSTS ? spline.points : [];
    const whole = scenery.path?.curve.whole?.positions;
    let grid = toolbar.aim === 'Orbit' ? [] : drawFlatGrid(lens, cast.dimensions);
    if (toolbar.aim === 'Orbit' && whole) {
      const tops = posts.map((point) => point.position);
      grid = drawFloor(lens, boxAround(cast.dolly ? extentOf(cast, whole, spline) : whole),
        curve(), tops);
    }
    const level = cast.rig ? drawLevel(lens, cast.rig, context.ghost(name)?.camera_rig) : [];
    const curves = drawCurves(lens, scenery, Boolean(cast.rig), colours.draw(lens));
    ground.replaceChildren(...grid, ...level, ...curves);
  }

  /** @param {Map<string, import('./traffic.js').Pose>} poses */
  function describe(poses) {
    const { rig, dolly, path, lead, head } = cast;
    const spline = shownSpline();
    const length = scenery.path?.measure.length;
    const pose = poses.get(name);
    const isMover = lead?.name === name && head;
    const facts = [
      ...(rig ? rigFacts(rig) : []),
      ...(dolly ? dollyFacts(dolly, pose) : []),
      ...(isMover ? moverFacts(lead, head, pose, phaseMs(catalog, lead), path) : []),
      ...(path && !rig ? routeFacts(path, length, path.name === name) : []),
      ...(path && spline ? splineFacts(path.name, spline, length, editor.selected?.index) : []),
    ];
    context.inspect(path && editor.selected && { name: path.name, index: editor.selected.index });
    if (JSON.stringify(facts) !== described) context.describe(facts);
    described = JSON.stringify(facts);
  }

  function frame() {
    const { clientWidth, clientHeight } = host;
    if (clientWidth !== lens.width || clientHeight !== lens.height) {
      const first = lens.width === 0;
      lens.resize(clientWidth, clientHeight);
      if (first) fit();
      if (first && !selfContained) guessedVersion = lens.version;
    }
    if (scenery.path && lens.version === guessedVersion) fit();
    const lensMoved = lens.version !== drawnVersion;
    picture.frame();
    if (!layers.slide()) {
      scenery.frame(lensMoved);
      colours.frame(scenery.path);
      if (stale || lensMoved) layers.draw(drawStill);
      [stale, drawnVersion] = [false, lens.version];
    }
    const busy = String(scenery.busy || colours.busy || layers.sliding);
    if (canvas.ariaBusy !== busy) canvas.ariaBusy = busy;

    const poses = traffic.poses();
    earlier.frame();
    movers.draw(lens, poses);
    dollies.draw(lens, poses);
    order.frame(poses);
    through.frame(scenery, poses);
    const now = cast.rig && (cast.lead ? film.frame() : idleShot(cast.rig));
    if (cast.rig && now) shot.draw(lens, cast.rig, now);
    describe(poses);
  }

  const zoom = lens.zoom.bind(lens);
  /** @type {import('./gestures.js').Gestures['command']} */
  const command = (wanted) => (through.shown ? undefined : tools.command(wanted));
  listen(canvas, { press, doubleClick: tools.doubleClick, zoom, fit, command }, signal);
  return { refresh, frame, dispose: () => life.abort() };
}
