"""The work of publishing one object: copied on the main thread, and finished on another."""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import settings
from .curve_frames import measure
from .curve_reading import CurveCopy, read_curve
from .curvecast import Client, v1
from .motion_reading import MotionCopy, read_motion
from .spline_fit import fit_spline
from .tolerance import Tolerance
from .track_fit import fit_tracks


class Copy(NamedTuple):
    """All that an object's assets depend on. Equal copies need no second publish."""

    name: str
    content: CurveCopy | MotionCopy
    tolerance: Tolerance


def publishes_splines(obj: Any) -> bool:
    return bool(obj.type == "CURVE" and obj.curvecast.content == "SPLINES")


def copy_object(scene: Any, obj: Any) -> Copy:
    content: CurveCopy | MotionCopy = (read_curve(obj) if publishes_splines(obj)
                                       else read_motion(scene, obj, settings.frame_ms(scene)))
    return Copy(settings.asset_name(scene, obj), content, settings.tolerance(scene))


def prepare(copy: Copy) -> Callable[[Client], list[v1.Asset]]:
    """Asks Blender what else is needed. What it returns makes the assets, and needs no Blender."""
    name, content, tolerance = copy
    if isinstance(content, MotionCopy):
        motion = content
        return lambda client: [v1.Asset(name=f"{name}/{part}", track=track)
                               for part, track in fit_tracks(motion, tolerance).items()]
    curve = content
    frames = {i: measure(shape) for i, shape in curve.shapes.items()}
    return lambda client: [
        v1.Asset(name=f"{name}.{i + 1}" if i else name, spline=fit_spline(
            client, shape, frames[i], curve.matrix_world, curve.half_width, tolerance))
        for i, shape in curve.shapes.items()]
