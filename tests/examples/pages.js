// The manual's pages, and the blocks of code in them.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { ROOT } from '../web/support/programs.js';

export const PAGES = ['README.md', 'CHANGELOG.md', ...readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];
const BLOCK = /(?:Save this as\s`(\S+)`:\n\n)?^```(\w*)\n(.*?)^```/gms;

export const read = (page) => readFileSync(join(ROOT, page), 'utf8');

/** A page's blocks. One has a `file` if the page says to save it. */
export const blocks = (page) => [...read(page).matchAll(BLOCK)]
  .map(([, file, language, text]) => ({ file, language, text }));
