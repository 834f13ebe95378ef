// What this checkout offers by name: commands, flags, routes, metrics, installed headers, and the
// names in the language packages.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

import { BIN, ROOT } from '../../web/support/programs.js';
import { PROTOS } from './buf.js';
import { captures, packageNames } from './package_names.js';
import { run, withFolder, withServer } from './scratch.js';

const GET_PATHS = ['/', '/healthz', '/readyz', '/metrics', '/v1/Watch', '/v1/sync'];
const LIBRARIES = ['core', 'core/world', 'client'];

/** A command with its flags, and likewise each command that its help lists. */
async function commands(program, ...words) {
  const { stdout: help } = await run(join(BIN, program), [...words, '--help']);
  const command = [program, ...words].join(' ');
  const flags = captures(help, /^ {2}(-[\w-]+(?:, ?-[\w-]+)*)/gm)
    .flatMap((spellings) => spellings.split(/, ?/));
  const lines = [`command ${command}`, ...flags.map((flag) => `flag ${command} ${flag}`)];
  const [listed = ''] = captures(help, /^(?:Commands|Subcommands):\n((?: .*\n)+)/gm);
  for (const word of captures(listed, /^ {2}([\w-]+)/gm)) {
    lines.push(...await commands(program, ...words, word));
  }
  return lines;
}

/** The routes that a running server answers. An empty request may be refused, even with 426. */
async function routes(server) {
  const service = await readFile(join(PROTOS, 'curvecast/v1/service.proto'), 'utf8');
  const candidates = [
    ...GET_PATHS.map((path) => ['GET', path]),
    ['POST', '/v1/import', '{}'],
    ...captures(service, /^ {2}rpc (\w+)/gm).map((name) => ['POST', `/v1/${name}`, '{}']),
  ];
  const lines = [];
  for (const [method, path, body] of candidates) {
    const headers = { 'Content-Type': 'application/json', Connection: 'close' };
    const response = await fetch(server.url + path, { method, headers, body });
    await response.body.cancel();
    if ([200, 400, 426].includes(response.status)) lines.push(`route ${method} ${path}`);
  }
  return lines;
}

async function metrics(server) {
  const response = await fetch(`${server.url}/metrics`, { headers: { Connection: 'close' } });
  return captures(await response.text(), /^# TYPE (.+)/gm).sort().map((each) => `metric ${each}`);
}

async function headers(folder) {
  const cmake = await readFile(join(ROOT, folder, 'CMakeLists.txt'), 'utf8');
  return captures(cmake, /\bHEADERS\s([^)]*)\)/g).flatMap((list) => list.trim().split(/\s+/))
    .map((header) => join(folder, header))
    .filter((path) => !path.includes('/internal/') && existsSync(join(ROOT, path)))
    .map((path) => `header curvecast/${path}`);
}

/** One line for each name, such as "flag curvecast put --prefix". */
export function readSurface() {
  return withFolder((store) => withServer(store, async (server) => [
    ...await commands('curvecast'),
    ...await commands('curvecast-server'),
    // The routes come first, since some metrics appear only after a call.
    ...await routes(server),
    ...await metrics(server),
    ...(await Promise.all(LIBRARIES.map(headers))).flat(),
    ...packageNames(),
  ]));
}
