// A real Chromium, and a plain web server.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join } from 'node:path';

import { chromium } from 'playwright-core';

import { PATIENCE_MS } from './server.js';

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; " +
  "img-src 'self' data: blob:; connect-src 'self' ws://127.0.0.1:* http://127.0.0.1:*";

export async function launch(t) {
  const executablePath = process.env.CHROMIUM ??
    process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
  assert.ok(executablePath, 'There is no chromium on PATH. Install it, or name it in CHROMIUM.');
  const browser = await chromium.launch({
    executablePath,
    args: [
      '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync', '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  t.after(() => browser.close());
  return browser.newContext();
}

/** A tab, with the lines that it has logged in `lines`. An uncaught error fails the test `t`. */
export async function openPage(t, context, url) {
  const page = Object.assign(await context.newPage(), { lines: [] });
  const faults = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('console', (message) => page.lines.push(message.text()));
  page.on('pageerror', (fault) => faults.push(fault.message) && page.lines.push(fault.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Serves the project's files as they are, under a Content-Security-Policy. Returns the origin. */
export async function serveFiles(t) {
  const types = { '.html': 'text/html', '.js': 'text/javascript' };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const bytes = await readFile(join('.', pathname)).catch(() => undefined);
    response.writeHead(bytes ? 200 : 404, {
      'Content-Type': types[extname(pathname)] ?? 'application/octet-stream',
      'Content-Security-Policy': POLICY,
    }).end(bytes);
  }).listen(0, '127.0.0.1');
  t.after(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
