// The entry point for a page with no bundler, and for a bundler's production build.

import { platform } from '../platform.js';

export * from '../api.js';

platform.readWasm = async () => {
  const response = await fetch(new URL('../generated/curvecast.wasm', import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  return response.arrayBuffer();
};
