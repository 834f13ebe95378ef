// Usage: node run-wasi.mjs PROGRAM.wasm FOLDER
// Runs a WASI program, which may read FOLDER and gets it as its argument.

import { readFileSync } from 'node:fs';
import process from 'node:process';
import { WASI } from 'node:wasi';

const [program, folder] = process.argv.slice(2);
const wasi = new WASI({
  version: 'preview1',
  args: [program, '/folder'],
  preopens: { '/folder': folder },
  returnOnExit: true,
});
const { instance } = await WebAssembly.instantiate(readFileSync(program), {
  wasi_snapshot_preview1: wasi.wasiImport,
});
process.exitCode = wasi.start(instance);
