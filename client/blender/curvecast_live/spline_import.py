"""Makes a curve of a spline or a route, with the tilt and radius of its frames and widths."""

from collections.abc import Callable
from typing import Any, NamedTuple

import bpy
import numpy as np

from .curve_frames import Shape, add_spline, measure
from .curvecast import Client, v1
from .geometry import TO_BLENDER, Array, bezier_at, bezier_through, carried, length, roll_between
from .spline_sampling import in_3d, sample_columns
from .tolerance import Refusal, Tolerance

_Column = v1.Samples.Column
_RESOLUTION = 12
# A piece that does not fit is halved, down to this share of its segment.
_SHORTEST_PIECE = 1 / 256


class _Samples(NamedTuple):
    """Of the spline, in Blender's axes."""

    position: Array
    direction: Array
    up: Array
    width: Array


class _Fit(NamedTuple):
    """A curve, and how far it is from the spline."""

    shape: Shape
    distance: float
    angle: float


class _Outline(NamedTuple):
    segments: int
    closed: bool
    is_poly: bool


def _pieces(position: Array, straight: Array) -> Array:
    """The control points of each piece, from `_RESOLUTION` positions along it, and the very end."""
    thirds = position[::_RESOLUTION // 3]
    pieces = bezier_through(np.stack([thirds[i:len(thirds) - 3 + i:3] for i in range(4)], axis=1))
    evenly = np.linspace(pieces[:, 0], pieces[:, 3], 4, axis=1)
    return np.where(straight[:, None, None], evenly, pieces)


def _untilted(pieces: Array, straight: Array, outline: _Outline, twist_mode: str) -> Shape:
    before = pieces[-1, 2] if outline.closed else 2 * pieces[0, 0] - pieces[0, 1]
    after = 2 * pieces[-1, 3] - pieces[-1, 2]
    points = np.stack([np.vstack([before, pieces[:, 2]]), np.vstack([pieces[:, 0], pieces[-1, 3]]),
                       np.vstack([pieces[:, 1], after])], axis=1)
    count = len(points) - outline.closed
    return Shape(points[:count].tolist(), [0.0] * count, [1.0] * count,
                 outline.is_poly, outline.closed, straight.tolist(), _RESOLUTION, twist_mode)


def _turns(shape: Shape, wanted: _Samples, steps: Array) -> tuple[Array, Array]:
    """At each of Blender's steps: the tilt that is still to be added, and its radius."""
    frames = measure(shape)
    up = carried(wanted.up[steps], wanted.direction[steps], frames.direction)
    return roll_between(frames.up, up, frames.direction), frames.radius


def _fit(sample: Callable[[Array], _Samples], outline: _Outline, twist_mode: str,
         tolerance: Tolerance) -> _Fit:
    cuts = np.arange(outline.segments + 1.0)
    while True:
        spans = np.diff(cuts)
        rows = np.arange(len(spans) * _RESOLUTION + 1)
        wanted = sample(np.interp(rows / _RESOLUTION, np.arange(len(cuts)), cuts))
        # Blender crosses a straight piece in one step, so the tilt can jump there, as it must at a
        # corner, or at the seam of a loop that rolls over.
        straight = (spans <= _SHORTEST_PIECE) | outline.is_poly
        is_step = np.append(np.repeat(~straight, _RESOLUTION), False) | (rows % _RESOLUTION == 0)
        steps = rows[is_step][:-1] if outline.closed else rows[is_step]
        is_point = steps % _RESOLUTION == 0

        pieces = _pieces(wanted.position, straight)
        shape = _untilted(pieces, straight, outline, twist_mode)
        shape = shape._replace(tilts=np.unwrap(_turns(shape, wanted, steps)[0])[is_point].tolist(),
                               radii=wanted.width[steps[is_point]].tolist())
        turns, radii = _turns(shape, wanted, steps)
        path = bezier_at(pieces, np.arange(_RESOLUTION) / _RESOLUTION).reshape(-1, 3)
        distances = np.append(length(path - wanted.position[:-1]), 0)
        distances[steps] = np.maximum(distances[steps], np.abs(radii - wanted.width[steps]))
        is_off = distances > tolerance.length
        is_off[steps] |= np.abs(turns) > tolerance.angle
        to_halve = is_off[:-1].reshape(-1, _RESOLUTION).any(axis=1) & ~straight
        if not to_halve.any():
            return _Fit(shape, distances.max(), np.abs(turns).max())
        cuts = np.union1d(cuts, (cuts[:-1] + spans / 2)[to_halve])


def import_spline(client: Client, asset: v1.Asset, tolerance: Tolerance) -> tuple[Any, str]:
    """The curve's data, and a warning if it is not within the tolerance."""
    size = client.measure(target=v1.Target(name=asset.name))
    if size.dimensions not in (2, 3):
        raise Refusal(f"Only a 2D or 3D {size.kind} can be a curve, and this one is "
                      f"{size.dimensions}D.")
    outline = _Outline(size.segment_count or 0, bool(size.closed),
                       asset.spline is not None and asset.spline.kind == v1.Spline.Kind.LINEAR)
    widths = _Column.WIDTH_LEFT, _Column.WIDTH_RIGHT
    lefts, rights = sample_columns(
        client, asset.name, np.arange(outline.segments * _RESOLUTION + 1) / _RESOLUTION, *widths)
    has_widths = lefts.any() or rights.any()

    def sample(at_u: Array) -> _Samples:
        position, direction, left, right, *ups = sample_columns(
            client, asset.name, at_u, _Column.VALUE, _Column.DIRECTION, *widths,
            *[_Column.UP] * (size.dimensions == 3))
        # A 2D road lies in its plane.
        up = ups[0] if ups else np.tile([0.0, 0, 1], (len(at_u), 1))
        return _Samples(in_3d(position) @ TO_BLENDER.T, in_3d(direction) @ TO_BLENDER.T,
                        up @ TO_BLENDER.T, (left + right) / 2 if has_widths else np.ones(len(at_u)))

    def is_off(fit: _Fit) -> bool:
        return fit.distance > tolerance.length or fit.angle > tolerance.angle

    best = min((_fit(sample, outline, mode, tolerance) for mode in ("MINIMUM", "Z_UP")),
               key=lambda fit: (is_off(fit), len(fit.shape.points)))
    curve = bpy.data.curves.new(asset.name, "CURVE")
    curve.dimensions, curve.twist_mode = "3D", best.shape.twist_mode
    add_spline(curve, best.shape)
    warnings = []
    if is_off(best):
        warnings.append(f"The curve is up to {best.distance:.2g} units and "
                        f"{np.degrees(best.angle):.1f}° from the spline.")
    if np.abs(lefts - rights).max() > tolerance.length:
        warnings.append("Its left and right widths differ, and the radius is their mean.")
    return curve, " ".join(warnings)
