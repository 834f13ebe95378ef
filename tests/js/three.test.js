// The adapter, with the real three.js.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { ObjectBinding, splineCurve } from 'curvecast/three';
import * as THREE from 'three';

import { constant, line } from './support/assets.js';
import { failure } from './support/failures.js';
import { connect, sampled, serve, viewOf } from './support/server.js';

const assertNear = (vector, want, within = 1e-9) => assert.ok(
  vector.distanceTo(new THREE.Vector3(...want)) < within, `${vector.toArray()} is not ${want}`);

test('three.js', async (t) => {
  const server = await serve(t, 'coaster', 'platformer');
  const replica = await connect(t, { url: server.url });
  const view = await viewOf(replica, await server.put([
    constant('size', 2), line('bend', [0, 0], [30, 0], [30, 10]),
    { name: 'turn', track: { rotation: true, keys: [{ value: [0, 1, 0, 0] }] } },
  ]));
  const now = (name) => sampled(server, name, { server_ms: view.serverMs });

  await t.test('an object and a camera both face along the path', async () => {
    const want = await now('coaster/front_car');
    for (const object of [new THREE.Mesh(), new THREE.PerspectiveCamera()]) {
      new ObjectBinding(object, { position: 'coaster/front_car', rotate: true }).update(view);
      assert.deepEqual(object.position.toArray(), want.value);
      assertNear(object.getWorldDirection(new THREE.Vector3()), want.direction);
      assertNear(new THREE.Vector3(0, 1, 0).applyQuaternion(object.quaternion), want.up);
    }
  });

  await t.test('a 2D mover, and tracks of rotation and scale', async () => {
    const [object, want] = [new THREE.Mesh(), await now('platformer/hero')];
    new ObjectBinding(object, { position: 'platformer/hero', rotate: true }).update(view);
    assert.deepEqual(object.position.toArray(), [...want.value, 0]);
    assertNear(new THREE.Vector3(1).applyQuaternion(object.quaternion), want.direction);
    new ObjectBinding(object, { rotation: 'turn', scale: 'size' }).update(view);
    assert.deepEqual([...object.quaternion, ...object.scale], [0, 1, 0, 0, 2, 2, 2]);
  });

  await t.test('a curve makes a tube, and follows an edit', async () => {
    const rails = splineCurve(THREE, view, 'coaster/rails');
    const want = await sampled(server, 'coaster/rails', {}, [rails.getLength() / 4]);
    assert.ok(rails instanceof THREE.Curve);
    assert.deepEqual(rails.getPointAt(0.25).toArray(), want.value);
    assert.deepEqual(rails.getTangentAt(0.25).toArray(), want.direction);
    const ring = new THREE.Vector3().fromBufferAttribute(
      new THREE.TubeGeometry(rails, 4, 2, 3).getAttribute('position'), 4);
    assert.ok(Math.abs(ring.distanceTo(new THREE.Vector3(...want.value)) - 2) < 1e-4);

    const bend = splineCurve(THREE, view, 'bend');
    assertNear(bend.getSpacedPoints(8)[7], [30, 5]);
    bend.update(await viewOf(replica, await server.put([line('bend', [0, 0], [0, 8])])));
    assertNear(bend.getPoints(8)[7], [0, 7]);
    assert.throws(() => splineCurve(THREE, view, 'size'), failure('INVALID_ARGUMENT', /a track/));
  });
});
