"""Blender's easing curves, from 0 to 1 over an array `t` from 0 to 1."""

import math
from collections.abc import Callable

import numpy as np

from .geometry import Array

USUAL_BACK = 1.70158
POWERS = {"QUAD": 2, "CUBIC": 3, "QUART": 4, "QUINT": 5}
_EXPO_FLOOR = 2.0**-10


def _bounce_out(t: Array) -> Array:
    arcs = ((1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375), (math.inf, 2.625, 0.984375))
    return np.select([t < end / 2.75 for end, _, _ in arcs],
                     [7.5625 * (t - middle / 2.75)**2 + top for _, middle, top in arcs])


def _elastic_in(t: Array, change: float, frames: float, amplitude: float, period: float,
                both_ends: bool) -> Array:
    """Its amplitude is in the channel's units, and its period in frames."""
    time = t - 1
    period = period or frames * (0.45 if both_ends else 0.3)
    blend = np.ones_like(t)
    if amplitude < abs(change):
        shift = period / 4
        blend *= amplitude / abs(change)
        near = np.abs(time * frames / shift)
        blend = np.where(near < 1, blend * near + 1 - near, blend)
        amplitude = change
    else:
        shift = period / (2 * math.pi) * math.asin(change / amplitude)
    wave = amplitude * 2**(10 * time) * np.sin((time * frames - shift) * 2 * math.pi / period)
    return -blend * wave / change


def ease(kind: str, ends: str, t: Array, *, back: float, change: float, frames: float,
         amplitude: float, period: float) -> Array:
    """`kind` is a keyframe's interpolation, and `ends` is "IN", "OUT" or "IN_OUT"."""
    both_ends = ends == "IN_OUT"
    overshoot = back * 1.525 if both_ends else back
    curves: dict[str, Callable[[Array], Array]] = {
        "SINE": lambda t: 1 - np.cos(t * math.pi / 2),
        "EXPO": lambda t: (2**(10 * (t - 1)) - _EXPO_FLOOR) / (1 - _EXPO_FLOOR),
        "CIRC": lambda t: 1 - np.sqrt(np.maximum(1 - t * t, 0)),
        "BACK": lambda t: t * t * ((overshoot + 1) * t - overshoot),
        "BOUNCE": lambda t: 1 - _bounce_out(1 - t),
        "ELASTIC": lambda t: _elastic_in(t, change, frames, amplitude, period, both_ends),
    }
    ease_in = curves.get(kind, lambda t: t**POWERS[kind])
    if both_ends:
        half = ease_in(2 * np.minimum(t, 1 - t)) / 2
        return np.where(t < 0.5, half, 1 - half)
    return ease_in(t) if ends == "IN" else 1 - ease_in(1 - t)
