// examples/railway.json with the program that steers its train, and examples/race.json.

import assert from 'node:assert/strict';
import { join } from 'node:path';

import { ROOT } from '../web/support/programs.js';
import { environment, run, serverTest } from './support.js';

const THROW_SWITCH = join(ROOT, 'examples/node/throw-switch.js');
const CARS = Array.from({ length: 12 }, (_, i) => `race/car_${String(i + 1).padStart(2, '0')}`);

/** The samples of each of some movers, every 250 ms for so long. */
async function watch(server, names, durationMs, columns) {
  const at = Array.from({ length: durationMs / 250 }, (_, i) => 250 * i);
  const queries = names.map((name) => ({ target: { name }, at, columns }));
  return (await server.call('Sample', { queries })).results.map(({ samples }) => samples);
}

serverTest('the train waits at the station, with its carriages in line', async (server) => {
  await server.cli('put', 'examples/railway.json');
  const names = ['engine', 'carriage_5'].map((name) => `railway/${name}`);
  const [engine, last] = await watch(server, names, 60_000, ['VALUE', 'TRAVELLED']);
  const waiting = engine.travelled.filter((_, i) =>
    Math.hypot(engine.value[2 * i] - 70, engine.value[2 * i + 1] + 172) < 1e-6);
  assert.ok(Math.abs(waiting.length - 5000 / 250) <= 1, `${waiting.length} samples`);
  engine.travelled.forEach((travelled, i) =>
    assert.ok(Math.abs(travelled - last.travelled[i] - 100) < 1e-6));
});

serverTest('the switches lead the whole train to the place asked for', async (server) => {
  const steer = (...args) =>
    run(process.execPath, [THROW_SWITCH, '--rate=1000', ...args], environment(server));
  const empty = await steer();
  assert.equal(empty.status, 1);
  assert.match(empty.stderr, /NOT_FOUND: .*railway\/loop/);

  await server.cli('put', 'examples/railway.json');
  for (const [args, spline, end] of [
    [[], 'siding', [-140, 225]], [['main@valley_switch'], 'shortcut', [-200, 160]],
  ]) {
    const { status, stdout, stderr } = await steer(...args);
    assert.equal(status, 0, stderr);
    const lines = stdout.trim().split('\n');
    assert.ok(lines[0].endsWith(`railway/loop, railway/main, railway/${spline}.`), lines[0]);
    const [x, y, rearX, rearY] = lines.at(-2).match(/-?\d+\.\d/g).map(Number);
    assert.deepEqual([x, y], end);
    // The train is 100 long, along a gentle bend.
    assert.ok(Math.abs(Math.hypot(x - rearX, y - rearY) - 98) < 2.2, lines.at(-2));
  }
  assert.equal(await server.revision(), 1);
  assert.match((await steer('main@nowhere')).stderr, /no marker "nowhere"/);
  assert.match((await steer('main')).stderr, /SPLINE@MARKER/);
  assert.match((await steer('--rate=0')).stderr, /--rate: must be a positive number/);
});

serverTest('the cars start from a grid, and four pit within the speed limit', async (server) => {
  await server.cli('put', 'examples/race.json');
  const cars = await watch(server, CARS, 360_000, ['TRAVELLED', 'CHANNELS', 'DONE']);
  assert.deepEqual(cars.map((car) => car.travelled[0]), CARS.map((_, i) => 100 - 8 * i));
  assert.ok(cars.every((car) => car.done.at(-1)));
  const pitting = cars.filter((car) => car.channels.length > 0);
  assert.equal(pitting.length, 4);
  for (const { travelled, channels: [{ values: limits }] } of pitting) {
    const speeds = limits.flatMap((limit, i) =>
      (limit === 22 && limits[i + 1] === 22 ? (travelled[i + 1] - travelled[i]) / 0.25 : []));
    assert.ok(Math.abs(Math.max(...speeds) - 22) < 0.01, String(speeds));
    assert.equal(Math.min(...speeds), 0);
  }
});
