// Temporary folders and servers on a given store, which last as long as a piece of work.

import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

import { Server } from '../../web/support/programs.js';

/** Runs a program to its end, and gives its `stdout`. A failure is thrown. */
export const run = promisify(execFile);

export async function withFolder(work) {
  const folder = await mkdtemp(join(tmpdir(), 'curvecast-compat-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** `store` is a folder or a database's URL. The server is stopped cleanly afterwards. */
export async function withServer(store, work) {
  const server = new Server();
  const program = server.run('curvecast-server',
    '--listen', '127.0.0.1:0', '--http', '127.0.0.1:0', '--store', store);
  try {
    await Promise.race([program.line(/listening on/), program.ended.then(() => {
      throw new Error(`The server did not start:\n${program.lines.join('\n')}`);
    })]);
    [, server.url] = await program.line(/viewer on (http:\/\/[\d.:]+)/);
    [, server.address] = await program.line(/listening on ([\d.:]+)/);
    return await work(server);
  } finally {
    program.child.kill('SIGTERM');
    await program.ended;
  }
}
