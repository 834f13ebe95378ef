// What a view answers, beside what the server does.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Camera, decode, encode, Instance, Motion, MoverSet } from 'curvecast';

import { constant, line } from './support/assets.js';
import { failure } from './support/failures.js';
import { connect, sampled, serve, viewOf } from './support/server.js';

const CARS = ['coaster/front_car', 'coaster/rear_car'];

test('sampling', async (t) => {
  const server = await serve(t, 'coaster', 'platformer');
  const replica = await connect(t, { url: server.url });
  const view = (await viewOf(replica, 2)).keep();
  const moment = { server_ms: view.serverMs };
  const now = (name) => sampled(server, name, moment);

  await t.test('a motion has every column, also in an `out` of other dimensions', async () => {
    const out = new Motion();
    for (const name of ['coaster/front_car', 'platformer/hero', 'coaster/rear_car']) {
      const { value, velocity, direction, push, heading, up, orientation, ...rest } =
        await now(name);
      const want = {
        position: value, velocity, direction, push, up, orientation, heading: heading[0] ?? 0,
        u: rest.u[0], distance: rest.distance[0], lap: rest.lap[0], done: rest.done[0],
        travelled: rest.travelled[0],
      };
      assert.deepEqual({ ...view.move(name) }, want);
      assert.equal(view.move(name, out), out);
      assert.deepEqual({ ...out }, want);
    }
  });

  await t.test('values and frames', async () => {
    const out = [9, 9, 9, 9];
    for (const name of ['platformer/coin_hop', 'coaster/rear_car', 'platformer/hero']) {
      const { value } = await now(name);
      assert.deepEqual(view.value(name), value);
      assert.deepEqual(view.value(name, out), value);
    }
    const [index] = (await now('platformer/walk')).value;
    assert.deepEqual(view.frame('platformer/walk'), { index, done: false });
  });

  await t.test('places, singly and in batches of doubles and floats', async () => {
    const at = [-5, 0, 17.25, 333, 1e4];
    const want = await sampled(server, 'coaster/rails', moment, at);
    assert.deepEqual(at.flatMap((one) => view.valueAt('coaster/rails', one)), want.value);
    assert.deepEqual([...view.sampleAt('coaster/rails', at).position], want.value);
    for (const Numbers of [Float64Array, Float32Array]) {
      const out = { direction: new Numbers(15), orientation: new Numbers(21).fill(7) };
      view.sampleAt('coaster/rails', Float64Array.from(at), out);
      assert.deepEqual(out.direction, Numbers.from(want.direction));
      assert.deepEqual(out.orientation, Numbers.from([...want.orientation, 7]));
    }
    assert.equal(view.sampleAt('coaster/rails', []).position.length, 0);
  });

  await t.test('a batch that makes the memory grow', async () => {
    const { value } = await sampled(server, 'coaster/rails', moment, [40]);
    const { position } = view.sampleAt('coaster/rails', new Float64Array(1e6).fill(40));
    assert.deepEqual([...position.subarray(-3)], value);
    assert.deepEqual(view.valueAt('coaster/rails', 40), value);
  });

  await t.test('many targets, of which some may fail', async () => {
    const [front, rear] = await Promise.all(CARS.map(now));
    assert.deepEqual([...view.sampleTargets(CARS).position], [...front.value, ...rear.value]);
    const out = { position: new Float64Array(6).fill(7), failed: new Uint8Array(2) };
    view.sampleTargets(['gone', CARS[1]], out);
    assert.deepEqual([...out.position, ...out.failed], [7, 7, 7, ...rear.value, 1, 0]);
    assert.throws(() => view.sampleTargets([CARS[0], 'gone']), failure('NOT_FOUND', /\[1\].*gone/));
  });

  await t.test('the nearest place', async () => {
    const request = { target: { name: 'platformer/route' }, points: [300, 200], all_columns: true };
    for (const window of [undefined, { around: 900, reach: 50 }]) {
      const around = window && { around: [window.around], reach: window.reach };
      const { samples } = await server.call('Nearest', { ...request, ...around });
      assert.deepEqual(view.nearest('platformer/route', [300, 200], window), {
        position: samples.value, u: samples.u[0], distance: samples.distance[0],
        gap: samples.gap[0], sideOffset: samples.side_offset[0],
        travelled: (window ? samples.travelled : samples.distance)[0],
      });
    }
  });

  await t.test('events, from a prefix and from targets', async () => {
    const later = replica.at(view.serverMs + 60_000);
    const { events } = await server.call('Events',
      { prefix: 'platformer', server_time: true, from_ms: view.serverMs, to_ms: later.serverMs });
    const want = events.map(({ name, asset, server_ms, time_ms }) =>
      ({ name, asset, serverMs: server_ms, timeMs: time_ms, target: null }));
    assert.ok(want.length > 100);
    assert.deepEqual(later.events({ fromMs: view.serverMs, prefix: 'platformer' }), want);
    const target = 'platformer/hero';
    assert.deepEqual(later.events({ fromMs: view.serverMs, targets: [target] }, ['old']),
      want.filter(({ asset }) => asset === target).map((event) => ({ ...event, target })));
  });

  await t.test('a camera crosses triggers, and cuts', async () => {
    const places = [[100, 300], [300, 280], [500, 250], [750, 300]];
    const stepped = (positions) => server.call('StepCamera', {
      rig: { name: 'platformer/camera' },
      targets: {
        time_ms: positions.map((_, i) => 100 * i), position: positions.flat(), size: [16, 24],
      },
    });
    const camera = new Camera();
    const step = (position, i) => structuredClone(
      view.stepCamera('platformer/camera', { timeMs: 100 * i, position, size: [16, 24] }, camera));
    const [steps, { frames }] = [places.map(step), await stepped(places)];
    assert.deepEqual(steps.flatMap(({ corner }) => corner), frames.corner);
    assert.deepEqual(steps.map(({ mode }) => mode), frames.mode);
    assert.equal(frames.switches.length, 2);
    assert.deepEqual(steps.flatMap(({ switches }) => switches),
      frames.switches.map(({ time_ms, trigger, mode }) => ({ timeMs: time_ms, trigger, mode })));
    camera.cut();
    assert.deepEqual(step(places[1], 0).corner, (await stepped([places[1]])).frames.corner);
  });

  await t.test('any query, and descriptions', async () => {
    const target = { name: 'coaster/rails' };
    const { length, bounds } = await server.call('Measure', { target });
    assert.deepEqual(view.query('Measure', { target }).bounds, bounds);
    assert.deepEqual(view.describe('coaster/rails'), {
      kind: 'spline', dimensions: 3, isRotation: false, from: 0, to: length, waitsToPlay: false,
    });
    const jobs = [{ target, count: 5 }];
    assert.deepEqual(view.queryStream('Bake', { jobs }).map(({ samples }) => samples.value),
      [(await server.call('Bake', { jobs })).samples.value]);
    assert.deepEqual([view.has('coaster/rails'), view.has('gone')], [true, false]);
  });

  await t.test('bad arguments are named', () => {
    const rails = 'coaster/rails';
    const mixed = { position: new Float32Array(3), distance: new Float64Array(1) };
    const cases = [
      [() => view.move(rails), /is a spline, not a mover/],
      [() => view.move(7), /target: must be a name or an Instance, got 7/],
      [() => view.move('a\0b'), /name: must be a string with no zero/],
      [() => view.valueAt(rails), /at: must be a number/],
      [() => view.valueAt(rails, 1, new Float64Array(2)), /out: must be an array of 3/],
      [() => view.sampleAt(rails, [1], { position: new Float64Array(2) }), /at least 3 long/],
      [() => view.sampleAt(rails, [1], mixed), /distance: must be a Float32Array/],
      [() => view.sampleAt(rails, [1], new Float64Array(3)), /out: must be an object with/],
      [() => view.nearest(rails, [1, 2]), /must be 3/],
      [() => view.start(CARS[0], { scale: 0 }), /scale: must be over 0/],
      [() => view.start(CARS[0], { rotation: 0.01 }), /rotation: must be a quaternion/],
      [() => view.start(CARS[0], { rotation: [0, 1, 0] }), /rotation: must be a quaternion/],
      [() => view.start(CARS[0], { delay: 1 }), /options: must be among delayMs/],
      [() => view.query('Measure', { targt: {} }), /MeasureRequest.targt: is no field/],
      [() => view.query('Bake', {}), /method: must be one of the calls with one reply/],
      [() => replica.at(NaN), /server_ms/],
      [() => replica.at(), /serverMs: must be a number/],
      [() => Instance.load(new Uint8Array([255])), /no curvecast.v1.Instance/],
    ];
    for (const [call, message] of cases) assert.throws(call, failure('INVALID_ARGUMENT', message));
    assert.throws(() => view.move('gone'), { code: 5, status: 'NOT_FOUND', message: /gone/ });
  });

  await t.test('a mover set follows its folder', async () => {
    const cars = new MoverSet('coaster', 3, { columns: ['distance', 'done'], floats: true });
    const want = await Promise.all(CARS.map(now));
    const { names } = view.sampleMovers(cars);
    assert.deepEqual(names, CARS);
    assert.deepEqual(cars.position, Float32Array.from(want.flatMap(({ value }) => value)));
    assert.deepEqual(cars.distance, Float32Array.from(want.flatMap(({ distance }) => distance)));
    assert.deepEqual(cars.done, new Uint8Array(2));
    assert.equal(view.sampleMovers(cars).names, names);

    const next = await viewOf(replica, await server.put([], { deletes: [CARS[0]] }));
    const { value } = await sampled(server, CARS[1], { server_ms: next.serverMs });
    assert.deepEqual(next.sampleMovers(cars).names, [CARS[1]]);
    assert.deepEqual(cars.position, Float32Array.from(value));
    cars.close();
    assert.throws(() => next.sampleMovers(cars), failure('FAILED_PRECONDITION', /set has been/));
  });

  await t.test('a name survives a change of its dimensions', async () => {
    for (const value of [[1], [1, 2, 3], [4, 5]]) {
      const next = await viewOf(replica, await server.put([constant('value', ...value)]));
      assert.deepEqual(next.value('value'), value);
    }
  });

  await t.test('an instance is placed, saved, loaded, and keeps its place in an edit', async () => {
    const start = await viewOf(replica, await server.put([
      line('shot/path', [0, 0], [1e6, 0]),
      { name: 'shot/a', mover: { spline: './path', speed: 8 } },
    ]));
    const shot = start.start('shot/a',
      { delayMs: 1000, rate: 2, scale: 3, rotation: Math.PI / 2, translation: [10, 20] });
    const [x, y] = replica.at(start.serverMs + 2000).value(shot);
    assert.ok(Math.hypot(x - 10, y - (20 + 8 * 2 * 3)) < 1e-3, `${x}, ${y}`);

    const saved = start.save(shot);
    const next = await viewOf(replica,
      await server.put([{ name: 'shot/a', mover: { spline: './path', speed: 50 } }]));
    const { groups } = await server.call('SampleScene',
      { instances: [decode('Instance', saved)], moment: { server_ms: next.serverMs + 2000 } });
    const copies = [saved, next.save(shot), encode('Instance', decode('Instance', saved))];
    for (const one of [shot, ...copies.map(Instance.load)]) {
      assert.deepEqual(replica.at(next.serverMs + 2000).value(one), groups[0].samples.value);
    }
    shot.close();
    assert.throws(() => next.move(shot), failure('FAILED_PRECONDITION', /instance has been/));
  });
});
