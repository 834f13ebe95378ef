// As embedded.js, with the module that also answers the queries of tools.

import { useTools } from '../wasm/runtime.js';
import { unpack } from '../wasm/sources.js';

export * from '../api.js';

useTools(async () => unpack(await import('../generated/embedded_curvecast_tools.js')));
