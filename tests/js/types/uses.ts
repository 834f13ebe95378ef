// Compiled and never run. An expected error that does not come is an error too.

import { Camera, Instance, MoverSet, Pose, Replica, type Update } from 'curvecast';
import type { AssetInit } from 'curvecast/messages';
import { Animator } from 'curvecast/phaser';
import { DollyBinding, ObjectBinding, SequenceBinding, splineCurve } from 'curvecast/three';
import 'curvecast/tools';
import Phaser from 'phaser';
import * as THREE from 'three';

const replica = await Replica.connect({ prefixes: ['a'], onUpdate: (_: Update) => {} });
const view = replica.at(replica.nowMs(), { clock: 'match/7' });
view.move(Instance.load(view.save(view.start('a', { rotation: 1 })))).position satisfies number[];
view.value('a') satisfies number[];
view.valueAt('a', 1, new Float32Array(3)) satisfies Float32Array;
view.sampleAt('a', [1]).position satisfies Float64Array;
view.sampleMovers(new MoverSet('a', 2, { columns: ['heading'] })).names satisfies readonly string[];
view.stepCamera('a', { position: [0, 0] }, new Camera()).corner satisfies number[];
view.steer(view.start('a', { startMarker: 'b' }), { route: view.findRoute({}).route, rate: 0 });
view.channelAt('a', 'b', view.nearest('a', [0, 0])) satisfies number;
view.shot('a', [1, 2, 3]).fov satisfies number;
view.pose('a', new Pose({ world: true })).nodes[0].parent satisfies number;
view.query('Measure', { target: { name: 'a' } }).stamp!.revision satisfies number;

const lane: AssetInit = { name: 'a', spline: { kind: 'LINEAR', points: [{ position: [0, 0] }] } };
(await replica.client.publish({ puts: [lane], leadMs: 0 })).effectMs satisfies number;
for await (const piece of replica.client.stream('Bake', {})) piece.total satisfies number;

declare const scene: Phaser.Scene;
const animator = new Animator(scene, replica);
animator.sprite(scene.add.sprite(0, 0, 'a'), { position: 'a', frame: 'b' });
animator.camera(scene.cameras.main, 'a', scene.add.container());
new ObjectBinding(new THREE.PerspectiveCamera(), { position: 'a', rotate: true }).update(view);
new DollyBinding(new THREE.PerspectiveCamera(), 'a', { lookAt: new THREE.Vector3() }).update(view);
animator.camera(scene.cameras.main, 'a', [scene.add.sprite(0, 0, 'a')]);
new SequenceBinding(new THREE.Scene(), 'a', { camera: new THREE.PerspectiveCamera() }).update(view);
new THREE.TubeGeometry(splineCurve(THREE, view, 'a'));

// @ts-expect-error: no such option
await Replica.connect({ prefix: 'a' });
// @ts-expect-error: no such field
await replica.client.publish({ put: [] });
// @ts-expect-error: no such kind
await replica.client.publish({ puts: [{ spline: { kind: 'WAVY' } }] });
// @ts-expect-error: it streams
view.query('Bake', {});
// @ts-expect-error: it is an array
view.move('a').position.x;
// @ts-expect-error: the reply is typed
view.query('Measure', {}).area;
