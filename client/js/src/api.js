// Everything that the package exports.

export { Client } from './client.js';
export { CurvecastError } from './error.js';
export { Relay } from './link/relay.js';
export { decode, encode } from './messages/binary.js';
export { encodePack } from './pack.js';
export { Replica } from './replica.js';
export { Camera } from './views/camera.js';
export { Instance } from './views/instance.js';
export { Motion } from './views/motion.js';
export { MoverSet } from './views/mover_set.js';
export { Pose } from './views/pose.js';
export { Shot } from './views/shot.js';
export { View } from './views/view.js';
export { loadRuntime } from './wasm/runtime.js';

/** @typedef {import('./error.js').Status} Status */
/** @typedef {import('./link/link.js').OpenSocket} OpenSocket */
/** @typedef {import('./link/link.js').Socket} Socket */
/** @typedef {import('./link/link.js').SocketRequest} SocketRequest */
/** @typedef {import('./link/relay.js').Channel} Channel */
/** @typedef {import('./replica.js').ConnectOptions} ConnectOptions */
/** @typedef {import('./replica_status.js').State} State */
/** @typedef {import('./replica_status.js').Update} Update */
/** @typedef {import('./views/camera.js').CameraSubject} CameraSubject */
/** @typedef {import('./views/columns.js').Columns} Columns */
/** @typedef {import('./views/events.js').MarkerEvent} MarkerEvent */
/** @typedef {import('./views/instance.js').InstanceOptions} InstanceOptions */
/** @typedef {import('./views/instance.js').Steering} Steering */
/** @typedef {import('./views/instance.js').Target} Target */
/** @typedef {import('./views/pose.js').PoseNode} PoseNode */
/** @typedef {import('./views/pose.js').PoseProperty} PoseProperty */
/** @typedef {import('./views/view.js').Nearest} Nearest */
/** @typedef {import('./views/view.js').ViewOptions} ViewOptions */
