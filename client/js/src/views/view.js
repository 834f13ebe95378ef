import { checkOptions, closed, CurvecastError, invalid } from '../error.js';
import {
  c, check, f64, IN, newNumbers, OUT, readBytes, readNumbers, readText, readUint64, refresh, u32,
  writeNumbers,
} from '../wasm/runtime.js';
import { sampleAt, sampleTargets } from './batches.js';
import { Camera, stepCamera } from './camera.js';
import { findEvents } from './events.js';
import { startInstance, steerInstance } from './instance.js';
import { Motion, readMotion } from './motion.js';
import { fillMovers } from './mover_set.js';
import { fillPose, Pose } from './pose.js';
import { answer } from './query.js';
import { readShot, Shot } from './shot.js';
import { NO_ERA } from './view_source.js';
import { Viewpoint } from './viewpoint.js';

/** @import {Calls, Streams} from '../generated/messages.js' */
/** @import {ReplyOptions} from '../messages/binary.js' */
/** @import {CameraSubject} from './camera.js' */
/** @import {Columns} from './columns.js' */
/** @import {Instance, Target} from './instance.js' */
/** @import {Instant, ViewSource} from './view_source.js' */

/**
 * @typedef {object} ViewOptions
 * @property {string} [clock] Plays every asset by this clock, such as a match's.
 * @property {View} [pinned] A view whose assets to show in place of those in effect, with the live
 *   clocks. That view is kept.
 */

/**
 * @typedef {object} Description
 * @property {'spline' | 'route' | 'track' | 'frame_track' | 'mover' | 'dolly' | 'sequence' |
 *   'camera_rig' | 'clock'} kind A route serves wherever a spline does.
 * @property {number} dimensions How many numbers a position has, 1 to 4.
 * @property {boolean} isRotation Whether it is a track of quaternions.
 * @property {number} from A spline runs between these distances, and anything timed plays once
 *   between these times.
 * @property {number} to
 * @property {boolean} waitsToPlay Whether it rests until an instance plays it.
 */

/**
 * @typedef {object} Nearest
 * @property {number[]} position
 * @property {number} u
 * @property {number} distance
 * @property {number} gap How far the point is from `position`.
 * @property {number} sideOffset How far it is to the left of the path.
 * @property {number} travelled `distance`, plus the whole laps that bring it nearest to the
 *   window's. Give it as the next window's distance, and it counts on across laps.
 */

const VIEW_OPTIONS = ['clock', 'pinned'];
const [AT_DISTANCE, AT_U] = [0, 1];

/** @returns {Nearest} */
const newNearest = () => ({ position: [], u: 0, distance: 0, gap: 0, sideOffset: 0, travelled: 0 });

/**
 * @param {number} dimensions
 * @param {number[] | Float64Array | Float32Array | undefined} out
 * @returns {any}
 */
function readValue(dimensions, out) {
  refresh();
  return out === undefined ? newNumbers(OUT >>> 3, dimensions) :
    readNumbers(OUT >>> 3, dimensions, out);
}

/**
 * The catalog at one instant. Later revisions do not alter it. A call that is given `out` writes
 * its result there, and allocates nothing.
 */
export class View {
  #source;
  /** @type {Instant} */
  #instant;
  #viewpoint;
  #kept = false;
  /** Whether another view has been pinned to this instant. */
  #pinnedTo = false;
  #closed = false;

  /**
   * Use `replica.at`.
   * @param {ViewSource} source
   * @param {number} serverMs
   * @param {ViewOptions | undefined} options
   */
  constructor(source, serverMs, options) {
    this.#source = source;
    this.#instant =
      { serverMs, clock: undefined, pinned: undefined, pinnedInstant: undefined, era: source.era };
    this.#aim(serverMs, options);
    this.#viewpoint = source.lend(this.#instant);
  }

  /** Its instant. */
  get serverMs() {
    return this.#instant.serverMs;
  }

  /** What its clock reads, or "main". */
  get timeMs() {
    this.#readStamp();
    return f64[(OUT + 16) >>> 3];
  }

  get revision() {
    this.#readStamp();
    return readUint64(OUT);
  }

  /** Whether it is certain that no revision still on its way takes effect by its instant. */
  get settled() {
    this.#readStamp();
    return u32[(OUT + 24) >>> 2] !== 0;
  }

