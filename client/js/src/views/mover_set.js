import { checkOptions, closed, invalid } from '../error.js';
import { destroyWith } from '../wasm/lifetime.js';
import {
  c, check, IN, OUT, readText, refresh, result, SHORT_BUFFER, u32, withTexts,
} from '../wasm/runtime.js';
import { collectColumns, COLUMNS, placeColumns, widthOf } from './columns.js';

/** @typedef {Float64Array | Float32Array} Numbers */

/** @type {(movers: MoverSet, view: number) => void} For views, and no part of the class's face. */
export let fillMovers;

/** All the movers under a prefix, as columns with a row for each, in order of name. */
export class MoverSet {
  /** @type {readonly string[]} Another array whenever the rows stand for other names. */
  names = [];
  /** @type {Numbers} The columns are replaced when the number of rows changes. */
  position = new Float64Array();
  /** @type {Numbers | undefined} */
  velocity;
  /** @type {Numbers | undefined} */
  direction;
  /** @type {Numbers | undefined} */
  heading;
  /** @type {Numbers | undefined} */
  orientation;
  /** @type {Numbers | undefined} */
  distance;
  /** @type {Numbers | undefined} Sort the rows by it for a running order. */
  travelled;
  /** @type {Uint8Array | undefined} */
  done;

  #prefix;
  #dimensions;
  #columns;
  #floats;
  #id = 0;
  #rows = 0;
  #version = -1;
  #closed = false;
  /** @type {(() => void) | undefined} */
  #free;

  /**
   * @param {string} prefix Where "" means all.
   * @param {number} dimensions Movers of other dimensions are left out.
   * @param {object} [options]
   * @param {readonly (typeof COLUMNS[number])[]} [options.columns] Those wanted beside `position`.
   * @param {boolean} [options.floats] Whether they are Float32Arrays.
   */
  constructor(prefix, dimensions, options = {}) {
    checkOptions(options, ['columns', 'floats']);
    if (![1, 2, 3, 4].includes(dimensions)) throw invalid('dimensions', 'from 1 to 4', dimensions);
    if (typeof prefix !== 'string') throw invalid('prefix', 'a string', prefix);
    this.#prefix = prefix;
    this.#dimensions = dimensions;
    this.#columns = ['position', ...options.columns ?? []];
    this.#floats = options.floats;
    for (const name of this.#columns) {
      if (!COLUMNS.some((known) => known === name)) {
        throw invalid('columns', `among ${COLUMNS.join(', ')}`, name);
      }
    }
    this.#resize(0);
  }

  /** Frees it now, instead of when it is collected. */
  close() {
    this.#closed = true;
    this.#id = 0;
    this.#free?.();
  }

  static {
    fillMovers = (movers, view) => {
      if (!(movers instanceof MoverSet)) throw invalid('movers', 'a MoverSet', movers);
      movers.#fill(view);
    };
  }

  /** @param {number} view */
  #fill(view) {
    if (this.#id === 0) this.#open();
    let status = SHORT_BUFFER;
    while (status === SHORT_BUFFER) {
      placeColumns(this, this.#rows, this.#dimensions, 0);
      status = c.curvecast_sample_movers(view, this.#id, IN, OUT);
      refresh();
      if (status !== SHORT_BUFFER) check(status);
      if (u32[OUT >>> 2] !== this.#rows) {
        this.#resize(u32[OUT >>> 2]);
        status = SHORT_BUFFER;
      }
    }
    collectColumns();
    if (u32[(OUT >>> 2) + 1] !== this.#version) this.#readNames();
  }

  #open() {
    if (this.#closed) throw closed('mover set');
    this.#id = withTexts((copy) =>
      result(c.curvecast_create_movers(copy(this.#prefix, 'prefix'), this.#dimensions, OUT)));
    this.#free = destroyWith(this, this.#id);
  }

  #readNames() {
    this.#version = u32[(OUT >>> 2) + 1];
    this.names = Array.from({ length: this.#rows },
      (_, row) => readText(result(c.curvecast_get_mover_name(this.#id, row, OUT))));
  }

  /** @param {number} rows */
  #resize(rows) {
    this.#rows = rows;
    COLUMNS.forEach((name, column) => {
      if (!this.#columns.includes(name)) return;
      const length = rows * widthOf(column, this.#dimensions);
      if (name === 'done') this.done = new Uint8Array(length);
      else this[name] = this.#floats ? new Float32Array(length) : new Float64Array(length);
    });
  }
}
