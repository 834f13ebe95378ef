// The ways in which a page gets the bytes of a WebAssembly module.

/** @param {URL} url */
export async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  return response.arrayBuffer();
}

/** @param {{default: string}} script One that holds the module, gzipped and in base 64. */
export function unpack(script) {
  const text = atob(script.default);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) packed[i] = text.charCodeAt(i);
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(unpacked).arrayBuffer();
}
