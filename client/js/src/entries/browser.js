// The entry point for a page with no bundler, and for a bundler's production build.

import { platform } from '../platform.js';
import { download } from '../wasm/sources.js';

export * from '../api.js';

platform.readWasm = () => download(new URL('../generated/curvecast.wasm', import.meta.url));
