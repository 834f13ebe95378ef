import { join } from 'node:path';

import { ROOT } from '../../web/support/programs.js';
import { run } from './scratch.js';

export const PROTOS = join(ROOT, 'proto');

/** Runs the buf that `npm ci` installs in tests/web. A finding is thrown, in its `stdout`. */
export const buf = (...args) => run(join(ROOT, 'tests/web/node_modules/.bin/buf'), args);