  /** Makes it good for ever. It then holds its revision until it is closed or collected. */
  keep() {
    if (this.#closed) throw closed('view');
    if (!this.#kept) this.#viewpoint = this.#source.give(this.#instant);
    this.#kept = true;
    return this;
  }

  /**
   * Moves it to another instant, and keeps it. This allocates nothing.
   * @param {number} serverMs
   * @param {ViewOptions} [options] Those given before do not carry over.
   */
  set(serverMs, options) {
    if (this.#closed) throw closed('view');
    if (options?.pinned === this) throw invalid('pinned', 'another view', this);
    // Whatever still refers to the instant must see that this view has left it.
    if (!this.#kept || this.#pinnedTo) this.#instant = { ...this.#instant, era: NO_ERA };
    if (!this.#kept) this.#viewpoint = new Viewpoint();
    this.#kept = true;
    this.#pinnedTo = false;
    this.#viewpoint.shown = undefined;
    this.#aim(serverMs, options);
    this.#source.show(this.#viewpoint, this.#instant);
    return this;
  }

  /** Frees a kept view now, instead of when it is collected. */
  close() {
    if (this.#kept) this.#viewpoint.close();
    this.#instant = { ...this.#instant, era: NO_ERA };
    this.#closed = true;
  }

  /**
   * Whether there is such an asset, and this version can evaluate it.
   * @param {Target} target
   */
  has(target) {
    const viewpoint = this.#shown();
    return viewpoint.describe(viewpoint.hold(target)) === 0;
  }

  /**
   * @param {Target} target
   * @returns {Description}
   */
  describe(target) {
    const viewpoint = this.#shown();
    check(viewpoint.describe(viewpoint.hold(target)));
    return {
      kind: /** @type {Description['kind']} */ (readText(u32[OUT >>> 2])),
      dimensions: u32[(OUT + 4) >>> 2],
      isRotation: u32[(OUT + 8) >>> 2] !== 0,
      from: f64[(OUT + 16) >>> 3],
      to: f64[(OUT + 24) >>> 3],
      waitsToPlay: u32[(OUT + 32) >>> 2] !== 0,
    };
  }

  /**
   * All about a mover.
   * @param {Target} mover
   * @param {Motion} [out]
   */
  move(mover, out = new Motion()) {
    const viewpoint = this.#shown();
    check(c.curvecast_get_motion(viewpoint.id, viewpoint.hold(mover).id, OUT));
    return readMotion(out);
  }

  /**
   * What a track shows, where a mover is, or what a clock reads. It is an array in 1D too.
   * @template {number[] | Float64Array | Float32Array} [T=number[]]
   * @param {Target} target
   * @param {T} [out]
   * @returns {T}
   */
  value(target, out) {
    const viewpoint = this.#shown();
    const hold = viewpoint.hold(target);
    if (c.curvecast_get_value(viewpoint.id, hold.id, OUT, hold.dimensions) !== 0) {
      check(viewpoint.describe(hold));
      check(c.curvecast_get_value(viewpoint.id, hold.id, OUT, hold.dimensions));
    }
    return readValue(hold.dimensions, out);
  }

  /**
   * The point of a spline at a distance along it, or what anything timed shows at a time, as it was
   * authored. A distance clamps, or wraps on a closed spline.
   * @template {number[] | Float64Array | Float32Array} [T=number[]]
   * @param {string} name
   * @param {number} at
   * @param {T} [out]
   * @returns {T}
   */
  valueAt(name, at, out) {
    if (typeof at !== 'number') throw invalid('at', 'a number', at);
    const viewpoint = this.#shown();
    const hold = viewpoint.hold(name);
    if (c.curvecast_get_value_at(viewpoint.id, hold.id, at, OUT, hold.dimensions) !== 0) {
      check(viewpoint.describe(hold));
      check(c.curvecast_get_value_at(viewpoint.id, hold.id, at, OUT, hold.dimensions));
    }
    return readValue(hold.dimensions, out);
  }

  /**
   * The frame that a frame track shows.
   * @param {Target} frameTrack
   * @param {{index: number, done: boolean}} [out]
   */
  frame(frameTrack, out = { index: 0, done: false }) {
    const viewpoint = this.#shown();
    check(c.curvecast_get_frame(viewpoint.id, viewpoint.hold(frameTrack).id, OUT));
    out.index = u32[OUT >>> 2] | 0;
    out.done = u32[(OUT + 4) >>> 2] !== 0;
    return out;
  }

  /**
   * The place on a spline that is nearest to a point.
   * @param {string} spline
   * @param {ArrayLike<number>} point
   * @param {{around: number, reach: number}} [window] Looks only `reach` to either side of the
   *   distance `around`.
   * @param {Nearest} [out]
   */
  nearest(spline, point, window, out = newNearest()) {
    const viewpoint = this.#shown();
    const { id } = viewpoint.hold(spline);
    refresh();
    writeNumbers(IN >>> 3, point, 1, 4, 'point');
    if (window) {
      f64[(IN + 32) >>> 3] = window.around;
      f64[(IN + 40) >>> 3] = window.reach;
    }
    check(c.curvecast_find_nearest(viewpoint.id, id, IN, point.length, window ? IN + 32 : 0, OUT));
    const at = OUT >>> 3;
    readNumbers(at, point.length, out.position);
    out.u = f64[at + 4];
    out.distance = f64[at + 5];
    out.gap = f64[at + 6];
    out.sideOffset = f64[at + 7];
    out.travelled = f64[at + 8];
    return out;
  }

  /**
   * A channel of a mover's spline, at the place where the mover is.
   * @param {Target} mover
   * @param {string} channel
   */
  channel(mover, channel) {
    const viewpoint = this.#shown();
    const { id } = viewpoint.hold(mover);
    check(c.curvecast_get_channel(viewpoint.id, id, viewpoint.channel(channel), OUT));
    return f64[OUT >>> 3];
  }

  /**
   * A channel of a spline.
   * @param {string} spline
   * @param {string} channel
   * @param {number | {u: number}} at A distance along it, or a place that `nearest` gave.
   */
  channelAt(spline, channel, at) {
    const place = typeof at === 'number' ? at : at?.u;
    if (typeof place !== 'number') throw invalid('at', 'a distance or a nearest place', at);
    const viewpoint = this.#shown();
    check(c.curvecast_get_channel_at(viewpoint.id, viewpoint.hold(spline).id,
      viewpoint.channel(channel), typeof at === 'number' ? AT_DISTANCE : AT_U, place, OUT));
    return f64[OUT >>> 3];
  }

  /**
   * When a mover, as it was authored, first gets to a distance along its spline, or else to the
   * nearest place in its range.
   * @param {string} mover
   * @param {number} distance
   */
  timeAt(mover, distance) {
    if (typeof distance !== 'number') throw invalid('distance', 'a number', distance);
    const viewpoint = this.#shown();
    check(c.curvecast_get_time_at(viewpoint.id, viewpoint.hold(mover).id, distance, OUT));
    return f64[OUT >>> 3];
  }

  /**
   * What a dolly shows.
   * @param {Target} dolly
   * @param {ArrayLike<number>} [lookAt] A point to look at in place of its own subject.
   * @param {Shot} [out]
   */
  shot(dolly, lookAt, out = new Shot()) {
    const viewpoint = this.#shown();
    const { id } = viewpoint.hold(dolly);
    refresh();
    if (lookAt) writeNumbers(IN >>> 3, lookAt, 3, 3, 'lookAt');
    check(c.curvecast_get_shot(viewpoint.id, id, lookAt ? IN : 0, OUT));
    return readShot(out);
  }

  /**
   * Where each node of a sequence is, with its other properties and its live camera.
   * @param {Target} sequence
   * @param {Pose} [out] It also says whether places are in the world.
   */
  pose(sequence, out = new Pose()) {
    const viewpoint = this.#shown();
    return fillPose(out, viewpoint.id, viewpoint.hold(sequence).id);
  }

  /**
   * One asset at many distances or times, as `valueAt`.
   * @template {Columns} [T={position: Float64Array}]
   * @param {string} name
   * @param {ArrayLike<number>} at
   * @param {T} [out]
   * @returns {T}
   */
  sampleAt(name, at, out) {
    return /** @type {T} */ (sampleAt(this.#shown(), name, at, out));
  }

  /**
   * Many timed assets and instances, of the same dimensions.
   * @template {Columns & import('./batches.js').TargetOptions} [T={position: Float64Array}]
   * @param {readonly Target[]} targets
   * @param {T} [out]
   * @returns {T}
   */
  sampleTargets(targets, out) {
    return /** @type {T} */ (sampleTargets(this.#shown(), targets, out));
  }

  /**
   * Fills a set's columns. This is the fastest way to move many.
   * @param {import('./mover_set.js').MoverSet} movers
   */
  sampleMovers(movers) {
    fillMovers(movers, this.#shown().id);
    return movers;
  }

  /**
   * The markers that fire in a window, in order of time. Each pass fires exactly once, however
   * time is cut into windows.
   * @param {import('./events.js').EventQuery} query
   * @param {import('./events.js').MarkerEvent[]} [out]
   */
  events(query, out = []) {
    return findEvents(this.#shown(), query, out);
  }

  /**
   * Starts one playing of a mover, track, frame track, dolly or sequence, at this view's instant
   * and by its clock. It keeps its place across later edits.
   * @param {string} name
   * @param {import('./instance.js').InstanceOptions} [options]
   */
  start(name, options = {}) {
    // The runtime is not told how many numbers were given, and would take an angle for a half turn.
    const rotation = options?.rotation ?? [];
    const count = typeof rotation === 'number' ? 1 : rotation.length;
    if (count > 0 && count < 4) {
      const { kind, dimensions, isRotation } = this.describe(name);
      if (dimensions === 3 || isRotation || kind === 'sequence') {
        throw invalid('rotation', 'a quaternion (x, y, z, w) for this asset', rotation);
      }
    }
    return startInstance(this.#shown().id, name, options);
  }

  /**
   * Changes how an instance plays on. A failure leaves it as it was. Steer on one machine, and send
   * the others what `save` gives.
   * @param {Instance} instance
   * @param {import('./instance.js').Steering} steering
   */
  steer(instance, steering) {
    const viewpoint = this.#shown();
    steerInstance(viewpoint.id, viewpoint.hold(instance).id, steering);
    return instance;
  }

  /**
   * An instance as bytes, to send or save for `Instance.load`. It plays the same from this view's
   * revision on.
   * @param {Instance} instance
   * @returns {Uint8Array}
   */
  save(instance) {
    const viewpoint = this.#shown();
    const { id } = viewpoint.hold(instance);
    return readBytes((buffer, capacity) =>
      c.curvecast_save_instance(viewpoint.id, id, buffer, capacity, OUT));
  }

  /**
   * Moves a camera on to where it is once its subject has moved. A failure leaves it as it was.
   * @param {string} rig
   * @param {CameraSubject | CameraSubject[]} subject It follows the box around a group.
   * @param {Camera} [camera] The default is a new one, at rest on its subject.
   */
  stepCamera(rig, subject, camera = new Camera()) {
    const viewpoint = this.#shown();
    return stepCamera(viewpoint.id, viewpoint.hold(rig).id, subject, this.serverMs, camera);
  }

  /**
   * The shortest route between two places, through junctions.
   * @param {Calls['FindRoute'][0]} request
   */
  findRoute(request) {
    return this.query('FindRoute', request);
  }

  /**
   * Answers a call of QueryService, or Get, List or Diff, as the server would. The request's moment
   * defaults to this view's. In a page, all but Measure, Get, List, FindRoute and Rebase need an
   * import of `curvecast/tools`.
   * @template {keyof Calls} M
   * @param {M} method Its name in service.proto.
   * @param {Calls[M][0]} [request]
   * @param {ReplyOptions} [options]
   * @returns {Calls[M][1]}
   */
  query(method, request = {}, options = {}) {
    return answer(this.#shown().id, method, request, false, options)[0];
  }

  /**
   * The same for a call that streams, such as Bake. It gives all the messages. In a page, it
   * needs an import of `curvecast/tools`.
   * @template {Exclude<keyof Streams, 'Watch'>} M
   * @param {M} method
   * @param {Streams[M][0]} request
   * @param {ReplyOptions} [options]
   * @returns {Streams[M][1][]}
   */
  queryStream(method, request, options) {
    return answer(this.#shown().id, method, request, true, options);
  }

  /**
   * @param {number} serverMs
   * @param {ViewOptions | undefined} options
   */
  #aim(serverMs, options) {
    if (typeof serverMs !== 'number') throw invalid('serverMs', 'a number', serverMs);
    if (options !== undefined) checkOptions(options, VIEW_OPTIONS);
    const pinned = options?.pinned ?? undefined;
    if (pinned !== undefined) {
      if (!(pinned instanceof View)) throw invalid('pinned', 'a View', pinned);
      pinned.keep().#pinnedTo = true;
    }
    const instant = this.#instant;
    instant.serverMs = serverMs;
    instant.clock = options?.clock ?? undefined;
    instant.pinned = pinned && pinned.#shown();
    instant.pinnedInstant = pinned && pinned.#instant;
  }

  #shown() {
    return this.#viewpoint.shown === this.#instant ? this.#viewpoint : this.#restore();
  }

  #restore() {
    if (this.#closed) throw closed('view');
    if (this.#kept) {
      throw new CurvecastError('FAILED_PRECONDITION', 'the view shows nothing, since set() failed');
    }
    return this.#viewpoint = this.#source.restore(this.#instant);
  }

  #readStamp() {
    check(c.curvecast_get_stamp(this.#shown().id, OUT));
  }
}
