// Usage: tests/js/run.sh bench
// Times points at random distances along one 64-point spline, beside three.js and Phaser. Each
// figure is the best of many short turns, taken in rotation, so that other load hurts all alike.

import { createRequire } from 'node:module';

import { Motion, MoverSet, Replica } from 'curvecast';
import * as THREE from 'three';

import { packOf, Server } from './support/server.js';

const SAMPLES = 2000;
const TURNS = 300;

// Phaser as a whole needs a browser, but its curves do not.
const PhaserPath = createRequire(import.meta.url)('phaser/src/curves/path/Path.js');

let seed = 1;
const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
const points = Array.from({ length: 64 }, (_, i) => [10 * i, 40 * random(), 40 * random()]);
const flat = points.map(([x, y]) => [x, y]);
const fractions = Float64Array.from({ length: SAMPLES }, random);
const splineOf = (positions) => ({ points: positions.map((position) => ({ position })) });

async function openReplica() {
  const server = new Server();
  await server.start();
  try {
    await server.put([
      { name: 'space', spline: splineOf(points) },
      { name: 'plane', spline: splineOf(flat) },
      ...Array.from(fractions, (fraction, i) => ({
        name: `cars/${i}`, mover: { spline: 'space', speed: 5 + 50 * fraction, wrap: 'LOOP' },
      })),
    ]);
    return await Replica.openPack(await packOf(server));
  } finally {
    await server.dispose();
  }
}

const replica = await openReplica();
const startMs = replica.nowMs() + 60_000;
const view = replica.at(startMs).keep();
const reused = replica.at(startMs).keep();
const distancesOn = (name) => fractions.map((fraction) => fraction * view.describe(name).to);
const [inSpace, inPlane] = [distancesOn('space'), distancesOn('plane')];
const curve = new THREE.CatmullRomCurve3(points.map((point) => new THREE.Vector3(...point)));
const path = new PhaserPath(...flat[0]).splineTo(flat.slice(1).flat());
const [vector3, vector2] = [new THREE.Vector3(), path.getStartPoint()];
const [point3, point2, motion] = [[], [], new Motion()];
const doubles = { position: new Float64Array(3 * SAMPLES) };
const floats = { position: new Float32Array(3 * SAMPLES) };
const cars = new MoverSet('cars', 3);

// Each has a loop of its own, so that no call site is shared.
const groups = [{
  'three.js getPointAt'() {
    for (let i = 0; i < SAMPLES; ++i) curve.getPointAt(fractions[i], vector3);
  },
  'valueAt, 3D'() {
    for (let i = 0; i < SAMPLES; ++i) view.valueAt('space', inSpace[i], point3);
  },
  'valueAt, 3D, new arrays'() {
    for (let i = 0; i < SAMPLES; ++i) view.valueAt('space', inSpace[i]);
  },
  'sampleAt, 3D': () => view.sampleAt('space', inSpace, doubles),
  'sampleAt, 3D, floats': () => view.sampleAt('space', inSpace, floats),
}, {
  'Phaser Path.getPoint'() {
    for (let i = 0; i < SAMPLES; ++i) path.getPoint(fractions[i], vector2);
  },
  'valueAt, 2D'() {
    for (let i = 0; i < SAMPLES; ++i) view.valueAt('plane', inPlane[i], point2);
  },
  'sampleAt, 2D': () => view.sampleAt('plane', inPlane, doubles),
}, {
  'at().move()'() {
    for (let i = 0; i < SAMPLES; ++i) replica.at(startMs + i).move('cars/0');
  },
  'set().move(out)'() {
    for (let i = 0; i < SAMPLES; ++i) reused.set(startMs + i).move('cars/0', motion);
  },
  'sampleMovers, each': () => view.sampleMovers(cars),
}];

const best = new Map();
for (let turn = 0; turn < TURNS; ++turn) {
  for (const [name, run] of groups.flatMap(Object.entries)) {
    const start = performance.now();
    run();
    const ns = (performance.now() - start) * 1e6 / SAMPLES;
    best.set(name, Math.min(ns, best.get(name) ?? Infinity));
  }
}
for (const names of groups.map(Object.keys)) {
  for (const name of names) {
    const [ns, ratio] = [best.get(name), best.get(names[0]) / best.get(name)]
      .map((figure) => figure.toFixed(1).padStart(8));
    console.log(`${name.padEnd(26)}${ns} ns${ratio}x`);
  }
  console.log();
}
