"""The catalog at one instant, and all that can be asked of it."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from ctypes import c_double, c_int32, c_uint32
from functools import partial
from typing import Any, cast

from . import _structs, v1
from ._arrays import doubles
from ._handle import Handle, Resource, create
from ._library import check, decoded, encoded, failure, fetch, fetch_bytes, lib, sized
from .columns import Column, Columns
from .errors import Code, Error, invalid
from .message import Message, Reply, Request
from .results import Description, Event, Frame, Motion, Nearest, Stamp, Vector
from .targets import Holds, Instance, Target, Targets

_Vector4 = c_double * 4
# Several times as quick as reading the fields of a curvecast_motion one by one.
_unpack_motion = struct.Struct("27d2i").unpack


def _vector4(field: str, values: Sequence[float]) -> Any:
    if len(values) > 4:
        raise invalid(f"{field}: must have at most 4 numbers, got {len(values)}")
    return _Vector4(*values)


class View(Resource):
    """`Replica.at` makes one. It never changes, outlives its replica, and suits any thread.

    A `target` is an asset's name or an `Instance`.
    """

    def __init__(self, handle: Handle, holds: Holds) -> None:
        self._handle = handle
        self._holds = holds

    @property
    def stamp(self) -> Stamp:
        out = _structs.Stamp()
        check(lib.get_stamp(self._handle, out))
        return Stamp(out.revision, out.server_ms, out.time_ms, bool(out.settled))

    def _describe(self, hold: Handle) -> _structs.Description:
        out = _structs.Description()
        check(lib.describe(self._handle, hold, out))
        return out

    def describe(self, target: Target) -> Description:
        out = self._describe(self._holds[target])
        kind = decoded(out.kind)
        return Description(kind, out.dimensions, bool(out.is_rotation), out.start, out.end)

    def value(self, target: Target) -> Vector:
        """What a track shows, where a mover is, or what a clock reads."""
        hold, out = self._holds[target], _Vector4()
        dimensions = self._describe(hold).dimensions
        check(lib.get_value(self._handle, hold, out, dimensions))
        return tuple(out[:dimensions])

    def value_at(self, target: Target, at: float) -> Vector:
        """A spline's point at a distance, or what anything timed shows at a time, as authored."""
        hold, out = self._holds[target], _Vector4()
        dimensions = self._describe(hold).dimensions
        check(lib.get_value_at(self._handle, hold, float(at), out, dimensions))
        return tuple(out[:dimensions])

    def frame(self, target: Target) -> Frame:
        """What a frame track shows."""
        out = _structs.Frame()
        check(lib.get_frame(self._handle, self._holds[target], out))
        return Frame(out.index, bool(out.done))

    def move(self, target: Target) -> Motion:
        """All about a mover."""
        out = _structs.Motion()
        if status := lib.get_motion(self._handle, self._holds[target], out):
            raise failure(status)
        fields = _unpack_motion(bytes(out))
        size = fields[28]
        return Motion(fields[:size], fields[4:4 + size], fields[8:8 + size], fields[12:12 + size],
                      fields[16], fields[17:20], fields[20:24], fields[24], fields[25], fields[26],
                      fields[27] != 0)

    def nearest(self, spline: str, point: Sequence[float], *, around: float | None = None,
                reach: float | None = None) -> Nearest:
        """The nearest place on a spline, or on the stretch within `reach` of a distance."""
        if (around is None) != (reach is None):
            raise invalid("around and reach: give both or neither")
        window = None if around is None or reach is None else (c_double * 2)(around, reach)
        out = _structs.Nearest()
        check(lib.find_nearest(self._handle, self._holds[spline], _vector4("point", point),
                               len(point), window, out))
        position = tuple(out.position[:len(point)])
        return Nearest(position, out.u, out.distance, out.gap, out.side_offset)

    def sample_at(self, target: Target, at: Iterable[float],
                  columns: tuple[Column, ...] = ("position",), *, floats: bool = False,
                  out: Columns | None = None) -> Columns:
        """`value_at` for many distances or times. `out` replaces `columns` and `floats`."""
        hold = self._holds[target]
        places, count = doubles(at)
        if out is None:
            out = Columns._new(count, self._describe(hold).dimensions, columns, floats, False)
        if status := lib.sample_at(self._handle, hold, places, count, out._pointer):
            raise failure(status)
        out._count = count
        return out

    def sample_targets(self, targets: Targets | Iterable[Target],
                       columns: tuple[Column, ...] = ("position",), *, floats: bool = False,
                       out: Columns | None = None, skip_failures: bool = False) -> Columns:
        """Many timed targets, all of the same dimensions, at the view's instant.

        With `skip_failures`, one that fails is listed in the result's `failures`, and its row is
        left alone.
        """
        if not isinstance(targets, Targets):
            targets = Targets(targets, self._holds)
        count = len(targets._ids)
        if out is None:
            out = Columns.allocate(count, self._dimensions_of(targets), columns, floats=floats)
        statuses = (c_int32 * count)() if skip_failures else None
        if status := lib.sample_targets(self._handle, targets._ids, count, out._pointer, statuses):
            raise failure(status)
        out._count = count
        out.failures = {}
        if statuses is not None and bytes(statuses) != bytes(4 * count):
            out.failures = {row: Code(code) for row, code in enumerate(statuses) if code}
        return out

    def _dimensions_of(self, targets: Targets) -> int:
        for hold in targets._handles:
            try:
                return int(self._describe(hold).dimensions)
            except Error:
                continue  # The batch itself reports it.
        return 1

    def events(self, since_ms: float, *, prefix: str | None = None,
               targets: Targets | Iterable[Target] | None = None,
               include_start: bool = False) -> list[Event]:
        """The markers that fire after the server time `since_ms`, up to and with this instant.

        They are those of the assets under `prefix` and of `targets`, or with neither, of all
        assets. `include_start` takes in `since_ms` itself, for the very first tick.
        """
        if prefix is None and targets is None:
            prefix = ""
        if not isinstance(targets, Targets):
            targets = Targets(targets or (), self._holds)
        query = _structs.EventQuery(since_ms, None if prefix is None else encoded("prefix", prefix),
                                    targets._ids, len(targets), include_start)
        found = fetch(_structs.Event, 8, partial(lib.get_events, self._handle, query))
        return [Event(decoded(each.name), decoded(each.asset), each.server_ms, each.time_ms,
                      None if each.target < 0 else each.target) for each in found]

    def start(self, name: str, *, delay_ms: float = 0, rate: float = 1, scale: float = 1,
              rotation: float | Sequence[float] = (),
              translation: Sequence[float] = ()) -> Instance:
        """Sets off one playing of an asset, at this instant and by this view's clock.

        It is scaled, then turned, then moved. `rotation` is an angle in radians in 2D, and a
        quaternion (x, y, z, w) in 3D.
        """
        # To the runtime, 0 means the default.
        for field, factor in (("rate", rate), ("scale", scale)):
            if factor == 0:
                raise invalid(f"{field}: must be positive, got 0")
        turn = tuple(rotation) if isinstance(rotation, Iterable) else (rotation,)
        # The runtime is not told how many numbers were given, so it cannot check that.
        asset = self._describe(self._holds[name])
        turn_size = 4 if asset.is_rotation or asset.dimensions == 3 else 1
        for field, given, size in (("rotation", len(turn), turn_size),
                                   ("translation", len(translation), asset.dimensions)):
            if given not in (0, size):
                raise invalid(f"{field}: must have {size} numbers for this asset, got {given}")
        options = _structs.InstanceOptions(delay_ms, rate, scale, _vector4("rotation", turn),
                                           _vector4("translation", translation))
        return Instance(create(lib.start_instance, self._handle, encoded("name", name), options))

    def save(self, instance: Instance) -> v1.Instance:
        """An instance as a message, which plays the same from this view's revision on."""
        data = fetch_bytes(partial(lib.save_instance, self._handle, instance._handle))
        return v1.Instance.from_bytes(data)

    def query(self, request: Request[Reply]) -> Reply:
        """Answers a request of QueryService, or Get, List or Diff, as the server would.

        The request's moment defaults to this view's.
        """
        method = request._method.encode()
        reply = create(lib.query, self._handle, method, *sized(request.to_bytes()))
        messages = _read_reply(reply, request._response)
        if request._streams:
            return cast(Reply, messages)
        [message] = messages
        return cast(Reply, message)


def _read_reply(reply: Handle, response: type[Message]) -> Iterator[Message]:
    count = c_uint32()
    check(lib.count_reply(reply, count))
    for index in range(count.value):
        yield response.from_bytes(fetch_bytes(partial(lib.read_reply, reply, index)))
