"""Makes a spline asset of one of Blender's splines.

The path is exact. Blender interpolates tilt and radius by a segment's parameter, over a twist of
its own, and Curvecast interpolates roll and widths by distance. So segments are cut into pieces of
the same path, until the server's roll and widths agree with Blender's: at each of Blender's steps,
and all along a straight segment, which has no steps inside it.
"""

import numpy as np

from .curve_frames import Frames, Shape
from .curvecast import Client, v1
from .geometry import TO_OURS, Array, bezier_part, carried, cross, length, roll_between, unit
from .spline_sampling import sample_columns
from .tolerance import Refusal, Tolerance

_Column = v1.Samples.Column
# As a share of its segment.
_SHORTEST_STRAIGHT_PIECE = 2**-14
_CHECKS_IN_A_STRAIGHT_PIECE = np.arange(1, 6) / 6
# The rest of the tolerance is for what lies between the checks.
_MARGIN = 0.9


def _placed(frames: Frames, linear: Array) -> Frames:
    """After a transform that may shear or mirror: `up` stays square to the road's surface."""
    direction, left = unit(frames.direction @ linear.T), frames.left @ linear.T
    normal = cross(direction, left)
    up = unit(normal) * np.sign(np.linalg.det(linear))
    return Frames(up, cross(up, direction), direction, frames.radius * length(normal))


class _Path:
    """A spline's exact path in our axes. A place on it is a number that gains 1 per segment."""

    def __init__(self, shape: Shape, linear: Array, translation: Array) -> None:
        self._shape = shape
        points = np.array(shape.points) @ linear.T + translation
        following = np.roll(points, -1, axis=0)
        self._segments = np.concatenate([points[:, 1:], following[:, :2]], axis=1)
        self._end = following[len(shape.straight) - 1, 1]

    def _piece(self, start: float, end: float) -> Array:
        """Its control points, but for the last."""
        controls, offset = self._segments[int(start)], start % 1
        if self._shape.is_poly:
            return [controls[0] + (controls[3] - controls[0]) * offset]
        return bezier_part(controls, offset, offset + end - start)[:3]

    def spline(self, cuts: Array, steps: Array, roll: Array, width: Array) -> v1.Spline:
        """`roll` and `width` have a value at each of the places `steps`."""
        positions = np.concatenate([*map(self._piece, cuts[:-1], cuts[1:]), [self._end]])
        # A handle's values apply at a third of its piece.
        places = np.interp(np.linspace(0, len(cuts) - 1, len(positions)), range(len(cuts)), cuts)
        # Rounding drops the noise of Blender's floats, and adding 0 makes -0 plain.
        rolls, widths = ((np.interp(places, steps, values).round(6) + 0).tolist()
                         for values in (roll, width))
        points = [v1.SplinePoint(position=position, roll=turn, width_left=half, width_right=half)
                  for position, turn, half in zip(positions + 0, rolls, widths)]
        return v1.Spline(
            kind=v1.Spline.Kind.LINEAR if self._shape.is_poly else v1.Spline.Kind.CUBIC,
            closed=self._shape.closed, framing=v1.Spline.Framing.MINIMAL_TWIST,
            points=points[:-1] if self._shape.closed else points)


def fit_spline(client: Client, shape: Shape, frames: Frames, matrix_world: Array,
               half_width: float, tolerance: Tolerance) -> v1.Spline:
    matrix = TO_OURS @ np.array(matrix_world)[:3]
    path = _Path(shape, matrix[:, :3], matrix[:, 3])
    frames = _placed(frames, matrix[:, :3])
    straight = np.array(shape.straight)
    cuts = np.arange(len(straight) + 1.0)

    # The places of Blender's steps. A closed spline has its first again at the end.
    is_step = np.repeat(~straight, shape.resolution)
    is_step[::shape.resolution] = True
    steps = np.flatnonzero(np.append(is_step, True)) / shape.resolution
    rows = np.arange(len(steps)) % len(frames.up)

    level_up, direction = sample_columns(client, path.spline(cuts, steps, 0 * steps, 0 * steps),
                                         steps, _Column.UP, _Column.DIRECTION)
    # At a corner Blender's frame is a mitre, which faces between the two legs.
    wanted_up = carried(frames.up[rows], frames.direction[rows], direction)
    roll = np.unwrap(roll_between(level_up, wanted_up, direction))
    width = frames.radius[rows] * half_width

    while True:
        spline = path.spline(cuts, steps, roll, width)
        starts, spans = cuts[:-1], np.diff(cuts)
        is_straight = straight[starts.astype(int)]
        inside = starts[:, None] + spans[:, None] * _CHECKS_IN_A_STRAIGHT_PIECE
        checks = np.append(steps[:-1], inside[is_straight])
        found_roll, found_width = sample_columns(
            client, spline, np.interp(checks, cuts, range(len(cuts))), _Column.ROLL,
            _Column.WIDTH_LEFT)
        turn = (found_roll - np.interp(checks, steps, roll) + np.pi) % (2 * np.pi) - np.pi
        is_off = np.abs(turn) > _MARGIN * tolerance.angle
        is_off |= np.abs(found_width - np.interp(checks, steps, width)) > _MARGIN * tolerance.length
        if not is_off.any():
            break
        # A curved piece of three steps has a control point on each.
        can_halve = spans > np.where(is_straight, _SHORTEST_STRAIGHT_PIECE, 4 / shape.resolution)
        pieces = np.unique(np.searchsorted(cuts, checks[is_off], "right") - 1)
        if not can_halve[pieces].any():
            raise Refusal(f"Its tilt or radius changes too sharply after point "
                          f"{int(checks[is_off][0])}. Smooth it there, or raise the tolerance.")
        cuts = np.union1d(cuts, (starts + spans / 2)[pieces[can_halve[pieces]]])

    # The rolls are measured from the uncut path's frames, which a cut at a cusp could change.
    [up] = sample_columns(client, spline, np.interp(steps, cuts, range(len(cuts))), _Column.UP)
    if (is_off := length(up - unit(wanted_up)) > tolerance.angle).any():
        raise Refusal(f"It turns back on itself after point {int(steps[is_off][0])}, so its tilt "
                      "cannot be matched. Smooth it there.")
    return spline
