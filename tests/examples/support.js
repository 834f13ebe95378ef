// What the tests of both example clients need.

import { execFile } from 'node:child_process';
import { test } from 'node:test';

import { Server } from '../web/support/programs.js';

export const TOKEN = 'a-token-for-the-examples';

/** A test with a server of its own. */
export function serverTest(title, body) {
  test(title, async (t) => {
    const server = new Server();
    t.after(() => server.dispose());
    await server.start();
    await body(server, t);
  });
}

/** The environment of a client of `server`. */
export function environment(server, token = '') {
  return { ...process.env, CURVECAST_SERVER: server.address, CURVECAST_TOKEN: token };
}

/** Runs a program to its end, and returns its exit status and output. */
export function run(program, args, env) {
  return new Promise((resolve) => {
    execFile(program, args, { env }, (error, stdout, stderr) => {
      resolve({ status: error ? error.code : 0, stdout, stderr });
    });
  });
}

/** A polyline through the given positions. */
export function polyline(name, positions) {
  return { name, spline: { kind: 'LINEAR', points: positions.map((position) => ({ position })) } };
}
