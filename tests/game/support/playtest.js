// A Curvecast server with the level, the game server, and players in Chromium. Everything that a
// browser sends or receives goes through a slow network. The game server's own link is direct.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';

import { serve } from '../../../examples/platformer-game/server/serve.js';
import { PATIENCE_MS } from '../../web/support/eventually.js';
import { Program, ROOT } from '../../web/support/programs.js';
import { delayingProxy } from './delaying_proxy.js';
import { otherEvaluator } from './other_evaluator.js';

export const GAME = join(ROOT, 'examples/platformer-game');
export const LEVEL = JSON.parse(await readFile(join(GAME, 'level/isles.json'), 'utf8')).assets;

export function launch() {
  const executablePath = process.env.CHROMIUM ??
    process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
  assert.ok(executablePath, 'There is no chromium on PATH. Install it, or name it in CHROMIUM.');
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu', '--disable-quic', '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}

export class Playtest {
  /** Curvecast's address, without the slow network. */
  url = 'http://127.0.0.1:0';
  /** Uncaught errors in any page. */
  faults = [];
  #undo = [];

  /** `token` is then the only one that Curvecast takes. */
  async start({ token, fakeEvaluator } = {}) {
    this.token = token;
    this.folder = await mkdtemp(join(tmpdir(), 'curvecast-game-'));
    this.#undo.push(() => rm(this.folder, { recursive: true }));
    this.page = this.#own(await delayingProxy(() => this.game.url));
    this.#undo.push(() => this.curvecast?.kill());
    await this.startCurvecast();
    await this.call('Publish', { puts: LEVEL, lead_ms: 0, author: 'designer' });

    const { url } = fakeEvaluator ? this.#own(await otherEvaluator(this.url)) : this;
    const playersUrl = this.#own(await delayingProxy(() => url)).url;
    this.game = this.#own(await serve({ port: 0, url, playersUrl, token }));
    this.browser = this.#own(await launch());
  }

  /** Starts it, with the same store and port if it has run before. */
  async startCurvecast() {
    if (this.token) await writeFile(join(this.folder, 'tokens'), `read-write ${this.token}\n`);
    this.curvecast = new Program('curvecast-server', [
      '--listen', '127.0.0.1:0', '--http', new URL(this.url).host,
      '--store', join(this.folder, 'store'), '--allow-origin', this.page.url,
      ...(this.token ? ['--tokens', join(this.folder, 'tokens')] : []),
    ]);
    [, this.url] = await this.curvecast.line(/viewer on (http:\/\/[\d.:]+)/);
  }

  async close() {
    for (const undo of this.#undo.reverse()) await undo();
  }

  async call(method, request) {
    const headers = { 'Content-Type': 'application/json', Connection: 'close' };
    if (this.token) headers.Authorization = `Bearer ${this.token}`;
    const body = JSON.stringify(request);
    const reply = await (await fetch(`${this.url}/v1/${method}`, { method: 'POST', headers, body }))
      .json();
    assert.equal(reply.error, undefined);
    return reply;
  }

  /** Opens the game. The page's `traffic` collects the game's messages, both ways. */
  async open(suffix = '', width = 480) {
    const page = await this.browser.newPage({ viewport: { width, height: width * 9 / 16 } });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => this.faults.push(error.stack));
    page.traffic = [];
    page.on('websocket', (socket) => {
      if (new URL(socket.url()).pathname !== '/play') return;
      for (const way of ['framesent', 'framereceived']) {
        socket.on(way, ({ payload }) => page.traffic.push(JSON.parse(payload)));
      }
    });
    await page.goto(`${this.page.url}/${suffix}`);
    return page;
  }

  /** The same, and waits until the player can move. */
  async join(suffix, width) {
    const page = await this.open(suffix, width);
    await page.waitForFunction(() => window.session?.player);
    return page;
  }

  #own(thing) {
    this.#undo.push(() => thing.close());
    return thing;
  }
}

/** Runs `body` with a started Playtest. An uncaught error in a page fails it. */
export async function withPlaytest(options, body) {
  const playtest = new Playtest();
  try {
    await playtest.start(options);
    await body(playtest);
  } finally {
    await playtest.close();
    assert.deepEqual(playtest.faults, []);
  }
}
