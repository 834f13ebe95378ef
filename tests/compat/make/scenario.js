// The history that a release's stores hold, and what they must answer. Nothing here is read from a
// program, except the server time at which each revision took effect.

import { invert } from './formulas.js';
import { longShapes } from './long.js';
import { spline, SPLINES, TIMED } from './shapes.js';
import { FILM, mainLine, YARD, yardFormulas } from './yard.js';

// The guarantees of docs/library.md, as shares of a spline's length.
const LENGTH_TOLERANCE = 1e-9;
const DISTANCE_TOLERANCE = 1e-8;
// For answers that involve no arc length, and so only rounding. No value here is above 200.
const ROUNDING = 1e-11;

const lane = (length) => spline('level/lane', [[0, 0], [length, 0]],
  { kind: 'LINEAR', markers: [{ name: 'gate', distance: 25 }] });
const constant = (name, value) => ({ name, track: { keys: [{ value: [value] }] } });
const runner = (speed) =>
  ({ name: 'heat/runner', mover: { spline: './lane', speed, wrap: 'LOOP' } });
const long = (edits) => longShapes(edits).map(({ asset }) => asset);
const namesOf = (assets) => assets.map(({ name }) => name);
const changes = (kind, ...names) => names.map((name) => ({ name, kind }));
const byName = (list) => [...list].sort((a, b) => (a.name < b.name ? -1 : 1));

const ASSETS = [
  ...[...SPLINES, ...TIMED].map(({ asset }) => asset),
  { name: 'clocks/match', clock: {} },
  { name: 'clocks/slow', clock: {} },
  lane(100),
  { name: 'level/cart',
    mover: { spline: './lane', clock: 'clocks/match', speed: 50, wrap: 'LOOP' } },
  { name: 'level/road', spline: { framing: 'MINIMAL_TWIST', points: [
    { position: [0, 0, 0], roll: 0.5, width_left: 2, width_right: 3 }, { position: [0, 0, 9] }] } },
  { name: 'level/camera', camera_rig: { view_size: [100, 60], box_size: [20, 20],
    half_life_ms: 100, triggers: [{ from: [30, -5], to: [30, 5], increasing: 'Y_LOCKED' }] } },
  constant('props/door', 1),
  constant('props/crate', 2),
  constant('props/lamp', 3),
  ...YARD,
  ...FILM,
];

// Revision 2 edits some of these, and the compaction then takes away the versions that it edited.
const FIRST_ASSETS = [constant('draft', 0), ...long(0), { name: 'heat/clock', clock: {} },
  spline('heat/lane', [[0, 0], [100, 0]], { kind: 'LINEAR' }), runner(10)];
const FIRST_EDITS = [...long(1), runner(20)];
const OVERLAID = { ...constant('ann/props/door', 77), overlay: 'ann' };

/** Publish i makes revision i + 1. */
export const PUBLISHES = [{
  request: { note: 'A first try', request_id: 'try', puts: FIRST_ASSETS,
    clock_operations: [{ name: 'heat/clock', paused: true, seek_ms: 3000 }] },
  changes: changes('ADDED', ...namesOf(FIRST_ASSETS)),
}, {
  request: { note: 'The level', request_id: 'level', puts: [...ASSETS, ...FIRST_EDITS],
    deletes: ['draft'] },
  changes: [...changes('ADDED', ...namesOf(ASSETS)), ...changes('DELETED', 'draft'),
    ...changes('CHANGED', ...namesOf(FIRST_EDITS))],
}, {
  request: { note: 'Set the clocks', request_id: 'clocks', clock_operations: [
    { name: 'clocks/match', paused: true, seek_ms: 5500 },
    { name: 'clocks/slow', seek_ms: 1000, rate: 0.5 }] },
  changes: changes('STATE', 'clocks/match', 'clocks/slow'),
}, {
  // At 5,500 the cart has made 2.75 laps of 2,000. Laps now take 4,000, so it gets a phase of
  // 5,500, and blends from x = 75 to x = 150.
  request: { note: 'A longer lane', puts: [lane(200)], blend_ms: 60000 },
  changes: [...changes('CHANGED', 'level/lane'), ...changes('STATE', 'level/cart')],
}, {
  request: { note: 'New props', puts: [constant('props/door', 10), constant('props/sign', 4)],
    deletes: ['props/crate'], expected_revisions: { 'props/door': 2, 'props/sign': 0 },
    request_id: 'props' },
  changes: [...changes('CHANGED', 'props/door'), ...changes('ADDED', 'props/sign'),
    ...changes('DELETED', 'props/crate')],
}, {
  request: { note: 'Undo them', request_id: 'undo', rollback: { prefix: 'props', revision: 4 } },
  changes: [...changes('CHANGED', 'props/door'), ...changes('DELETED', 'props/sign'),
    ...changes('ADDED', 'props/crate')],
}, {
  request: { note: 'No lamp', deletes: ['props/lamp'] },
  changes: changes('DELETED', 'props/lamp'),
}, {
  request: { note: 'A later exit', puts: [mainLine(80), ...long(2)] },
  changes: [...changes('CHANGED', 'yard/main', ...namesOf(long(2))),
    ...changes('STATE', ...namesOf(YARD.slice(1)))],
}, {
  request: { note: 'A higher door', puts: [OVERLAID] },
  changes: changes('ADDED', OVERLAID.name),
}, {
  // Under the clock `heat/clock`, this is the runner's second edit.
  request: { note: 'Faster', puts: [runner(40), ...long(3)] },
  changes: changes('CHANGED', 'heat/runner', ...namesOf(long(3))),
}].map((publish, i) => ({
  revision: i + 1,
  request: { author: i % 2 ? 'level-design' : 'playtest', lead_ms: 0, ...publish.request },
  changes: byName(publish.changes),
}));

