// Other people's readers of GLB files: Khronos's validator, and three.js.

import assert from 'node:assert/strict';

import validator from 'gltf-validator';
import { AnimationMixer, LoopOnce } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export function jsonOf(glb) {
  return JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)));
}

/** Fails on any error or warning. */
export async function validate(glb) {
  const { issues } = await validator.validateBytes(new Uint8Array(glb), { maxIssues: 0 });
  assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), []);
}

/** Returns a function that poses the file at a time of one animation, and gives its nodes. */
export async function play(glb, index = 0) {
  const { scene, animations, parser } =
    await new GLTFLoader().parseAsync(new Uint8Array(glb).buffer, '');
  const objects = await parser.getDependencies('node');
  const nodes = new Map(parser.json.nodes.map(({ name }, i) => [name, objects[i]]));
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animations[index]).setLoop(LoopOnce);
  action.clampWhenFinished = true;
  return (timeMs) => {
    action.reset().play();
    mixer.setTime(timeMs / 1000);
    scene.updateMatrixWorld(true);
    return nodes;
  };
}

/** The largest difference between two equally long lists of numbers. */
export function gapOf(got, want) {
  assert.equal(got.length, want.length);
  return Math.max(...got.map((number, i) => Math.abs(number - want[i])));
}
