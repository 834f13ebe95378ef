// The real programs, as child processes on free ports of the loopback address.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { eventually } from './eventually.js';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const BIN = process.env.CURVECAST_BIN ?? join(ROOT, 'build/bin');

/** A running program, and the lines that it has printed. */
export class Program {
  lines = [];

  constructor(name, args) {
    this.child = spawn(resolve(BIN, name), args, { stdio: ['ignore', 'pipe', 'pipe'] });
    this.ended = once(this.child, 'close').catch((error) => this.lines.push(error.message));
    for (const input of [this.child.stdout, this.child.stderr]) {
      createInterface({ input }).on('line', (line) => this.lines.push(line));
    }
  }

  /** Waits for a line that matches, and returns the match. */
  line(pattern) {
    return eventually(() => this.lines.map((line) => pattern.exec(line)).find(Boolean),
      () => `a line like ${pattern} among:\n${this.lines.join('\n')}`);
  }

  async kill() {
    this.child.kill('SIGKILL');
    await this.ended;
  }
}

/** A curvecast-server with a store of its own. It serves the embedded page unless told not to. */
export class Server {
  url = 'http://127.0.0.1:0';
  address = '127.0.0.1:0';
  #folder;
  #program;
  #clients = [];
  #flags = [];

  /** Starts it, on the same ports if it has run before. Another `store` is another catalog. */
  async start(store = 'store') {
    this.#folder ??= await mkdtemp(join(tmpdir(), 'curvecast-web-'));
    const webRoot = process.env.CURVECAST_WEB_ROOT;
    this.#program = new Program('curvecast-server', [
      '--listen', this.address, '--http', new URL(this.url).host,
      '--store', join(this.#folder, store), ...(webRoot ? ['--web-root', webRoot] : []),
      ...this.#flags,
    ]);
    [, this.url] = await this.#program.line(/viewer on (http:\/\/[\d.:]+)/);
    [, this.address] = await this.#program.line(/listening on ([\d.:]+)/);
    const module = await fetch(`${this.url}/package/generated/curvecast-tools.wasm`,
      { method: 'HEAD', headers: { Connection: 'close' } });
    if (!module.ok) {
      throw new Error(`The server in ${BIN} lacks the JavaScript package that the page imports. ` +
        'It is too old, or was built without the viewer.');
    }
  }

  /** Starts it again with these flags. */
  async restartWith(...flags) {
    this.#flags = flags;
    await this.stop();
    await this.start();
  }

  /** Starts it again with a tokens file of these lines. */
  async requireTokens(...lines) {
    await this.restartWith('--tokens', await this.write('tokens', lines.join('\n')));
  }

  /** Writes a file that is removed with the test, and returns its path. */
  async write(name, content) {
    await writeFile(join(this.#folder, name), content);
    return join(this.#folder, name);
  }

  stop() {
    return this.#program?.kill();
  }

  signal(name) {
    this.#program.child.kill(name);
  }

  /** Stops it without closing its sockets, and waits until none of its threads can answer. */
  async freeze() {
    this.signal('SIGSTOP');
    const tasks = `/proc/${this.#program.child.pid}/task`;
    const isStopped = (id) =>
      readFile(`${tasks}/${id}/stat`, 'utf8').then((stat) => stat.includes(') T '), () => true);
    await eventually(async () =>
      (await Promise.all((await readdir(tasks)).map(isStopped))).every(Boolean), 'it to stop');
  }

  async dispose() {
    await Promise.all([this.stop(), ...this.#clients.map((client) => client.kill())]);
    await rm(this.#folder, { recursive: true, force: true });
  }

  /** Makes a call over HTTP. A refusal is thrown. */
  async call(method, request = {}, headers = {}) {
    const response = await fetch(`${this.url}/v1/${method}`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', Connection: 'close', ...headers },
      body: JSON.stringify(request),
    });
    const reply = await response.json();
    if (!response.ok) throw new Error(`${method}: ${reply.error.message}`);
    return reply;
  }

  /** Publishes assets, with any other fields of a PublishRequest, and returns the revision. */
  async put(puts, fields = {}) {
    return Number((await this.call('Publish', { puts, lead_ms: 0, ...fields })).stamp.revision);
  }

  /** An asset's newest spec. */
  async get(name) {
    return (await this.call('Get', { names: [name] })).assets[0].spec;
  }

  async revision() {
    return Number((await this.call('GetStatus')).stamp.revision);
  }

  /** Waits for a revision, and returns its commit. */
  commit(revision) {
    return eventually(async () => {
      const { commits } = await this.call('ListRevisions');
      return commits.find((commit) => Number(commit.revision) === revision);
    }, `revision ${revision}`);
  }

  /** Runs a `curvecast` command over gRPC, and returns its JSON. */
  async cli(...args) {
    const { stdout } = await promisify(execFile)(
      join(BIN, 'curvecast'), [...args, '--json', '--server', this.address], { cwd: ROOT });
    return JSON.parse(stdout);
  }

  /** Starts a program that is ended with the test. */
  run(name, ...args) {
    this.#clients.push(new Program(name, args));
    return this.#clients.at(-1);
  }
}
