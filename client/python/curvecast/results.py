"""The plain values that replicas and views return."""

from typing import NamedTuple

from . import v1

Vector = tuple[float, ...]


class Time(NamedTuple):
    """The true server time is within `error_ms` of `server_ms`."""

    server_ms: float
    error_ms: float


class State(NamedTuple):
    # The newest that views can show.
    revision: int
    # How many revisions that changed something here came after their time.
    late_revisions: int
    # Whether it has the catalog and the time. Once it has, that stays so.
    ready: bool
    # Whether it is hearing from its server, and has caught up. Never for a pack.
    connected: bool
    # Whether the server has refused the token or the options. It still tries now and then.
    refused: bool
    # Whether the server or the pack has another evaluator version, so that the bits may differ.
    other_evaluator: bool


class Update(NamedTuple):
    """What one revision did."""

    revision: int
    # The server time from which views show it, which is normally still to come.
    effect_ms: float
    author: str
    note: str
    changes: dict[str, v1.Change.Kind]
    # The assets that this version cannot evaluate, each with why, and another evaluator version.
    problems: list[str]
    # Whether the replica has started afresh, or for the first time.
    fresh: bool
    # Whether it came after `effect_ms`.
    late: bool
    # How many updates before this one were dropped. A replica keeps the last thousand or so.
    missed: int


class Stamp(NamedTuple):
    revision: int
    server_ms: float
    # What the view's clock reads, or "main".
    time_ms: float
    # Whether it is certain that no revision still on its way takes effect by this instant.
    settled: bool


class Description(NamedTuple):
    # "spline", "route", "track", "frame_track", "mover", "dolly", "sequence", "camera_rig" or
    # "clock".
    kind: str
    dimensions: int
    # Whether it is a track of quaternions.
    is_rotation: bool
    # A spline runs between these distances. Anything timed plays once between these times.
    start: float
    end: float
    # Whether it rests until an instance plays it.
    waits_to_play: bool


class Frame(NamedTuple):
    # The index in the sprite sheet.
    cell: int
    done: bool


class Motion(NamedTuple):
    position: Vector
    # Per second.
    velocity: Vector
    direction: Vector
    # Once it is done, the exit speed along its last direction.
    push: Vector
    # 2D only: the angle of `direction` from +X towards +Y, in radians.
    heading: float
    # 3D only. The orientation (x, y, z, w) turns +Z to `direction` and +Y to `up`.
    up: Vector
    orientation: Vector
    # Where it is on the path, and how many passes came before this one.
    u: float
    distance: float
    lap: float
    done: bool
    # From the spline's start, counting every pass. Sort by it for a running order.
    travelled: float


class Nearest(NamedTuple):
    position: Vector
    u: float
    distance: float
    # How far the point is from `position`, and how far to the left of the path.
    gap: float
    side_offset: float
    # `distance`, plus the whole laps that bring it nearest to `around`. Give it as the next
    # `around`, and it counts on across laps.
    travelled: float


class Shot(NamedTuple):
    """What a 3D camera shows."""

    position: Vector
    # The orientation (x, y, z, w) turns +Z to `direction`, the way that it looks, and +Y to `up`.
    direction: Vector
    up: Vector
    orientation: Vector
    # The vertical field of view, in radians.
    fov: float
    # Where it is on its rail.
    u: float
    distance: float


class Event(NamedTuple):
    """One pass of a marker."""

    name: str
    asset: str
    server_ms: float
    # What its clock read then.
    time_ms: float
    # The index in `targets` of what played it, or None if it was found by the prefix.
    target: int | None
