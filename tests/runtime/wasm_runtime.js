// The WebAssembly build's exports, with nothing between them and the caller but scratch memory.

import { readFile } from 'node:fs/promises';

const [WAIT, OPEN, SEND] = [0, 1, 2];

export class WasmRuntime {
  static async load(file) {
    const { instance } = await WebAssembly.instantiate(await readFile(file));
    instance.exports._initialize();
    return new WasmRuntime(instance.exports);
  }

  constructor(exports) {
    this.exports = exports;
    this.out = exports.curvecast_allocate(4096);
  }

  get memory() {
    return Buffer.from(this.exports.memory.buffer);
  }

  /** Calls curvecast_NAME, with copies of any strings and buffers, and throws if it fails. */
  call(name, ...args) {
    const copies = [];
    const passed = args.map((arg) => {
      if (typeof arg === 'number') return arg;
      const bytes = Buffer.concat([Buffer.from(arg), Buffer.alloc(1)]);
      copies.push(this.exports.curvecast_allocate(bytes.length));
      bytes.copy(this.memory, copies.at(-1));
      return copies.at(-1);
    });
    const status = this.exports[`curvecast_${name}`](...passed);
    copies.forEach((copy) => this.exports.curvecast_free(copy));
    const error = this.exports.curvecast_error();
    if (status) throw new Error(this.memory.toString('utf8', error, this.memory.indexOf(0, error)));
  }

  /** The same for a call whose last argument is a result. Returns that result's first 32 bits. */
  make(name, ...args) {
    this.call(name, ...args, this.out);
    return this.word(0);
  }

  word(index) {
    return this.memory.readUInt32LE(this.out + 4 * index);
  }

  /** A link to the default address. */
  openLink({ spread = 0 } = {}) {
    return this.make('open_link', new Uint32Array([0, 0, 0, 0, 0, spread, 0, 0,
      0, 0, 0, 0]).buffer);
  }

  /** Takes a link's steps that are due, and returns when to call again. */
  pump(replica, localMs, { open, send }) {
    const buffer = this.out + 64;
    for (;;) {
      const action = this.make('link_step', replica, localMs, buffer, 2048);
      if (action === WAIT) return this.memory.readDoubleLE(this.out + 16);
      if (action === OPEN) open(this.word(1), this.word(3) !== 0);
      else if (action === SEND)
        send(this.word(1), Buffer.from(this.memory.subarray(buffer, buffer + this.word(2))));
      else throw new Error('the link has dropped its connection');
    }
  }
}
