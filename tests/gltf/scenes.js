// Assets to export.

const key = (ms, value, more) => ({ time_ms: ms, value, ...more });
const turn = (angle) => [0.6, 0, 0.8].map((part) => part * Math.sin(angle / 2))
  .concat(Math.cos(angle / 2));
const track = (name, node, property, keys, more) => ({
  name, track: { drives: { node, property }, keys, rotation: property === 'rotation', ...more },
});
const STEP = { interp: 'STEP' };
const hermite = (slope) => ({ interp: 'HERMITE', in_slope: slope, out_slope: slope });

/** One track in each of glTF's three ways, on a chain of nodes. */
export const ARM = [
  track('arm/lift', 'base', 'translation',
    [key(0, [0, 0, 0]), key(400, [0, 2, 0]), key(1000, [1, 2, 3])]),
  track('arm/blink', 'hand', 'scale',
    [key(0, [1, 1, 1], STEP), key(250, [2, 1, 0.5], STEP), key(1000, [1, 1, 1])]),
  track('arm/swing', 'elbow', 'rotation', [
    key(0, turn(0), hermite([0.001, 0, 0, 0])), key(700, turn(2), hermite([0, 0.002, 0, 0])),
    key(1000, turn(1), hermite([0, 0, 0, 0]))]),
  { name: 'arm/reach', sequence: {
    nodes: [
      { name: 'hand', parent: 'elbow', translation: [0, 0, 2] },
      { name: 'elbow', parent: 'base', translation: [0, 3, 0] },
      { name: 'base', rotation: turn(0.5), scale: [1, 2, 1] },
      { name: 'tip/left', parent: 'hand', translation: [1, 0, 0] }],
    clips: ['lift', 'blink', 'swing'].map((name) => ({ asset: `./${name}` })) } },
];

/** All that glTF has no key for. */
export const FILM = [
  { name: 'film/road', spline: { kind: 'LINEAR', markers: [{ name: 'bend', point: 1 }],
    points: [[0, 0, 0], [0, 0, 11], [9, 0, 11]].map((position) => ({ position })) } },
  { name: 'film/car', mover: { spline: './road', speed: 10 } },
  { name: 'film/rail', spline: {
    points: [[5, 3, 0], [8, 4, 6], [3, 6, 14]].map((position) => ({ position })) } },
  { name: 'film/crane', mover: { spline: './rail', duration_ms: 2500 } },
  { name: 'film/eye', dolly: { mover: './crane', look_at: './car' } },
  { name: 'film/walk', frame_track: { wrap: 'LOOP', strip: { count: 3, frame_ms: 130 } } },
  track('film/wave', 'flag', 'euler.z',
    [key(0, [0], { interp: 'EASED', ease: 'BOUNCE_OUT' }), key(500, [0.8])], { wrap: 'PING_PONG' }),
  track('film/bob', 'flag', 'translation.y',
    [key(0, [2], { interp: 'CUBIC' }), key(300, [3], { interp: 'CUBIC' }), key(700, [2.5])],
    { wrap: 'LOOP' }),
  track('film/zoom', 'chase', 'fov', [key(0, [1.2]), key(3000, [0.6])]),
  track('film/tint', 'flag', 'colour', [key(0, [1, 0, 0]), key(900, [0, 1, 0.5])]),
  track('film/face', 'driver', 'weights', [key(0, [0, 1, 0, 0.5]), key(2000, [1, 0, 1, 0])]),
  track('film/brow', 'driver', 'weights_from_4', [key(0, [0], STEP), key(1250, [1])]),
  { name: 'film/scene', sequence: {
    duration_ms: 3000,
    nodes: [
      { name: '', translation: [1, 0, 0] }, { name: 'car', parent: '' }, { name: 'eye' },
      { name: 'driver', parent: 'car' }, { name: 'flag', parent: 'car', translation: [0, 2, -1] },
      { name: 'chase', parent: 'car', translation: [0, 3, -8], camera: { near_plane: 0.5 } },
      { name: 'map', translation: [0, 50, 0], camera: { height: 30, aspect: 2 } }],
    clips: [
      { asset: './car', drives: { node: 'car' }, start_ms: 500 },
      { asset: './eye', drives: { node: 'eye' } },
      { asset: './walk', drives: { node: 'driver' }, rate: 1.5 },
      { asset: './wave', start_ms: 200, rate: 2 }, { asset: './bob', from_ms: 100 },
      { asset: './tint' }, { asset: './tint', start_ms: 1500, duration_ms: 600 },
      { asset: './zoom' }, { asset: './face' }, { asset: './brow' }],
    cuts: [{ camera: 'eye' }, { time_ms: 1000, camera: 'chase' }, { time_ms: 2800, camera: 'map' }],
    markers: [{ name: 'horn', time_ms: 2500 }] } },
];
