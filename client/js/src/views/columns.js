// A batch's arrays, on their way through the module's memory.

import { invalid } from '../error.js';
import { IN, room, u32, u8 } from '../wasm/runtime.js';

/**
 * @typedef {object} Columns Your arrays, with a row for each sample. Leave out those that you do
 *   not want. They hold either all doubles, with the bits of single calls, or all floats.
 * @property {Float64Array | Float32Array} [position] As many numbers a row as the asset has
 *   dimensions, like the next two. A frame track's position is its frame's index.
 * @property {Float64Array | Float32Array} [velocity]
 * @property {Float64Array | Float32Array} [direction]
 * @property {Float64Array | Float32Array} [heading]
 * @property {Float64Array | Float32Array} [orientation] Four numbers a row.
 * @property {Float64Array | Float32Array} [distance]
 * @property {Float64Array | Float32Array} [travelled] Movers only.
 * @property {Uint8Array} [done]
 */

/** In the order of curvecast_columns. */
export const COLUMNS = /** @type {const} */ (
  ['position', 'velocity', 'direction', 'heading', 'orientation', 'distance', 'travelled', 'done']);
const [ORIENTATION, DONE] = [4, 7];

/** @typedef {Float64Array | Float32Array | Uint8Array} Column */

/** @type {(Column | undefined)[]} The caller's arrays, while a batch is under way. */
const arrays = COLUMNS.map(() => undefined);
/** @type {Column[]} Their places in the module. The next batch most often has the same. */
const windows = COLUMNS.map(() => new Uint8Array());

/**
 * How many numbers a row has.
 * @param {number} column An index in COLUMNS.
 * @param {number} dimensions
 */
export const widthOf = (column, dimensions) =>
  column < 3 ? dimensions : column === ORIENTATION ? 4 : 1;

/**
 * Makes room for `out`, and writes its curvecast_columns to IN. Returns the address of `spareBytes`
 * more, for the batch's input.
 * @param {Columns} out
 * @param {number} rows
 * @param {number} dimensions
 * @param {number} spareBytes
 */
export function placeColumns(out, rows, dimensions, spareBytes) {
  arrays[0] = out.position;
  arrays[1] = out.velocity;
  arrays[2] = out.direction;
  arrays[3] = out.heading;
  arrays[4] = out.orientation;
  arrays[5] = out.distance;
  arrays[6] = out.travelled;
  arrays[7] = out.done;
  const first = out.position ?? out.velocity ?? out.direction ?? out.heading ?? out.orientation ??
    out.distance ?? out.travelled ?? out.done;
  if (!first) throw invalid('out', `an object with some of ${COLUMNS.join(', ')}`, out);
  const Numbers = first instanceof Float32Array ? Float32Array : Float64Array;

  let numbers = 0;
  for (let i = 0; i < arrays.length; ++i) if (arrays[i]) numbers += rows * widthOf(i, dimensions);
  const start = room(8 * numbers + spareBytes);
  let address = start;
  for (let i = 0; i < arrays.length; ++i) {
    const array = arrays[i];
    u32[(IN >>> 2) + i] = array ? address : 0;
    if (!array) continue;
    const Type = i === DONE ? Uint8Array : Numbers;
    const length = rows * widthOf(i, dimensions);
    if (!(array instanceof Type)) throw invalid(COLUMNS[i], `a ${Type.name}`, array);
    if (array.length < length) throw invalid(COLUMNS[i], `at least ${length} long`, array.length);
    const last = windows[i];
    if (!(last instanceof Type) || last.byteOffset !== address || last.length !== length) {
      windows[i] = new Type(u8.buffer, address, length);
    }
    address += 8 * length;
  }
  u32[(IN + 32) >>> 2] = Numbers === Float32Array ? 1 : 0;
  u32[(IN + 36) >>> 2] = dimensions;
  u32[(IN + 40) >>> 2] = rows;
  return address;
}

/**
 * The place of a column in the module, even if the memory has grown since it was placed.
 * @param {number} column
 */
function windowOf(column) {
  const last = windows[column];
  if (last.length > 0) return last;
  const length = u32[(IN + 40) >>> 2] * widthOf(column, u32[(IN + 36) >>> 2]);
  const Type = /** @type {Float64ArrayConstructor} */ (last.constructor);
  return windows[column] = new Type(u8.buffer, u32[(IN >>> 2) + column], length);
}

/** Copies the caller's arrays in, for a batch that may leave some rows alone. */
export function prefillColumns() {
  for (let i = 0; i < arrays.length; ++i) {
    const array = arrays[i];
    if (!array) continue;
    const window = windowOf(i);
    window.set(array.length === window.length ? array : array.subarray(0, window.length));
  }
}

/** Copies the results out. */
export function collectColumns() {
  for (let i = 0; i < arrays.length; ++i) {
    arrays[i]?.set(windowOf(i));
    arrays[i] = undefined;
  }
}
