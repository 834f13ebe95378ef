// Sequences and their three.js binding, against closed forms and three.js's own matrices.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';

import { Instance, Pose } from 'curvecast';
import { SequenceBinding } from 'curvecast/three';
import * as THREE from 'three';

import { failure } from './support/failures.js';
import { example, firstExample, replaced, runScript } from './support/programs.js';
import { connect, ROOT, serve, viewOf } from './support/server.js';

const { assets } = JSON.parse(await readFile(join(ROOT, 'tests/runtime/cutscene.json')));

function assertNear(got, want) {
  const numbers = [...got];
  assert.equal(numbers.length, want.length);
  assert.ok(want.every((number, i) => Math.abs(numbers[i] - number) < 1e-5),
    `${numbers} is not ${want}`);
}

const row = (numbers, index, width = 3) => numbers.subarray(width * index, width * (index + 1));
const named = (name, object = new THREE.Group()) => Object.assign(object, { name });
const inWorld = (object) => object.getWorldPosition(new THREE.Vector3());

test('a cutscene', async (t) => {
  const server = await serve(t, 'coaster');
  const replica = await connect(t, { url: server.url });
  const view = (await viewOf(replica, await server.put(assets))).keep();
  const heldAt = (fromMs, options) => view.start('intro/scene', { fromMs, rate: 0, ...options });

  await t.test('has its nodes, properties and live camera', () => {
    const pose = view.pose(heldAt(3000));
    assert.equal(view.describe('intro/scene').kind, 'sequence');
    assert.deepEqual(pose.nodes.map(Object.values), [['red flag', 1, false], ['car', -1, false],
      ['wide', -1, true], ['chase', 1, true], ['lamp', 3, false]]);
    assert.deepEqual([pose.timeMs, pose.done, pose.camera, pose.fov], [3000, false, 3, 0.8125]);
    assertNear(row(pose.translation, pose.rowOf('car')), [20, 0, 0]);
    assertNear(row(pose.rotation, 0, 4), [0, 0, Math.sin(0.4), Math.cos(0.4)]);
    assertNear(row(pose.scale, 0), [1, 2, 3]);
    assertNear(pose.value('red flag', 'tint'), [0.75, 0.375, 0.1875]);
    assert.deepEqual([view.pose(heldAt(0), pose).camera, pose.fov], [2, 0.5]);
    assert.throws(() => pose.rowOf('bus'), failure('NOT_FOUND', /"bus"/));
    assert.throws(() => pose.value('car', 'tint'), failure('NOT_FOUND', /"tint"/));
    assert.throws(() => view.pose('intro/car'), failure('INVALID_ARGUMENT', /not a sequence/));
    assert.throws(() => view.pose('intro/scene', {}), failure('INVALID_ARGUMENT', /a Pose/));
  });

  await t.test('an instance is placed in the world, here and on another machine', () => {
    const placed = heldAt(3000, { rotation: [0, 1, 0, 0], translation: [0, 0, 7] });
    const pose = new Pose({ world: true, floats: true });
    view.pose(Instance.load(view.save(placed)), pose);
    assert.ok(pose.translation instanceof Float32Array);
    assertNear(row(pose.translation, 0), [-19, 2, 7]);
    assert.throws(() => heldAt(0, { rotation: 1 }), failure('INVALID_ARGUMENT', /quaternion/));
  });

  await t.test('a bake picks nodes, in the world', () => {
    const job = { target: { name: 'intro/scene' }, from: 2000, to: 3000, count: 2, world: true };
    const [{ samples }] = view.queryStream('Bake', { jobs: [{ ...job, nodes: ['chase'] }] });
    assertNear(samples.translation, [2, 3, 0, 12, 3, 0]);
  });

  await t.test('drives objects by name, and a camera through the cuts', () => {
    const [car, lamp, flag] = [named('car'), named('lamp'), named('red_flag')];
    flag.userData.name = 'red flag';
    const wide = named('wide', new THREE.PerspectiveCamera());
    const root = new THREE.Scene().add(car.add(flag), wide, lamp);
    const camera = new THREE.PerspectiveCamera();
    const binding = new SequenceBinding(root, heldAt(0), { camera });
    binding.update(view);
    assertNear([...camera.position, camera.fov, wide.fov], [0, 5, 60, 90 / Math.PI, 90 / Math.PI]);

    binding.sequence = heldAt(3000);
    binding.update(view);
    assertNear(camera.position, [12, 3, 0]);
    assertNear(camera.getWorldDirection(new THREE.Vector3()), [1, 0, 0]);
    assertNear([camera.projectionMatrix.elements[5]], [1 / Math.tan(0.8125 / 2)]);
    assertNear(inWorld(flag), [19, 2, 0]);
    const { matrix } = view.pose(binding.sequence, new Pose({ world: true, matrices: true }));
    assertNear(row(matrix, 0, 16), flag.matrixWorld.elements);
    assertNear(inWorld(lamp), [15, 5, 1]);

    car.add(named('chase').add(lamp));
    binding.rebind();
    binding.update(view);
    assertNear([...lamp.position, ...inWorld(lamp)], [1, 2, -3, 15, 5, 1]);
  });

  await t.test("the guide's examples run", async () => {
    const code = `import { Group, PerspectiveCamera } from "three";
      const [root, camera] = [new Group(), new PerspectiveCamera()];
      ${example('new Pose(')} ${example('new SequenceBinding(')}
      console.log(intro.objects.length);`;
    const first = replaced(firstExample(server.url), /\["coaster"\]/, '["coaster", "intro"]');
    assert.match(await runScript(replaced(first, /replica\.close/, `${code}replica.close`)),
      /\n0 wide 0.5\n5$/);
  });

  await t.test('a pose keeps its arrays until an edit changes the rows', async () => {
    const pose = view.pose('intro/scene');
    const { nodes, translation } = pose;
    const edited = async (sequence) => (await viewOf(replica,
      await server.put([{ name: 'intro/scene', sequence }]))).pose('intro/scene', pose);
    await edited({ ...assets.at(-1).sequence, markers: [] });
    assert.ok(pose.nodes === nodes && pose.translation === translation);
    await edited({ nodes: [{ name: 'bus', translation: [1, 2, 3] }] });
    assert.deepEqual([pose.nodes[0].name, ...pose.translation, pose.camera, pose.properties],
      ['bus', 1, 2, 3, -1, []]);
  });
});
