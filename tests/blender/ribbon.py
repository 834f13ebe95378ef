"""Compares a spline on the server with the mesh that Blender extrudes from a curve object."""

import bpy
import numpy as np

from addon_case import from_ours


def evaluated_ribbon(obj):
    """At each of Blender's steps, in world space: the centre, and the vector to the upper edge."""
    obj.data.extrude = 1
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    edges = np.array([evaluated.matrix_world @ vertex.co
                      for vertex in evaluated.to_mesh().vertices]).reshape(-1, 2, 3)
    evaluated.to_mesh_clear()
    return edges.mean(axis=1), (edges[:, 1] - edges[:, 0]) / 2


def _unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1)[:, None]


def differences(server, name, centres, ups):
    """In position and width, and in degrees of roll, at the spline's nearest places."""
    points = np.stack([centres[:, 0], centres[:, 2], -centres[:, 1]], axis=1)
    found = server.call("Nearest", target={"name": name}, points=points.ravel().tolist(),
                        columns=["GAP", "DISTANCE", "WIDTH_LEFT", "WIDTH_RIGHT"])["samples"]
    onward = server.sample(name, at=[distance + 1e-7 for distance in found["distance"]])
    tangent, up = from_ours(onward["direction"]), from_ours(onward["up"])
    # Blender's cross-section faces between the chords on either side, so at a corner it is a mitre.
    # Our frame is swung to face the same way, by Rodrigues' formula.
    chords = _unit(np.roll(centres, -1, axis=0) - centres)
    facing = _unit(chords + np.roll(chords, 1, axis=0))
    if not server.get(name)["spec"]["spline"]["closed"]:
        facing[[0, -1]] = tangent[[0, -1]]
    axis = np.cross(tangent, facing)
    cosine = np.sum(tangent * facing, axis=1)[:, None]
    up += np.cross(axis, up) + np.cross(axis, np.cross(axis, up)) / (1 + cosine)
    roll = np.arctan2(np.sum(np.cross(up, ups) * facing, 1), np.sum(up * ups, 1))
    radii = np.linalg.norm(ups, axis=1)
    widths = np.array([found["width_left"], found["width_right"]])
    return np.array(found["gap"]), widths - radii, np.degrees(roll)
