// The manual: its links lead somewhere, and its shell examples run as they are written.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { test } from 'node:test';

import { BIN, ROOT } from '../web/support/programs.js';
import { blocks, PAGES, read } from './pages.js';
import { environment, run, serverTest } from './support.js';

// A block that needs more, such as a build, a container or a server of its own, is not run here.
const RUNNABLE_LINE = /^(curvecast |mkdir |cp |sed |(\w+=\$\()?call\b| |$)/;

const prose = (page) => read(page).replace(/^```.*?^```/gms, '');
const links = (page) => [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
  .map(([, path, anchor]) => ({ target: path ? join(dirname(page), path) : page, anchor }));

/** As GitHub makes them. */
const anchors = (page) => [...prose(page).matchAll(/^#+ (.*)/gm)]
  .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'));

/** The files that a page says to save, its commands, and what it shows them printing. */
function examples(page) {
  const found = { files: [], commands: [], printed: [] };
  for (const { file, language, text } of blocks(page)) {
    const lines = text.trimEnd().split('\n');
    if (file) found.files.push({ file, text });
    if (language === 'sh' && lines.every((line) => RUNNABLE_LINE.test(line))) {
      found.commands.push(...lines);
    } else if (language === 'console') {
      for (const line of lines) {
        if (line.startsWith('$ ')) found.commands.push(line.slice(2));
        else found.printed.push(line);
      }
    }
  }
  return found;
}

test('every link leads to a file, and to a heading in it', () => {
  const broken = PAGES.flatMap((page) => links(page)
    .filter(({ target, anchor }) =>
      !existsSync(join(ROOT, target)) || (anchor && !anchors(target).includes(anchor)))
    .map(({ target, anchor = '' }) => `${page}: ${target}#${anchor}`));
  assert.deepEqual(broken, []);
});

test('the README lists every page', () => {
  const listed = links('README.md').map(({ target }) => target);
  assert.deepEqual(PAGES.slice(1).filter((page) => !listed.includes(page)), []);
});

test('the first hour has examples to run', () => {
  assert.ok(examples('docs/first-hour.md').commands.includes('curvecast pull levels'));
});

for (const page of PAGES) {
  const { files, commands, printed } = examples(page);
  if (commands.length === 0) continue;
  serverTest(`the examples of ${page} run`, async (server, t) => {
    const folder = await mkdtemp(join(tmpdir(), 'curvecast-manual-'));
    t.after(() => rm(folder, { recursive: true }));
    await cp(join(ROOT, 'examples'), join(folder, 'examples'),
      { recursive: true, filter: (path) => !path.endsWith('node_modules') });
    for (const { file, text } of files) await writeFile(join(folder, file), text);

    const script = ['cd "$0"', ...commands].join('\n')
      .replaceAll('http://127.0.0.1:7421', server.url);
    const { status, stdout, stderr } = await run('bash', ['-ec', script, folder], {
      ...environment(server),
      PATH: `${resolve(BIN)}:${process.env.PATH}`,
      XDG_STATE_HOME: join(folder, 'state'),
      no_proxy: '127.0.0.1',
    });
    assert.equal(status, 0, stderr);
    const lines = stdout.split('\n');
    assert.deepEqual(printed.filter((line) => !lines.includes(line)), [], stdout);
    const refusals = lines.filter((line) => line.startsWith('{"error"'));
    assert.deepEqual(refusals.filter((line) => !printed.includes(line)), []);
  });
}
