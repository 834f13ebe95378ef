#!/usr/bin/env node
// Runs a train of its own on examples/railway.json, asks the way to a place, and throws the
// switches that lead there. Nothing is published: the train is a few instances, kept here.

import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

import { Connection } from './connection.js';

/** @import { Instance } from './generated/curvecast/v1/Instance' */

const USAGE = `Usage: throw-switch.js [SPLINE@MARKER] [--rate N] [--server HOST:PORT] [--protos DIR]
The place defaults to siding@buffers, and the train runs at 4 times its speed.
The server defaults to $CURVECAST_SERVER, and a token is taken from $CURVECAST_TOKEN.`;

const VEHICLES = ['engine', ...[1, 2, 3, 4, 5].map((number) => `carriage_${number}`)];
const TICK_MS = 500;

/**
 * What the clock "main" reads now.
 * @param {Connection} connection
 */
async function readClock(connection) {
  const queries = [{ target: { name: 'main' }, now: true }];
  const { results } = await connection.sample({ queries });
  return results[0].samples?.value[0] ?? 0;
}

/**
 * Prints where the two ends of the train are, and returns whether it has arrived.
 * @param {Connection} connection
 * @param {Instance[]} instances
 */
async function report(connection, instances) {
  const { groups, problems } = await connection.sampleScene({
    instances,
    columns: ['VALUE', 'DONE'],
  });
  const samples = groups[0]?.samples;
  if (problems.length > 0 || !samples) throw new Error(problems[0].problem?.message);
  const [front, rear] = [samples.value.slice(0, 2), samples.value.slice(-2)]
    .map((position) => position.map((value) => value.toFixed(1)).join(', '));
  console.log(`The engine is at (${front}), and the last carriage at (${rear}).`);
  return samples.done[0];
}

/**
 * @param {Connection} connection
 * @param {{spline: string, marker: string}} end
 * @param {number} rate
 */
async function run(connection, end, rate) {
  // A train can neither turn back nor take a switch from the wrong side.
  const { route, length } = await connection.findRoute({
    prefix: 'railway',
    start: { spline: './loop', marker: 'station' },
    end,
    heading: 'FORWARD',
    max_turn: 0.5,
  });
  const legs = route?.legs.map((leg) => leg.spline).join(', ');
  console.log(`The way is ${length.toFixed(1)} long: ${legs}.`);

  // Each vehicle gets the same start and the same changes, and so the train stays together. A game
  // would send this one value to its players, and send it again with each new change.
  const nowMs = await readClock(connection);
  const journey = {
    start_ms: nowMs,
    start_marker: 'station',
    rate,
    changes: [{ time_ms: nowMs, route }],
  };
  const instances = VEHICLES.map((name) => ({ ...journey, target: { name: `railway/${name}` } }));
  while (!(await report(connection, instances))) await sleep(TICK_MS);
  console.log('The train has arrived.');
}

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      rate: { type: 'string', default: '4' },
      server: { type: 'string', default: process.env.CURVECAST_SERVER || '127.0.0.1:7420' },
      protos: { type: 'string', default: fileURLToPath(new URL('../../proto', import.meta.url)) },
    },
  });
  const [place = 'siding@buffers', ...more] = positionals;
  const [, spline, marker] = /^(.+)@(.+)$/.exec(place) ?? [];
  if (!marker || more.length > 0) throw new Error('Give one place, as SPLINE@MARKER.');
  const rate = Number(values.rate);
  if (!(rate > 0)) throw new Error(`--rate: must be a positive number, got ${values.rate}`);
  const [server, protos] = [String(values.server), String(values.protos)];
  return { end: { spline: `./${spline}`, marker }, rate, server, protos };
}

/**
 * @param {unknown} error
 * @param {string[]} more
 * @returns {never}
 */
function fail(error, ...more) {
  console.error([error instanceof Error ? error.message : error, ...more].join('\n'));
  process.exit(1);
}

let options;
try {
  options = readArguments();
} catch (error) {
  fail(error, USAGE);
}
try {
  const connection = new Connection(options.server, options.protos, process.env.CURVECAST_TOKEN);
  await run(connection, options.end, options.rate);
  connection.close();
} catch (error) {
  fail(error);
}
