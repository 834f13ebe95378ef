"""Where each point of a stored spline is among the points of the spline that replaces it."""

import difflib

import numpy as np

from .curvecast import Client, v1
from .geometry import Array
from .spline_sampling import in_3d, sample_columns, target_of

_Kind = v1.Spline.Kind
# Blender's floats move a point that was left alone by far less than this many decimals.
_DECIMALS = 3


def _u_of_points(spline: v1.Spline) -> Array:
    indices = np.arange(float(len(spline.points)))
    if spline.kind == _Kind.BSPLINE:
        return indices - 1
    degrees = {_Kind.QUADRATIC: 2, _Kind.CUBIC: 3, _Kind.BEZIER: len(indices) - 1 + spline.closed}
    return indices / degrees.get(spline.kind, 1)


class _Places:
    """The place on a spline's path that each of its points stands for."""

    def __init__(self, client: Client, spline: v1.Spline, stored_as: str = "") -> None:
        self.u = _u_of_points(spline)
        positions, self.distances = sample_columns(
            client, stored_as or spline, self.u, v1.Samples.Column.VALUE,
            v1.Samples.Column.DISTANCE)
        self.length = client.measure(target=target_of(stored_as or spline)).length or 0.0
        self.keys = list(map(tuple, in_3d(positions).round(_DECIMALS).tolist()))


class PointMap:
    """A place that has not moved stays. Any other keeps its share of the stretch that changed."""

    def __init__(self, client: Client, name: str, old: v1.Spline, new: v1.Spline) -> None:
        self.renumbers = (
            (old.kind, old.closed, len(old.points)) != (new.kind, new.closed, len(new.points)))
        #: The old points that are still in the same place.
        self.unmoved: dict[int, int] = {}
        if not self.renumbers:
            return
        was, self._now = _Places(client, old, name), _Places(client, new)
        matcher = difflib.SequenceMatcher(None, was.keys, self._now.keys, autojunk=False)
        self.unmoved = {block.a + i: block.b + i
                        for block in matcher.get_matching_blocks() for i in range(block.size)}
        anchors = {0.0: 0.0, was.length: self._now.length}
        anchors |= {was.distances[a]: self._now.distances[b] for a, b in self.unmoved.items()}
        before, after = np.array(sorted(anchors.items())).T
        self._distances = np.interp(was.distances, before, after)
        self._on_curve = was.u % 1 == 0

    def __call__(self, point: int, *, on_curve: bool = False) -> int:
        """The new index. A point that was on the curve, or must be, does not become a handle."""
        if not self.renumbers:
            return point
        is_handle = self._now.u % 1 != 0
        if point in self.unmoved and not (on_curve and is_handle[self.unmoved[point]]):
            return self.unmoved[point]
        gaps = np.abs(self._now.distances - self._distances[point])
        if on_curve or self._on_curve[point]:
            gaps[is_handle] = np.inf
        return int(gaps.argmin())
