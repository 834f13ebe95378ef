import { checkOptions, CurvecastError, invalid } from '../error.js';
import {
  c, check, f64, IN, OUT, readText, refresh, room, SHORT_BUFFER, u32,
} from '../wasm/runtime.js';

/** @typedef {Float64Array | Float32Array} Numbers */

/**
 * @typedef {object} PoseNode
 * @property {string} name
 * @property {number} parent A row, which may come after its own, or -1 at the top.
 * @property {boolean} isCamera
 */

/**
 * @typedef {object} PoseProperty One that places no node, such as "opacity".
 * @property {string} name
 * @property {number} node The row of the node that has it.
 * @property {Numbers} value Its 1 to 4 numbers, which each sample overwrites.
 */

/** @type {(pose: Pose, view: number, sequence: number) => Pose} For views only. */
export let fillPose;

/**
 * A sequence at one instant, as arrays with a row for each node. Make one for each sequence, to
 * give to `view.pose` again and again. The arrays are replaced only when `nodes` is.
 */
export class Pose {
  /** On the sequence's timeline. */
  timeMs = NaN;
  done = false;
  /** The row of the live camera, or -1 if there is none. It looks along its own -Z. */
  camera = -1;
  /** That camera's vertical field of view, in radians. */
  fov = NaN;
  /** @type {readonly PoseNode[]} Another array whenever the nodes or the properties change. */
  nodes = [];
  /** @type {readonly PoseProperty[]} */
  properties = [];
  /** @type {Numbers} Three numbers a node. */
  translation;
  /** @type {Numbers} A quaternion (x, y, z, w) for each node. */
  rotation;
  /** @type {Numbers} Three numbers a node. */
  scale;
  /** @type {Numbers} With `matrices`, sixteen numbers a node, column by column. */
  matrix;

  /** @type {Numbers} Four numbers a property. */
  #values;
  /** @type {Map<string, number>} */
  #rows = new Map();
  #layout = new Uint32Array(2);
  #world;
  #matrices;
  #Numbers;

  /**
   * @param {object} [options]
   * @param {boolean} [options.world] Gives places in the world, and not relative to each parent.
   * @param {boolean} [options.matrices] Fills `matrix`, which alone shows a parent's shear.
   * @param {boolean} [options.floats] Whether the arrays are Float32Arrays.
   */
  constructor(options = {}) {
    checkOptions(options, ['world', 'matrices', 'floats']);
    this.#world = Boolean(options.world);
    this.#matrices = Boolean(options.matrices);
    this.#Numbers = options.floats ? Float32Array : Float64Array;
    this.translation = this.rotation = this.scale = this.matrix = this.#values =
      new this.#Numbers();
  }

  /**
   * The row of a node. Throws NOT_FOUND if there is none.
   * @param {string} node
   */
  rowOf(node) {
    const row = this.#rows.get(node);
    if (row !== undefined) return row;
    throw new CurvecastError('NOT_FOUND', `the sequence has no node "${node}"`);
  }

  /**
   * The numbers of a property that places no node. Throws NOT_FOUND if there is none.
   * @param {string} node
   * @param {string} property
   */
  value(node, property) {
    const row = this.rowOf(node);
    for (const each of this.properties) {
      if (each.node === row && each.name === property) return each.value;
    }
    throw new CurvecastError('NOT_FOUND', `the node "${node}" has no property "${property}"`);
  }

  static {
    fillPose = (pose, view, sequence) => {
      if (!(pose instanceof Pose)) throw invalid('out', 'a Pose', pose);
      if (!pose.#fill(view, sequence)) {
        pose.#readLayout(view, sequence);
        pose.#fill(view, sequence);
      }
      return pose;
    };
  }

  /**
   * Returns false if the rows stand for other things now. The curvecast_pose is then in OUT.
   * @param {number} view
   * @param {number} sequence
   */
  #fill(view, sequence) {
    const nodes = this.nodes.length;
    const translation = room(8 * (26 * nodes + 4 * this.properties.length));
    const rotation = translation + 8 * 3 * nodes;
    const scale = rotation + 8 * 4 * nodes;
    const matrix = scale + 8 * 3 * nodes;
    const values = matrix + 8 * 16 * nodes;
    const arrays = IN >>> 2;
    u32[arrays] = translation;
    u32[arrays + 1] = rotation;
    u32[arrays + 2] = scale;
    u32[arrays + 3] = this.#matrices ? matrix : 0;
    u32[arrays + 4] = values;
    u32[arrays + 5] = 0;
    u32[arrays + 6] = this.#world ? 1 : 0;
    u32[arrays + 7] = nodes;
    u32[arrays + 8] = this.properties.length;
    const status = c.curvecast_get_pose(view, sequence, IN, OUT);
    refresh();
    if (status !== SHORT_BUFFER) check(status);
    const words = OUT >>> 2;
    if (u32[words + 8] !== this.#layout[0] || u32[words + 9] !== this.#layout[1]) return false;

    this.timeMs = f64[OUT >>> 3];
    this.fov = f64[(OUT >>> 3) + 1];
    this.camera = u32[words + 4] | 0;
    this.done = u32[words + 5] !== 0;
    copyOut(translation, this.translation);
    copyOut(rotation, this.rotation);
    copyOut(scale, this.scale);
    copyOut(matrix, this.matrix);
    copyOut(values, this.#values);
    return true;
  }

  /**
   * @param {number} view
   * @param {number} sequence
   */
  #readLayout(view, sequence) {
    const words = OUT >>> 2;
    const [nodes, properties, ...layout] = u32.subarray(words + 6, words + 10);
    [this.translation, this.rotation, this.scale, this.matrix, this.#values] =
      [3 * nodes, 4 * nodes, 3 * nodes, this.#matrices ? 16 * nodes : 0, 4 * properties]
        .map((length) => new this.#Numbers(length));
    this.nodes = Array.from({ length: nodes }, (_, row) => {
      check(c.curvecast_get_node(view, sequence, row, OUT));
      const [name, parent, isCamera] = u32.subarray(words);
      return { name: readText(name), parent: parent | 0, isCamera: isCamera !== 0 };
    });
    this.properties = Array.from({ length: properties }, (_, row) => {
      check(c.curvecast_get_property(view, sequence, row, OUT));
      const [name, node, dimensions] = u32.subarray(words);
      const value = this.#values.subarray(4 * row, 4 * row + dimensions);
      return { name: readText(name), node, value };
    });
    this.#rows = new Map(this.nodes.map(({ name }, row) => [name, row]));
    this.#layout.set(layout);
  }
}

/**
 * Fills an array with the module's doubles. A `subarray` to `set` it from would be garbage.
 * @param {number} address
 * @param {Numbers} out
 */
function copyOut(address, out) {
  const from = f64;
  for (let i = 0, at = address >>> 3; i < out.length; ++i) out[i] = from[at + i];
}
