// The entry point for a bundler that moves scripts away from the files beside them, as Vite's
// dependency pre-bundling does. The WebAssembly module comes inside a script.

import { platform } from '../platform.js';

export * from '../api.js';

platform.readWasm = async () => {
  const text = atob((await import('../generated/embedded_wasm.js')).default);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) packed[i] = text.charCodeAt(i);
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(unpacked).arrayBuffer();
};
