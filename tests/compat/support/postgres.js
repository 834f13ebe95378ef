// A PostgreSQL server of the test's own, on a Unix socket.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

import { eventually } from '../../web/support/eventually.js';
import { run, withFolder } from './scratch.js';

const DEBIAN_HOME = '/usr/lib/postgresql';
const IS_ROOT = process.geteuid() === 0;

/** One of PostgreSQL's programs, of which Debian keeps some off the PATH. */
export function postgresProgram(name) {
  const versions = existsSync(DEBIAN_HOME) ? readdirSync(DEBIAN_HOME) : [];
  const bin = versions.map((version) => join(DEBIAN_HOME, version, 'bin'))
    .find((folder) => existsSync(join(folder, 'initdb')));
  return bin ? join(bin, name) : name;
}

/** The program and the arguments of a command that refuses to run as root. */
function unprivileged(name, ...args) {
  if (!IS_ROOT) return [postgresProgram(name), args];
  return ['setpriv', ['--reuid=nobody', '--regid=nogroup', '--clear-groups', '--pdeathsig=QUIT',
    '--', postgresProgram(name), ...args]];
}

/** Calls `work` with the URL of an empty database. */
export function withPostgres(work) {
  return withFolder(async (cwd) => {
    const data = join(cwd, 'data');
    if (IS_ROOT) await run('chown', ['nobody', cwd]);
    await run(...unprivileged('initdb',
      '--no-sync', '--no-locale', '--auth=trust', '--username=test', data), { cwd });
    const child = spawn(...unprivileged('postgres', '-D', data, '-k', cwd,
      '--listen_addresses=', '--fsync=off', '--shared_buffers=16MB'), { cwd });
    const ended = once(child, 'close');
    let log = '';
    child.stderr.on('data', (text) => { log += text; });
    try {
      await eventually(() => log.includes('ready to accept'), () => `PostgreSQL:\n${log}`);
      return await work(`postgresql:///postgres?user=test&host=${cwd}`);
    } finally {
      child.kill('SIGQUIT');
      await ended;
    }
  });
}
