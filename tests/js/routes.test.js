// Routes, channels, steering, running orders and cameras, against closed forms.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';

import { Client, decode, encode, Instance, MoverSet, Replica, Shot } from 'curvecast';
import { CameraBinding } from 'curvecast/phaser';
import { DollyBinding, splineCurve } from 'curvecast/three';
import * as THREE from 'three';

import { failure } from './support/failures.js';
import { example, firstExample, replaced, runScript } from './support/programs.js';
import { packOf, putExamples, ROOT, serve } from './support/server.js';

function assertNear(got, want) {
  assert.equal(got.length, want.length);
  assert.ok(want.every((number, i) => Math.abs(got[i] - number) < 1e-6), `${got} is not ${want}`);
}

test('in the yard', async (t) => {
  const server = await serve(t);
  const client = new Client({ url: server.url });
  const { assets } = JSON.parse(await readFile(join(ROOT, 'tests/runtime/yard.json')));
  await client.publish({ puts: assets, leadMs: 0 });
  const replica = await Replica.openPack(await packOf(server));
  t.after(() => replica.close());
  const first = replica.at(replica.nowMs());
  const zeroMs = Math.round(first.serverMs - first.timeMs);
  replica.setClock({ name: 'main', seekMs: 0 }, zeroMs + 1000);
  const at = (seconds) => replica.at(zeroMs + 1000 + 1000 * seconds);
  const placeOf = (target, seconds) => at(seconds).move(target).position;
  const request = {
    start: { spline: 'yard/main', distance: 0 }, end: { spline: 'yard/siding', point: 1 },
  };

  await t.test('channels go to the server and back, in both forms', async () => {
    const [{ spec }] = (await client.call('Get', { names: ['yard/main'] })).assets;
    const [{ spec: local }] = at(0).query('Get', { names: ['yard/main'] }).assets;
    for (const { spline } of [spec, local, decode('Asset', encode('Asset', spec))]) {
      assert.deepEqual(Object.entries(spline.points[0].channels).sort(),
        [['__proto__', 0], ['limit', 30]]);
    }
  });

  await t.test('kinds are described, and a lift waits to be played', () => {
    const { kind, to } = at(0).describe('yard/to_siding');
    assert.deepEqual([kind, to, at(0).describe('film/dolly').kind], ['route', 70, 'dolly']);
    assert.deepEqual(['lift', 'engine'].map((name) => at(0).describe(`yard/${name}`).waitsToPlay),
      [true, false]);
    assertNear(placeOf('yard/lift', 5), [0, 0]);
    assert.deepEqual(at(9).events({ fromMs: at(0).serverMs, targets: ['yard/lift'] }), []);
    assertNear(placeOf(at(2).start('yard/lift'), 5), [30, 0]);
  });

  await t.test('an instance starts at a distance, a marker or a time, at any rate', () => {
    for (const [options, x] of [
      [{ startDistance: 25 }, 35], [{ startMarker: 'exit' }, 50], [{ fromMs: 7000 }, 80],
      [{ rate: -2 }, 80], [{ rate: -1, startMarker: 'exit' }, 30], [{ rate: 0, fromMs: 500 }, 5],
    ]) assertNear(placeOf(at(0).start('yard/lift', options), 1), [x, 0]);
    assert.throws(() => at(0).start('yard/lift', { startMarker: 'nowhere' }), /"nowhere"/);
    assert.throws(() => at(0).start('yard/lift', { startDistance: 1, fromMs: 1 }),
      failure('INVALID_ARGUMENT', /fromMs: cannot go with startDistance/));
  });

  await t.test('a lift pauses, ramps and comes back, and fires once each way', () => {
    const lift = at(0).start('yard/lift');
    const fired = (from, to) =>
      at(to).events({ fromMs: at(from).serverMs, targets: [lift] }).map(({ timeMs }) => timeMs);
    at(5).steer(lift, { rate: 0 });
    assertNear(fired(0, 6), [4000]);
    assertNear(placeOf(lift, 6), [50, 0]);
    at(6).steer(lift, { rate: -1, rampMs: 1000, timeMs: 7000 });
    assertNear(placeOf(lift, 8), [45, 0]);
    assertNear(fired(6, 20), [8500]);
    assert.deepEqual(placeOf(Instance.load(at(8).save(lift)), 9), placeOf(lift, 9));
  });

  await t.test('a switch takes a found route or a name, with the train behind', async () => {
    const { route, length } = at(0).findRoute(request);
    assert.equal(length, 70);
    assert.deepEqual((await client.findRoute(request)).route, route);
    for (const steering of [{ route }, { spline: 'yard/siding' }]) {
      const [engine, wagon] = ['yard/engine', 'yard/wagon']
        .map((name) => at(1).steer(at(0).start(name), steering));
      assertNear([...placeOf(engine, 4.2), ...placeOf(wagon, 4.2)], [40, 2, 37, 0]);
      assert.deepEqual([3, 5].map((seconds) => at(seconds).channel(engine, 'limit')), [30, 0]);
    }
  });

  await t.test('a bad change is refused, and leaves the instance as it was', () => {
    const lift = at(0).start('yard/lift');
    const before = at(9).save(lift);
    for (const [steering, message] of [
      [{ rate: 2e6 }, /rate: must be from -1000000 to 1000000, got 2000000/],
      [{ rate: 2, spline: 'yard/nothing' }, /yard\/nothing/],
      [{ route: { legs: [{ spline: 'yard/main' }, { spline: 'yard/siding' }] } }, /is 60 away/],
      [{ route: {} }, /legs/], [{ rate: null }, /rate: must be a number/], [{}, /required/],
      [{ rate: 0, timeMs: 1 }, /time_ms: must be at most keep_ms/],
    ]) assert.throws(() => at(9).steer(lift, steering), message);
    assert.deepEqual(at(9).save(lift), before);
    assert.throws(() => at(9).steer('yard/lift', { rate: 0 }), /not an instance/);
  });

  await t.test('it stays small however often it is steered', () => {
    const car = at(0).start('race/pole');
    for (let second = 0; second < 500; ++second) at(second).steer(car, { rate: second % 2 });
    assert.ok(at(500).save(car).length < 250);
    assertNear([at(500).move(car).travelled], [-5 + 250 * 20]);
  });

  await t.test('channels, and the time at a distance', () => {
    const view = at(7);
    assert.deepEqual(['engine', 'lift'].map((name) => view.channel(`yard/${name}`, 'limit')),
      [12, 30]);
    assert.deepEqual([59, 61, 1e9, view.nearest('yard/main', [60, 9])]
      .map((place) => view.channelAt('yard/main', 'limit', place)), [30, 12, 12, 12]);
    assert.throws(() => view.channel('yard/engine', 'grip'), failure('NOT_FOUND', /"grip"/));
    assertNear([view.timeAt('yard/engine', 25), view.timeAt('yard/wagon', 25)], [2500, 3000]);
    assert.ok(Math.abs(view.timeAt('yard/driver', 25) - 5000) < 5);
  });

  await t.test('travelled gives the running order', () => {
    const cars = new MoverSet('race', 2, { columns: ['travelled'] });
    assertNear(at(0).sampleMovers(cars).travelled, [-5, -10]);
    assertNear(at(10).sampleMovers(cars).travelled, [195, 210]);
    assertNear(at(10).sampleTargets(cars.names, { travelled: new Float32Array(2) }).travelled,
      [195, 210]);
    const window = { around: 198, reach: 9 };
    const { distance, travelled } = at(0).nearest('race/track', [3, 0], window);
    assertNear([distance, travelled], [3, 203]);
  });

  await t.test('a dolly drives a PerspectiveCamera', () => {
    const shot = at(4).shot('film/dolly', undefined, new Shot());
    assertNear([...shot.position, ...shot.direction, shot.fov], [40, 0, 0, -0.8, 0, 0.6, 0.75]);
    const camera = new THREE.PerspectiveCamera();
    const binding = new DollyBinding(camera, 'film/dolly');
    const onScreen = (...point) => {
      binding.update(at(4));
      camera.updateMatrixWorld();
      return new THREE.Vector3(...point).project(camera).toArray().slice(0, 2);
    };
    assertNear(onScreen(0, 0, 30), [0, 0]);
    assertNear(onScreen(0, 50 * Math.tan(0.375), 30), [0, 1]);
    binding.lookAt = new THREE.Vector3(7, 8, -9);
    assertNear(onScreen(7, 8, -9), [0, 0]);
    assertNear(splineCurve(THREE, at(0), 'yard/to_siding').getPoint(5 / 7).toArray(), [40, 10, 0]);
  });

  await t.test('a rig zooms to hold a group', () => {
    const group = [{ position: [0, 0] }, { position: [190, 0], size: [20, 0] }];
    const { corner, scale } = at(0).stepCamera('race/rig', group);
    assertNear([...corner, scale], [0, -60, 2]);
    assert.throws(() => at(0).stepCamera('race/rig', []), /subjects/);

    const camera = { width: 400, height: 240, zoomX: 4, zoomY: 4, originX: 0, originY: 0 };
    const sprites = [{ x: 0, y: 0 }, { x: 200, y: 0 }];
    const binding = new CameraBinding(camera, 'race/rig', sprites);
    for (const seconds of [0, 1]) binding.update(at(seconds));
    assertNear([camera.zoomX, camera.zoomY, camera.scrollX, camera.scrollY], [2, 2, 0, -60]);
    sprites.pop();
    binding.update(at(2));
    assert.equal(camera.zoomX, 4);
  });

  await t.test("the guide's example of a switch runs", async () => {
    await putExamples(server, 'coaster');
    const code = replaced(firstExample(server.url), /, prefixes: \[.*\]/, '');
    await runScript(replaced(code, /replica\.close/, `${example('.findRoute(')}replica.close`));
  });
});
