// Shows movers on the draft of their spline, each at the `u` that it has on the stored one. That is
// one query however many there are, and so serves where a full preview would take too long.

import { dot, plus, unpack } from './vectors.js';

/** @import {Evaluator} from '../../live/evaluator.js' */
/** @import {Curve} from './curve.js' */
/** @import {Pose} from './mover-poses.js' */

/**
 * The version of a spline that a drag has made, or the stretch of it that differs.
 * @typedef {object} Draft
 * @property {Curve} curve
 * @property {(u: number) => number | undefined} uOf A place's `u` on `curve`, if it has moved.
 */

/**
 * @param {Evaluator} evaluator
 * @param {Pose[]} poses Of movers on the stored spline. They are changed.
 * @param {Draft} draft
 */
export function moveOntoDraft(evaluator, poses, { curve, uOf }) {
  const moved = poses.filter(({ u }) => uOf(u[0]) !== undefined);
  if (moved.length === 0) return;
  const at = moved.map(({ u }) => u[0]);
  const query = { axis: 'U', columns: ['VALUE', 'DIRECTION'] };
  const { results } = evaluator.call('Sample', {
    queries: [
      { ...query, target: { name: curve.path.name }, at },
      { ...query, target: curve.target, at: at.map(uOf) },
    ],
    // The poses are from the revision in effect.
    moment: { server_ms: evaluator.serverMs() },
  });
  const [old, now] = [results[0].samples, results[1].samples];
  if (!old || !now) return;
  const [oldPlaces, oldWays, places, ways] = [old.value, old.direction, now.value, now.direction]
    .map((column) => unpack(column, now.dimensions));
  moved.forEach((pose, i) => {
    // It keeps any side offset, and goes on facing backwards if it does.
    pose.value = plus(places[i], plus(pose.value, oldPlaces[i], -1));
    const forwards = dot(pose.direction, oldWays[i]) >= 0;
    pose.direction = forwards ? ways[i] : ways[i].map((value) => -value);
  });
}