/** The revisions below this one are compacted away. */
export const OLDEST = 2;
const NEWEST = PUBLISHES.length;

/** The probe by which a replica reports that revision 4 reached it late. */
export const lateProbe = (effectMs) => ({ watcher_id: '7', late: { name: 'arena',
  prefixes: ['level'], revisions: [{ revision: '4', effect_ms: effectMs(4), late_ms: 83.5 }] } });

/** Nine evenly spaced samples, which both a server and a pack can be asked for. */
function sampled(name, revision, by, { from = 0, to, value }, tolerance = ROUNDING) {
  const at = Array.from({ length: 9 }, (_, i) => from + (to - from) * i / 8);
  return { name, revision, by, at, values: at.map(value), tolerance };
}

function series() {
  const byDistance = ({ asset, to, value, arc }) => sampled(asset.name, NEWEST, 'distance',
    { to: arc(to), value: (distance) => value(to * invert((t) => arc(to * t), distance)) },
    DISTANCE_TOLERANCE * arc(to));
  const cart = (revision, length) => sampled('level/cart', revision, 'time',
    { to: 7000, value: (ms) => [ms / 20 % length, 0] }, DISTANCE_TOLERANCE * length);
  const prop = (name, revision, value) =>
    sampled(name, revision, 'time', { to: 8, value: () => [value] });
  const yard = (revision, { route, wagon, driver }) => [
    sampled('yard/route', revision, 'distance', route, DISTANCE_TOLERANCE * route.to),
    sampled('yard/wagon', revision, 'time', wagon, DISTANCE_TOLERANCE * 100),
    // Its times are within 0.1%, and its speed is at most 10 units in 1,000 ms.
    sampled('yard/driver', revision, 'time', driver, 1e-3 * driver.to / 100)];
  const longAt = (revision, edits) =>
    longShapes(edits).map((shape) => sampled(shape.asset.name, revision, shape.by, shape));
  return [
    ...yard(7, yardFormulas(40)), ...yard(NEWEST, yardFormulas(80)),
    ...longAt(2, 1), ...longAt(8, 2), ...longAt(NEWEST, 3),
    ...SPLINES.map((shape) => sampled(shape.asset.name, NEWEST, 'u', shape)),
    ...SPLINES.filter(({ arc }) => arc).map(byDistance),
    ...TIMED.map((shape) => sampled(shape.asset.name, NEWEST, 'time', shape)),
    cart(3, 100), cart(4, 200), cart(NEWEST, 200),
    prop('props/door', 2, 1), prop('props/door', 5, 10), prop('props/door', NEWEST, 1),
    prop('props/lamp', 6, 3), prop('props/crate', NEWEST, 2),
  ];
}

