// The types of the messages in proto/curvecast/v1 that the page reads, as the server prints them.
// The protos say what each field means. 64-bit integers are text.

/** @typedef {'CLAMP' | 'LOOP' | 'PING_PONG'} Wrap */
/** @typedef {{min: number[], max: number[]}} Bounds */
/** @typedef {{name: string, time_ms: number}} Marker */
/** @typedef {{name: string, distance?: number, point?: number}} PathMarker */

/**
 * @typedef {{spline: string, marker?: string, point?: number, distance?: number, corner: boolean
 *   }} Junction
 * @typedef {{position: number[], tangent: number[], width_left?: number, width_right?: number,
 *   roll?: number, on?: Junction, channels: Record<string, number>}} SplinePoint
 * @typedef {'CATMULL_ROM' | 'LINEAR' | 'QUADRATIC' | 'CUBIC' | 'BEZIER' | 'HERMITE' | 'BSPLINE'
 *   } SplineKind
 * @typedef {{kind: SplineKind, closed: boolean, alpha?: number, tangent_scale?: number,
 *   ends: 'MIRROR' | 'REPEAT', framing: 'UPRIGHT' | 'MINIMAL_TWIST' | 'NEVER_INVERTED',
 *   markers: PathMarker[], stepped_channels: string[], points: SplinePoint[]}} Spline
 */

/**
 * @typedef {{from_distance: number, from_point?: number, from_marker: string, to_distance?: number,
 *   to_point?: number, to_marker: string, reverse: boolean}} Range Fields of a Leg and of a Mover.
 * @typedef {Range & {spline: string}} Leg
 * @typedef {{legs: Leg[], closed: boolean, markers: PathMarker[]}} Route
 */

/**
 * @typedef {'LINEAR' | 'STEP' | 'EASED' | 'CUBIC' | 'HERMITE'} Interp
 * @typedef {{time_ms: number, value: number[], interp: Interp, ease: string, in_slope: number[],
 *   out_slope: number[], in_weight?: number, out_weight?: number}} Key
 * @typedef {{wrap: Wrap, clock: string, smooth_loop: boolean, rotation: boolean, markers: Marker[],
 *   wait_to_play: boolean, keys: Key[], drives?: Binding}} Track
 */

/**
 * @typedef {{first: number, count: number, frame_ms: number}} Strip
 * @typedef {{index: number, duration_ms: number}} Frame
 * @typedef {{wrap: Wrap, strip?: Strip, clock: string, markers: Marker[], frames: Frame[],
 *   wait_to_play: boolean, drives?: Binding}} FrameTrack
 */

/**
 * @typedef {{node: string, property: string}} Binding
 * @typedef {{asset: string, drives?: Binding, start_ms: number, rate?: number, from_ms?: number,
 *   duration_ms?: number}} Clip
 * @typedef {{wrap: Wrap, clock: string, wait_to_play: boolean, clips: Clip[], markers: Marker[],
 *   cuts: {time_ms: number, camera: string}[],
 *   nodes: {name: string, parent?: string, camera?: {height?: number}}[]}} Sequence
 */

/**
 * @typedef {{point: number, marker: string, distance?: number, wait_ms: number}} Stop
 * @typedef {{top_speed: number, acceleration: number, braking?: number, cornering?: number,
 *   limit: string}} Drive
 * @typedef {Range & {spline: string, route?: Route, follows?: {mover: string, behind: number},
 *   clock: string, start_ms: number, speed?: number, duration_ms?: number, progress?: string,
 *   drive?: Drive, ease: string, wrap: Wrap, repeat: number, stops: Stop[], side_offset: number,
 *   pace: 'EVEN' | 'PARAMETER', exit_speed: number, wait_to_play: boolean}} Mover
 */

/**
 * @typedef {'FREE' | 'X_LOCKED' | 'Y_LOCKED' | 'PLATFORM_LOCKED'} CameraMode
 * @typedef {{from: number[], to: number[], increasing?: CameraMode, decreasing?: CameraMode
 *   }} CameraTrigger
 * @typedef {{view_size: number[], box_size: number[], view_offset: number[], bounds?: Bounds,
 *   half_life_ms: number, mode: CameraMode, pixel_size: number, triggers: CameraTrigger[],
 *   framing?: {margin: number, min_scale?: number, max_scale?: number}}} CameraRig
 * @typedef {{mover?: string, spline?: string, look_at: string, look_at_point: number[],
 *   look_offset: number[], fov?: number, fov_track?: string, fov_channel?: string}} Dolly
 */

/**
 * @typedef {'spline' | 'track' | 'frame_track' | 'clock' | 'mover' | 'camera_rig' | 'route' |
 *   'dolly' | 'sequence'} Kind
 * @typedef {{name: string, labels: Record<string, string>, source: string, spline?: Spline,
 *   track?: Track, frame_track?: FrameTrack, clock?: object, mover?: Mover, camera_rig?: CameraRig,
 *   route?: Route, dolly?: Dolly, sequence?: Sequence}} Asset
 */

/**
 * @typedef {{anchor_server_ms: number, anchor_time_ms: number, rate: number, paused: boolean
 *   }} ClockState
 * @typedef {{paused?: boolean, seek_ms?: number, rate?: number}} ClockChange
 *   A ClockOperation without its name.
 * @typedef {{start_ms: number, duration_ms: number, offset: number[], turn: number[]}} Blend
 * @typedef {{clock?: ClockState, phase_ms: number, blend?: Blend}} AssetState
 * @typedef {{spec: Asset, state?: AssetState, revision: string, run: string,
 *   edit?: {revision: string}}} StoredAsset
 */

/**
 * @typedef {{name: string, kind: 'CHANGED' | 'ADDED' | 'DELETED' | 'STATE'}} Change
 * @typedef {{revision: string, commit_id: string, effect_ms: number, publish_ms: number,
 *   author: string, note: string, puts: StoredAsset[], deletes: string[], changes: Change[],
 *   more_changes: string}} Commit
 * @typedef {{revision: string, server_ms: number, settled_ms: number}} Stamp
 * @typedef {{stamp: Stamp, effect_ms: number, changes: Change[], more_changes: string
 *   }} PublishResponse
 * @typedef {{commits: Commit[], next_before_revision?: string, oldest_revision: string
 *   }} ListRevisionsResponse
 */

/**
 * @typedef {{revision: string, clock_error_ms?: number, late_revisions: string}} WatcherReport
 * @typedef {{name: string, prefixes: string[], peer: string, since_ms: number,
 *   sent_revision: string, report?: WatcherReport}} Watcher
 */

export {};
