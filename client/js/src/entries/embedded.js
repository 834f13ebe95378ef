// The entry point for a bundler that moves scripts away from the files beside them, as Vite's
// dependency pre-bundling does. The WebAssembly module comes inside a script.

import { platform } from '../platform.js';
import { unpack } from '../wasm/sources.js';

export * from '../api.js';

platform.readWasm = async () => unpack(await import('../generated/embedded_curvecast.js'));
