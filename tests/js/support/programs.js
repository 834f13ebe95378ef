// The guide's examples, and other scripts, as programs of their own.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

import { PATIENCE_MS, ROOT } from './server.js';

const guide = await readFile(join(ROOT, 'docs/javascript.md'), 'utf8');

/** The first example of the guide that has `text`. */
export function example(text = '') {
  const found = [...guide.matchAll(/^```js\n(.*?)^```/gms)].find(([, code]) => code.includes(text));
  assert.ok(found, `The guide has no example with ${text}`);
  return found[1];
}

export function replaced(code, pattern, replacement) {
  assert.match(code, pattern);
  return code.replace(pattern, () => replacement);
}

/** The first example, for another address. */
export const firstExample = (url) => replaced(example(), /http:\/\/127\.0\.0\.1:7421/, url);

/** What Node prints. It must end by itself, and with success. */
export async function node(args, env = {}) {
  const options = { env: { ...process.env, FORCE_COLOR: '0', ...env }, timeout: PATIENCE_MS };
  delete options.env.NODE_TEST_CONTEXT;
  try {
    return (await promisify(execFile)(process.execPath, args, options)).stdout.trim();
  } catch (error) {
    throw new Error(`${error.message}${error.stdout}`, { cause: error });
  }
}

export async function runScript(code, env) {
  const file = `${crypto.randomUUID()}.js`;
  await writeFile(file, code);
  return node([file], env);
}
