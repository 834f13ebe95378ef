// As browser.js, with the module that also answers the queries of tools.

import { useTools } from '../wasm/runtime.js';
import { download } from '../wasm/sources.js';

export * from '../api.js';

useTools(() => download(new URL('../generated/curvecast-tools.wasm', import.meta.url)));
