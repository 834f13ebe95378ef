"""Asks Blender which way a spline is tilted, and how thick it is.

Its twist methods have no public formula, so a copy of the spline gets a square bevel, whose corners
show the frame at each of Blender's steps along it.
"""

from typing import Any, NamedTuple

import bpy
import numpy as np

from .geometry import Array, cross, length, unit
from .tolerance import Refusal


class Shape(NamedTuple):
    """One spline in its object's space, as plain values."""

    # For each point: its left handle, itself and its right handle. A poly's handles are unused.
    points: list[Any]
    tilts: list[float]
    radii: list[float]
    is_poly: bool
    closed: bool
    # For each segment, whether Blender crosses it in one step: so in a poly, and between two vector
    # handles.
    straight: list[bool]
    # The steps in any other segment.
    resolution: int
    twist_mode: str = "MINIMUM"
    twist_smooth: float = 0
    tilt_interpolation: str = "LINEAR"
    radius_interpolation: str = "LINEAR"


class Frames(NamedTuple):
    """A row for each step."""

    up: Array
    left: Array
    direction: Array
    radius: Array


def add_spline(curve: Any, shape: Shape) -> None:
    spline = curve.splines.new("POLY" if shape.is_poly else "BEZIER")
    points = spline.points if shape.is_poly else spline.bezier_points
    points.add(len(shape.points) - 1)
    places = np.array(shape.points, np.float32)
    if shape.is_poly:
        points.foreach_set("co", np.insert(places[:, 1], 3, 1, axis=1).ravel())
    else:
        # Setting a handle's type moves it, so the places come afterwards.
        for i in np.flatnonzero(shape.straight).tolist():
            points[i].handle_right_type = "VECTOR"
            points[(i + 1) % len(points)].handle_left_type = "VECTOR"
    spline.use_cyclic_u = shape.closed
    for i, name in enumerate(() if shape.is_poly else ("handle_left", "co", "handle_right")):
        points.foreach_set(name, places[:, i].ravel())
    points.foreach_set("tilt", shape.tilts)
    points.foreach_set("radius", shape.radii)
    spline.resolution_u = shape.resolution
    spline.tilt_interpolation = shape.tilt_interpolation
    spline.radius_interpolation = shape.radius_interpolation


def measure(shape: Shape) -> Frames:
    """For the main thread. It leaves no trace in the open file, or in its undo history."""
    steps = sum(1 if straight else shape.resolution for straight in shape.straight)
    steps += not shape.closed
    # Meshes are in floats, so the bevel must not be small beside the coordinates.
    depth = max(1.0, float(np.abs(shape.points).max()))
    with bpy.data.temp_data() as data:
        curve = data.curves.new("frames", "CURVE")
        curve.dimensions = "3D"
        curve.twist_mode, curve.twist_smooth = shape.twist_mode, shape.twist_smooth
        curve.bevel_resolution, curve.bevel_depth = 0, depth
        # A radius of 0 would hide the frame, so that comes from a copy of its own.
        add_spline(curve, shape._replace(radii=[1.0] * len(shape.radii)))
        add_spline(curve, shape)
        holder = data.objects.new("frames", curve)
        mesh = holder.to_mesh()
        corners = np.empty(3 * len(mesh.vertices), np.float32)
        mesh.vertices.foreach_get("co", corners)
        holder.to_mesh_clear()
    if len(corners) != 2 * steps * 4 * 3:
        raise Refusal("Some of its points are so close together that Blender merges them. "
                      "Move them apart, or delete one.")
    rings = corners.astype(float).reshape(2, steps, 4, 3)
    if shape.closed and not shape.is_poly:
        # Blender begins these with the segment that closes them.
        rings = np.roll(rings, -1 if shape.straight[-1] else -shape.resolution, axis=1)
    plain, thick = rings
    up, left = unit(plain[:, 0] - plain[:, 2]), unit(plain[:, 3] - plain[:, 1])
    return Frames(up, left, cross(left, up), length(thick[:, 0] - thick[:, 2]) / (2 * depth))
