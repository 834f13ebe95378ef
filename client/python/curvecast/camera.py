"""A 2D camera that follows its subject by the rules of a camera rig."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import _structs, v1
from ._library import fetch, lib
from .errors import invalid
from .results import Vector
from .view import View


class CameraSwitch(NamedTuple):
    """A trigger that fired: its index in the rig, and the mode that it set."""

    time_ms: float
    trigger: int
    mode: v1.CameraRig.Mode


class Subject(NamedTuple):
    """One of a group that a camera follows."""

    # Its centre, and its width and height.
    position: Sequence[float]
    size: Sequence[float] = (0, 0)
    grounded: bool = True


class Camera:
    """All that a camera remembers. It stays good when the rig is edited.

    `copy.deepcopy` and `pickle` save it, for a rollback or a replay.
    """

    def __init__(self, rig: str) -> None:
        self.rig = rig
        self._state = _structs.Camera()

    def step(self, view: View, time_ms: float, position: Sequence[float], *,
             size: Sequence[float] = (0, 0), grounded: bool = True) -> list[CameraSwitch]:
        """Moves on to where its subject's centre is at `time_ms`, which is on any clock."""
        return self.step_group(view, time_ms, [Subject(position, size, grounded)])

    def step_group(self, view: View, time_ms: float,
                   subjects: Iterable[Subject]) -> list[CameraSwitch]:
        """The same for the box around one or more subjects. A rig with `framing` zooms to it."""
        members = []
        for position, size, grounded in subjects:
            for field, vector in (("position", position), ("size", size)):
                if len(vector) != 2:
                    raise invalid(f"{field}: must have 2 numbers, got {len(vector)}")
            members.append(
                _structs.CameraSubject(time_ms, tuple(position), tuple(size), not grounded))
        group = (_structs.CameraSubject * len(members))(*members)
        switches = fetch(_structs.CameraSwitch, 8, lambda *out: lib.step_camera_on_group(
            view._handle, view._holds[self.rig], group, len(group), self._state, *out))
        return [CameraSwitch(each.time_ms, each.trigger, v1.CameraRig.Mode(each.mode))
                for each in switches]

    def cut(self) -> None:
        """Has the next step put it at rest on its subject, as on a respawn."""
        self._state = _structs.Camera()

    @property
    def corner(self) -> Vector:
        """The view's corner of least x and y: subtract it to draw."""
        return tuple(self._state.corner)

    @property
    def subject_on_screen(self) -> Vector:
        """Where to draw the subject's centre, from `corner`."""
        return tuple(self._state.subject_on_screen)

    @property
    def box(self) -> Vector:
        """The centre of the box."""
        return tuple(self._state.box)

    @property
    def smooth_corner(self) -> Vector:
        """`corner` before it is snapped to pixels."""
        return tuple(self._state.smooth_corner)

    @property
    def scale(self) -> float:
        """The view's size, as a multiple of the rig's `view_size`."""
        return float(self._state.scale) if self._state.started else 1.0

    @property
    def mode(self) -> v1.CameraRig.Mode:
        """You may set it between steps."""
        return v1.CameraRig.Mode(self._state.mode)

    @mode.setter
    def mode(self, mode: v1.CameraRig.Mode) -> None:
        self._state.mode = v1.CameraRig.Mode(mode)
