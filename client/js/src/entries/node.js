// The entry point for Node, which in version 20 has no WebSocket of its own. It downloads nothing,
// so it always has the queries of tools.

import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers';

import WebSocket from 'ws';

import { platform } from '../platform.js';

export * from '../api.js';

platform.readWasm = () => readFile(new URL('../generated/curvecast-tools.wasm', import.meta.url));
platform.openWebSocket = (url) =>
  /** @type {any} */ (new WebSocket(url, { perMessageDeflate: false }));
// A closing handshake with a server that hangs would keep the process alive for half a minute.
platform.closeWebSocket = (socket) => socket.terminate();
platform.soon = setImmediate;
