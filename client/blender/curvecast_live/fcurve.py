"""A copy of an F-curve, which can be evaluated off the main thread and on either side of a key."""

import bisect
import math
from typing import NamedTuple

import numpy as np

from .easing import POWERS, USUAL_BACK, ease
from .geometry import Array, bezier_at

_EASED_OUT_BY_DEFAULT = ("BACK", "BOUNCE", "ELASTIC")
# Curvecast's EXPO and ELASTIC are Penner's own, and Blender's are not.
_SHARED_EASES = (*POWERS, "SINE", "CIRC", "BOUNCE", "BACK")


class Keyframe(NamedTuple):
    frame: float
    value: float
    left: tuple[float, float] = (0, 0)
    right: tuple[float, float] = (0, 0)
    interpolation: str = "CONSTANT"
    easing: str = "AUTO"
    back: float = 0
    amplitude: float = 0
    period: float = 0


class Span(NamedTuple):
    """From one keyframe to the next. Outside the keyframes, both are the nearest one."""

    start: Keyframe
    end: Keyframe

    @property
    def is_flat(self) -> bool:
        start, end = self
        if start.interpolation == "CONSTANT" or start.frame == end.frame:
            return True
        if start.interpolation == "BEZIER":
            return start.value == start.right[1] == end.left[1] == end.value
        # An elastic key swings by its amplitude, even between equal values.
        swings = start.interpolation == "ELASTIC" and start.amplitude > 0
        return start.value == end.value and not swings

    @property
    def _ends(self) -> str:
        if self.start.easing != "AUTO":
            return self.start.easing.removeprefix("EASE_")
        return "OUT" if self.start.interpolation in _EASED_OUT_BY_DEFAULT else "IN"

    @property
    def shared_ease(self) -> str | None:
        """The name of Curvecast's ease of the same shape, if it has one."""
        kind = self.start.interpolation
        if kind == "BACK" and not math.isclose(self.start.back, USUAL_BACK, rel_tol=1e-6):
            return None
        return f"{kind}_{self._ends}" if kind in _SHARED_EASES else None

    def controls(self) -> Array:
        """Of a Bézier span, as (frame, value). Blender shortens a handle that passes a key."""
        controls = np.array([self.start[:2], self.start.right, self.end.left, self.end[:2]])
        frames = self.end.frame - self.start.frame
        for handle, key in ((1, 0), (2, 3)):
            reach = controls[handle] - controls[key]
            if abs(reach[0]) > frames:
                controls[handle] = controls[key] + reach * frames / abs(reach[0])
        return controls

    def at(self, frames: Array) -> Array:
        """A constant span keeps its value up to and with its end."""
        start, end = self
        if self.is_flat:
            return np.full(len(frames), start.value)
        if start.interpolation == "BEZIER":
            controls = self.controls()
            return bezier_at(controls[:, 1], _solve(controls[:, 0], frames))
        duration = end.frame - start.frame
        t = np.clip((frames - start.frame) / duration, 0, 1)
        # The elastic curve is a share of the change, so needs some.
        change = end.value - start.value or 1e-20
        if start.interpolation != "LINEAR":
            t = ease(start.interpolation, self._ends, t, back=start.back, change=change,
                     frames=duration, amplitude=start.amplitude, period=start.period)
        return start.value + change * t


def _solve(controls: Array, frames: Array) -> Array:
    """The parameters at which a Bézier span reaches these frames."""
    first, last = controls[0], controls[3]
    wanted = (frames - first) / (last - first)
    p, q = ((controls[1:3] - first) / (last - first)).tolist()
    # The share of the span that has passed is ((a t + b) t + c) t.
    a, b, c = 1 + 3 * (p - q), 3 * q - 6 * p, 3 * p
    if abs(a) + abs(b) < 0.01:
        # Automatic handles are a third long, but for rounding, so one Newton step is enough.
        t = wanted
        return t - (((a * t + b) * t + c) * t - wanted) / ((3 * a * t + 2 * b) * t + c)
    low = np.zeros(len(frames))
    for step in 0.5**np.arange(1, 41):
        t = low + step
        low = np.where(((a * t + b) * t + c) * t <= wanted, t, low)
    return low


def span_after(keyframes: list[Keyframe], frame: float) -> Span:
    following = bisect.bisect_right(keyframes, frame, key=lambda keyframe: keyframe.frame)
    return Span(keyframes[max(following - 1, 0)], keyframes[min(following, len(keyframes) - 1)])
