#!/usr/bin/env node
// Follows a Curvecast server, and prints a line of JSON for each commit and for each tick.

import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

import { status } from '@grpc/grpc-js';

import { Connection, hasCode, isOutage } from './connection.js';
import { ServerClock } from './server-clock.js';
import { watch } from './watch.js';

const USAGE = `Usage: follow.js [PREFIX] [--server HOST:PORT] [--tick-ms MS] [--protos DIR]
The server defaults to $CURVECAST_SERVER, and a token is taken from $CURVECAST_TOKEN.`;

const FIRST_PROBES = 8;
const PROBE_EVERY_MS = 250;

/** @param {object} line */
function print(line) {
  console.log(JSON.stringify(line));
}

/**
 * @param {Connection} connection
 * @param {ServerClock} clock
 */
async function keepProbing(connection, clock) {
  for (let wasUp = true; ; ) {
    await sleep(PROBE_EVERY_MS);
    const isUp = await clock.probe(connection).then(() => true, (error) => {
      if (!isOutage(error)) throw error;
      return false;
    });
    if (isUp !== wasUp) console.error(isUp ? 'The server is back.' : 'Lost the server; retrying.');
    wasUp = isUp;
  }
}

/**
 * @param {Connection} connection
 * @param {string} prefix
 */
async function printCommits(connection, prefix) {
  for await (const { commit, snapshot } of watch(connection, prefix)) {
    print({
      event: snapshot ? 'snapshot' : 'commit',
      revision: Number(commit.revision),
      effect_ms: commit.effect_ms,
      puts: commit.puts.map((put) => put.spec?.name),
      deletes: commit.deletes,
    });
  }
}

/**
 * @param {Connection} connection
 * @param {string} prefix
 * @param {number} serverMs
 */
async function printMovers(connection, prefix, serverMs) {
  const scene = await connection.sampleScene({ prefix, moment: { server_ms: serverMs } });
  const positions = scene.groups.flatMap(({ names, samples }) => names.map((name, i) => {
    // A column is packed: x0 y0 x1 y1 and so on.
    return [name, samples?.value.slice(i * samples.dimensions, (i + 1) * samples.dimensions)];
  }));
  print({
    event: 'tick',
    server_ms: serverMs,
    revision: Number(scene.stamp?.revision),
    settled: serverMs <= Number(scene.stamp?.settled_ms),
    movers: Object.fromEntries(positions),
  });
  for (const { name, problem } of scene.problems) console.error(`${name}: ${problem?.message}`);
}

/**
 * Ticks are whole multiples of `tickMs` in server time, so every client asks about the same
 * instants and gets the same answers. Those that pass during a slow call or an outage are skipped.
 * @param {Connection} connection
 * @param {ServerClock} clock
 * @param {string} prefix
 * @param {number} tickMs
 */
async function printTicks(connection, clock, prefix, tickMs) {
  for (let tick = 0; ; ) {
    tick = Math.max(tick + 1, Math.ceil(clock.read().serverMs / tickMs));
    const untilTickMs = () => tick * tickMs - clock.read().serverMs;
    while (untilTickMs() > 0) await sleep(untilTickMs());
    await printMovers(connection, prefix, tick * tickMs).catch((error) => {
      // OUT_OF_RANGE: the revision of that instant has just been compacted away.
      if (!isOutage(error) && !hasCode(error, status.OUT_OF_RANGE)) throw error;
    });
  }
}

async function main() {
  const { values, positionals: [prefix = '', ...extra] } = parseArgs({
    allowPositionals: true,
    options: {
      server: { type: 'string' },
      'tick-ms': { type: 'string' },
      protos: { type: 'string' },
      help: { type: 'boolean' },
    },
  });
  if (values.help) return console.log(USAGE);
  if (extra.length > 0) throw new Error(USAGE);
  const tickMs = Number(values['tick-ms'] ?? 500);
  if (!(tickMs >= 1 && tickMs <= 60_000)) {
    throw new Error(`--tick-ms: must be from 1 to 60000, got ${values['tick-ms']}`);
  }
  const connection = new Connection(
    values.server || process.env.CURVECAST_SERVER || '127.0.0.1:7420',
    values.protos ?? fileURLToPath(new URL('../../proto', import.meta.url)),
    process.env.CURVECAST_TOKEN?.trim());

  const clock = new ServerClock();
  for (let i = 0; i < FIRST_PROBES; ++i) await clock.probe(connection);
  const { serverMs, errorMs } = clock.read();
  print({ event: 'synced', server_ms: serverMs, error_ms: errorMs });
  await Promise.all([
    keepProbing(connection, clock),
    printCommits(connection, prefix),
    printTicks(connection, clock, prefix, tickMs),
  ]);
}

// The reader has had enough, as `head` does.
process.stdout.on('error', () => process.exit());
main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
