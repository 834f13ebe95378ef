// The C packages in build/dist, unpacked outside the checkout, and programs built from them alone.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { ROOT } from '../web/support/programs.js';

/** Returns the package's top folder, which is removed after the test `t`. */
export function unpack(t, platform) {
  const dist = join(ROOT, 'build/dist');
  const archive = readdirSync(dist).find(
    (name) => name.startsWith('curvecast-c-') && name.includes(platform),
  );
  const folder = mkdtempSync(join(tmpdir(), 'curvecast-c-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const [program, flags] = archive.endsWith('.zip') ? ['unzip', '-q'] : ['tar', '-xf'];
  execFileSync(program, [flags, join(dist, archive)], { cwd: folder });
  return join(folder, readdirSync(folder)[0]);
}

/** Builds a C program in an unpacked package, and returns the command that runs it. */
export function buildIn(folder, source) {
  const flags = ['-std=c99', '-pedantic', '-Wall', '-Wextra', '-Werror', '-I.', source];
  if (folder.includes('windows')) {
    execFileSync('x86_64-w64-mingw32-gcc', [...flags, 'curvecast.lib', '-o', 'program.exe'], {
      cwd: folder,
    });
    return [join(ROOT, '.ci/wine'), join(folder, 'program.exe')];
  }
  execFileSync(
    'cc',
    [...flags, '-L.', '-lcurvecast', '-lm', '-Wl,-rpath,$ORIGIN', '-o', 'program'],
    { cwd: folder },
  );
  return [join(folder, 'program')];
}
