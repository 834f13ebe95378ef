// Real servers for tests. run.sh copies these files, and names the checkout in CURVECAST_CHECKOUT.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

import { Replica } from 'curvecast';

const fromCheckout = (file) => import(pathToFileURL(join(process.env.CURVECAST_CHECKOUT, file)));

export const { Program, ROOT, Server } = await fromCheckout('tests/web/support/programs.js');
export const { eventually, PATIENCE_MS } = await fromCheckout('tests/web/support/eventually.js');

/** A server with some of examples/, which ends with the test `t`. */
export async function serve(t, ...examples) {
  const server = new Server();
  t.after(() => server.dispose());
  await server.start();
  await putExamples(server, ...examples);
  return server;
}

export async function putExamples(server, ...examples) {
  for (const name of examples) {
    await server.put(JSON.parse(await readFile(join(ROOT, `examples/${name}.json`))).assets);
  }
}

/** A server with flags of its own. It cannot be started again. */
export async function serveWith(t, ...flags) {
  const server = new Server();
  const program = new Program('curvecast-server', [
    '--listen', '127.0.0.1:0', '--http', '127.0.0.1:0', '--store', crypto.randomUUID(), ...flags,
  ]);
  t.after(() => program.kill());
  [, server.url] = await program.line(/viewer on (https?:\/\/[\d.:]+)/);
  return server;
}

/** A replica that is closed with the test `t`. Its history outlasts any pause of a busy machine. */
export async function connect(t, options) {
  const replica = await Replica.connect({ timeoutMs: PATIENCE_MS, historyMs: 600_000, ...options });
  t.after(() => replica.close());
  return replica;
}

/** Waits until a revision is in effect, and returns a view that has it. */
export function viewOf(replica, revision, options) {
  return eventually(() => {
    const serverMs = replica.nowMs();
    return replica.at(serverMs).revision >= revision && replica.at(serverMs, options);
  }, `revision ${revision}`);
}

/** The server's own columns for an asset: at an instant, or with `at` at those places. */
export async function sampled(server, name, moment, at) {
  const query = { target: { name }, all_columns: true, ...(at ? { at } : { now: true }) };
  const [result] = (await server.call('Sample', { queries: [query], moment })).results;
  assert.ok(result.samples, result.problem?.message);
  return result.samples;
}

/** The bytes of a pack of all that a server has. */
export async function packOf(server, ...flags) {
  const file = join(process.cwd(), `${crypto.randomUUID()}.pack`);
  await server.cli('export', '--output', file, ...flags);
  return readFile(file);
}