function calls(effectMs) {
  const call = (promise, method, request, reply, tolerance = ROUNDING) =>
    ({ promise, method, request, reply, tolerance });
  const now = (promise, name, server_ms, value, tolerance) => call(promise, 'Sample',
    { queries: [{ target: { name }, now: true }], moment: { server_ms } },
    { results: [{ samples: { value } }] }, tolerance);
  const sample = (promise, query, moment, samples) => call(promise, 'Sample',
    { queries: [query], moment }, { results: [{ samples }] }, DISTANCE_TOLERANCE * 100);
  const runnerBy = (clock, revision, x) => sample(`the runner by ${clock} at revision ${revision}`,
    { target: { name: 'heat/runner' }, now: true }, { clock, server_ms: effectMs(revision) },
    { value: [x, 0] });
  const diff = (from_revision, to_revision, ...found) => call(
    `the diff from ${from_revision} to ${to_revision}`, 'Diff', { from_revision, to_revision },
    { changes: byName(found) });
  const smoothstep = (t) => t * t * (3 - 2 * t);
  // A double holds a server time to 2^-12 ms.
  const instant = 1e-3;
  return [
    ...SPLINES.filter(({ arc }) => arc).map(({ asset: { name }, to, arc }) =>
      call(`the length of ${name}`, 'Measure', { target: { name } }, { length: arc(to) },
        LENGTH_TOLERANCE * arc(to))),
    now('a paused clock', 'clocks/match', effectMs(3) + 1e6, [5500]),
    now('a clock at half rate', 'clocks/slow', effectMs(3) + 1e6, [1000 + 5e5], instant),
    ...[0, 0.25, 1].map((share) => now(`the blend, ${share} of the way`, 'level/cart',
      effectMs(4) + 60000 * share, [75 + 75 * smoothstep(share), 0], DISTANCE_TOLERANCE * 200)),
    call('roll and widths', 'Sample',
      { queries: [{ target: { name: 'level/road' }, at: [4], all_columns: true }] },
      { results: [{ samples:
        { up: [-Math.sin(0.5), Math.cos(0.5), 0], width_left: [2], width_right: [3] } }] }),
    call("a track's markers", 'Events', { targets: [{ name: 'tracks/linear' }], to_ms: 1600 },
      { events: [{ name: 'click', time_ms: 300 }, { name: 'click', time_ms: 1300 }] }),
    call("a mover's markers", 'Events',
      { targets: [{ name: 'level/cart' }], to_ms: 4000 },
      { events: [{ name: 'gate', time_ms: 500 }] }, DISTANCE_TOLERANCE * 4000),
    // The target's jump pushes the box by 40, of which the view covers half in a half-life.
    call('the camera', 'StepCamera', { rig: { name: 'level/camera' },
      targets: { time_ms: [0, 0, 100], position: [0, 0, 50, 0, 50, 0] } },
    { frames: { corner: [-50, -30, -50, -30, -30, -30], mode: ['FREE', 'Y_LOCKED', 'Y_LOCKED'] } }),
    // It was at 30 when its match was paused, and no edit moves it.
    runnerBy('heat/clock', 2, 30), runnerBy('heat/clock', NEWEST, 30),
    // This clock was seeked to 5,500 between the two edits.
    runnerBy('clocks/match', 3, 10), runnerBy('clocks/match', NEWEST, 10),
    sample('a stepped channel', { target: { name: 'yard/route' }, at: [59, 61], all_columns: true },
      {}, { channels: [{ name: 'grip', values: [3, 1] }] }),
    sample('a dolly', { target: { name: 'film/dolly' }, at: [0], all_columns: true }, {},
      { direction: [0.6, 0, 0.8], fov: [0.5] }),
    sample('a sequence',
      { target: { name: 'film/scene' }, at: [1500, 3000], nodes: ['flag'], world: true }, {},
      { translation: [5, 3, 0, 20, 6, 0], camera: ['wide', 'close'], fov: [1, 0.25] }),
    call("a sequence's markers", 'Events', { targets: [{ name: 'film/scene' }], to_ms: 4000 },
      { events: [{ name: 'horn', time_ms: 2500 }] }),
    sample('an overlay', { target: { name: 'props/door' }, at: [0] }, { overlay: 'ann' },
      { value: [77] }),
    call('a late revision', 'ListLate', {}, { records: [
      { replica: 'arena', replica_id: '7', late: lateProbe(effectMs).late.revisions[0] }] }),
    diff(4, 5, ...PUBLISHES[4].changes),
    diff(4, 6),
    diff(OLDEST, NEWEST, ...changes('DELETED', 'props/lamp'),
      ...changes('CHANGED', 'level/lane', 'yard/main', 'heat/runner', ...namesOf(long(3)))),
  ];
}

/** What the tests read. `effectMs(revision)` gives the time at which that revision took effect. */
export function expectations(effectMs) {
  const names = new Set(['main']);
  const revisions = PUBLISHES.map((publish) => {
    for (const { name, kind } of publish.changes) {
      if (kind === 'DELETED') names.delete(name);
      else if (name !== OVERLAID.name) names.add(name);
    }
    return { ...publish, effect_ms: effectMs(publish.revision), names: [...names].sort() };
  });
  return { revisions: revisions.slice(OLDEST - 1), series: series(), calls: calls(effectMs) };
}
