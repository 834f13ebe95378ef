// The public names of curvecast.h and of the packages over it. They are read from the sources, by
// the indents that the formatters keep, so no package need be built. Messages are left to buf.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { ROOT } from '../../web/support/programs.js';

const read = (path) => readFileSync(join(ROOT, 'client', path), 'utf8');

export const captures = (text, pattern) =>
  [...text.matchAll(pattern)].map(([, capture]) => capture);

/** The texts of the files with this ending, in a folder and below it. */
function sources(folder, ending) {
  return readdirSync(join(ROOT, 'client', folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (/^(generated|bin|obj)$/i.test(entry.name)) return [];
    if (entry.isDirectory()) return sources(path, ending);
    return path.endsWith(ending) ? [read(path)] : [];
  });
}

/** "Type.member" for what `member` captures in each body. `type` captures a name and its body. */
const members = (texts, type, member) => texts.flatMap((text) => [...text.matchAll(type)])
  .flatMap(([, name, body]) => [name, ...captures(body, member).map((each) => `${name}.${each}`)]);

const within = (exported) => (name) => exported.includes(name.split('.')[0]);

function c() {
  const header = read('c/curvecast.h').replace(/\/\*.*?\*\//gs, '');
  return [...captures(header, /\b((?:curvecast|CURVECAST)_\w+)/g),
    ...members([header], /typedef struct (\w+) \{(.*?)\}/gs, /(\w+)(?:\[\w+\])?;/g)];
}

function js() {
  const exported = [
    ...captures(read('js/src/api.js'), /^export \{ (.*) \}/gm).flatMap((list) => list.split(', ')),
    ...captures(sources('js/src/adapters', '.js').join(''), /^export \w+ (\w+)/gm)];
  return [...exported, ...members(sources('js/src', '.js'), /^export class (\w+)(.*?)^\}/gms,
    /^ {2}(?:static |get |async |\*)*([a-z]\w*)(?:\(| =|;)/gm).filter(within(exported))];
}

function python() {
  const exported = captures(read('python/curvecast/__init__.py').split('__all__')[1], /"(\w+)"/g);
  return [...exported, ...members(sources('python/curvecast', '.py'),
    /^class (\w+).*\n((?: .*\n|\n)*)/gm, /^ {4}(?:def )?([a-z]\w*)(?:\(|: )/gm)
    .filter(within(exported))];
}

const csharp = () => members(sources('csharp/src', '.cs'),
  /^ {4}public [\w ]*(?:class|struct|enum) (\w+)(.*?)^ {4}\}/gms,
  /^ {8}(?:public [^=\n]*? )?([A-Z]\w*)(?:<\w+>)?(?:\(| [{=]|[;,]?$)/gm);

/** One line for each name, such as "js View.move". */
export const packageNames = () => Object.entries({ c, js, python, csharp })
  .flatMap(([kind, names]) => [...new Set(names())].sort().map((name) => `${kind} ${name}`));
