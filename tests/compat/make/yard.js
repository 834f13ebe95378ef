// Assets that are built on others: a junction, a route, a train, a driver, a dolly and a sequence.
// The paths are straight, so each has a formula for its value, as in shapes.js.

import { spline } from './shapes.js';

/** The main line runs along X, and the siding leaves it at `exit`, for (40, 30). */
export const mainLine = (exit) => ({ name: 'yard/main', spline: {
  kind: 'LINEAR', markers: [{ name: 'exit', distance: exit }], stepped_channels: ['grip'], points: [
    { position: [0, 0], channels: { grip: 3 } }, { position: [60, 0], channels: { grip: 1 } },
    { position: [100, 0] }] } });

export const YARD = [
  mainLine(40),
  { name: 'yard/siding', spline: { kind: 'LINEAR',
    points: [{ on: { spline: './main', marker: 'exit' } }, { position: [40, 30] }] } },
  { name: 'yard/route',
    route: { legs: [{ spline: './main', to_marker: 'exit' }, { spline: './siding' }] } },
  { name: 'yard/engine', mover: { spline: './main', speed: 10, from_distance: 20,
    stops: [{ marker: 'exit', wait_ms: 1000 }], on_edit: 'KEEP_TIMETABLE' } },
  { name: 'yard/wagon', mover: { follows: { mover: './engine', behind: 5 } } },
  { name: 'yard/driver',
    mover: { spline: './route', wait_to_play: true, drive: { top_speed: 10, acceleration: 5 } } },
];

export const FILM = [
  spline('film/rail', [[0, 0, 0], [100, 0, 0]], { kind: 'LINEAR', framing: 'NEVER_INVERTED' }),
  { name: 'film/car', mover: { spline: './rail', speed: 10 } },
  { name: 'film/dolly', dolly: { mover: './car', look_at_point: [30, 0, 40], fov: 0.5 } },
  { name: 'film/rise', track: { drives: { node: 'flag', property: 'translation.y' },
    keys: [{ value: [0] }, { time_ms: 8000, value: [8] }] } },
  { name: 'film/scene', sequence: {
    nodes: [{ name: 'car' }, { name: 'flag', parent: 'car' },
      { name: 'wide', camera: { fov: 1 } }, { name: 'close', camera: { fov: 0.25 } }],
    clips: [{ asset: './car', drives: { node: 'car' }, start_ms: 1000 },
      { asset: './rise', rate: 2 }],
    cuts: [{ camera: 'wide' }, { time_ms: 2000, camera: 'close' }],
    markers: [{ name: 'horn', time_ms: 2500 }] } },
];

/** The formulas for the yard with its junction at `exit`. The route is at most 90 long. */
export function yardFormulas(exit) {
  const siding = Math.hypot(40 - exit, 30);
  const onRoute = (distance) => {
    const share = Math.max(distance - exit, 0) / siding;
    return [Math.min(distance, exit) + (40 - exit) * share, 30 * share];
  };
  const arrival = (exit - 20) * 100;
  const engine = (ms) => 20 + Math.min(ms, Math.max(arrival, ms - 1000)) / 100;
  // The driver takes 2 s and 10 units to reach its top speed, and as long to stop.
  const seconds = 2 + (exit + siding) / 10;
  const driven = (s) => {
    if (s < 2) return 2.5 * s ** 2;
    return s < seconds - 2 ? 10 * (s - 1) : exit + siding - 2.5 * (seconds - s) ** 2;
  };
  return {
    route: { to: exit + siding, value: onRoute },
    wagon: { to: 8000, value: (ms) => [engine(ms) - 5, 0] },
    driver: { to: seconds * 1000, value: (ms) => onRoute(driven(ms / 1000)) },
  };
}
