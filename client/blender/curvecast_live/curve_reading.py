"""Copies a curve object out of Blender, in edit mode too."""

from typing import Any, NamedTuple

from .curve_frames import Shape
from .tolerance import Refusal

_LEAST_RESOLUTION = 12
_ALWAYS_ON_POINTS = ("HOOK", "SOFT_BODY", "MESH_DEFORM")


class CurveCopy(NamedTuple):
    # By each spline's index in the object.
    shapes: dict[int, Shape]
    matrix_world: list[list[float]]
    half_width: float


def read_curve(obj: Any) -> CurveCopy:
    curve = obj.data
    for modifier in obj.modifiers:
        moves_points = modifier.type in _ALWAYS_ON_POINTS or modifier.use_apply_on_spline
        if modifier.show_viewport and moves_points:
            raise Refusal(f'The modifier "{modifier.name}" moves its points. Apply or hide it.')
    if curve.shape_keys:
        raise Refusal("A spline cannot have shape keys. Remove them.")
    if abs(obj.matrix_world.determinant()) < 1e-30:
        raise Refusal("Its scale is 0 on some axis, so it has no tilt. Apply the scale.")
    shapes = {i: _read_spline(curve, spline) for i, spline in enumerate(curve.splines)}
    return CurveCopy({i: shape for i, shape in shapes.items() if len(shape.points) > 1},
                     [list(row) for row in obj.matrix_world], obj.curvecast.half_width)


def _read_spline(curve: Any, spline: Any) -> Shape:
    if spline.type not in ("BEZIER", "POLY"):
        raise Refusal(f"Only Bézier and poly splines can be published, not {spline.type}. "
                      "Use Curve > Set Spline Type.")
    is_poly, is_flat = spline.type == "POLY", curve.dimensions == "2D"
    # Each point, with its handles and their types.
    rows: list[tuple[Any, list[Any], list[str]]] = []
    for point in spline.points if is_poly else spline.bezier_points:
        place = point.co[:3]
        places = [place] * 3 if is_poly else [point.handle_left[:], place, point.handle_right[:]]
        types = ["VECTOR"] * 2 if is_poly else [point.handle_left_type, point.handle_right_type]
        # Extruding makes a point on top of another, which Blender does not count until it moves.
        if rows and _is_doubled(rows[-1], (point, places, types)):
            rows[-1][1][2], rows[-1][2][1] = places[2], types[1]
        else:
            rows.append((point, places, types))
    if spline.use_cyclic_u and len(rows) > 1 and _is_doubled(rows[-1], rows[0]):
        _, places, types = rows.pop()
        rows[0][1][0], rows[0][2][0] = places[0], types[0]
    following = rows[1:] + rows[:1] if spline.use_cyclic_u else rows[1:]
    # The fit halves a segment, and puts values at the thirds of each piece.
    resolution = _LEAST_RESOLUTION
    while resolution < min(spline.resolution_u, 768):
        resolution *= 2
    return Shape(
        points=[places for _, places, _ in rows],
        tilts=[0.0 if is_flat else point.tilt for point, _, _ in rows],
        radii=[point.radius for point, _, _ in rows],
        is_poly=is_poly, closed=spline.use_cyclic_u,
        straight=[a[2][1] == b[2][0] == "VECTOR" for a, b in zip(rows, following)],
        resolution=resolution, twist_mode="Z_UP" if is_flat else curve.twist_mode,
        twist_smooth=0 if is_flat else curve.twist_smooth,
        tilt_interpolation=spline.tilt_interpolation,
        radius_interpolation=spline.radius_interpolation)


def _is_doubled(before: Any, after: Any) -> bool:
    """Whether the segment between two points has no length."""
    return len({*before[1][1:], *after[1][:2]}) == 1
