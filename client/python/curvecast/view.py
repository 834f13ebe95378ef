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
from .pose import Pose, Poses
from .results import Description, Event, Frame, Motion, Nearest, Shot, Stamp, Vector
from .targets import Holds, Instance, Target, Targets

_Vector4 = c_double * 4
_AT_DISTANCE, _AT_U = 0, 1
# Several times as quick as reading the fields of a curvecast_motion one by one.
_unpack_motion = struct.Struct("28d2i").unpack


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
        return Description(kind, out.dimensions, bool(out.is_rotation), out.start, out.end,
                           bool(out.waits_to_play))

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
        size = fields[29]
        return Motion(fields[:size], fields[4:4 + size], fields[8:8 + size], fields[12:12 + size],
                      fields[16], fields[17:20], fields[20:24], fields[24], fields[25], fields[26],
                      fields[28] != 0, fields[27])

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
        return Nearest(position, out.u, out.distance, out.gap, out.side_offset, out.travelled)

    def channel(self, mover: Target, channel: str) -> float:
        """A channel of a mover's spline, at the place where the mover is."""
        out = c_double()
        check(lib.get_channel(self._handle, self._holds[mover], encoded("channel", channel), out))
        return out.value

    def channel_at(self, spline: str, channel: str, at: float | Nearest) -> float:
        """A channel of a spline, at a distance along it or at a place that `nearest` gave."""
        axis, place = (_AT_U, at.u) if isinstance(at, Nearest) else (_AT_DISTANCE, float(at))
        out = c_double()
        check(lib.get_channel_at(self._handle, self._holds[spline], encoded("channel", channel),
                                 axis, place, out))
        return out.value

    def time_at(self, mover: str, distance: float) -> float:
        """When a mover, as authored, first gets to a distance, or else as near as it gets."""
        out = c_double()
        check(lib.get_time_at(self._handle, self._holds[mover], float(distance), out))
        return out.value

    def shot(self, dolly: Target, look_at: Sequence[float] | None = None) -> Shot:
        """What a dolly shows. `look_at` is a point that takes the place of its own subject."""
        if look_at is not None and len(look_at) != 3:
            raise invalid(f"look_at: must have 3 numbers, got {len(look_at)}")
        out = _structs.Shot()
        check(lib.get_shot(self._handle, self._holds[dolly],
                           None if look_at is None else _Vector4(*look_at), out))
        return Shot(tuple(out.position), tuple(out.direction), tuple(out.up),
                    tuple(out.orientation), out.fov, out.u, out.distance)

    def pose(self, sequence: Target, *, world: bool = False, matrices: bool = False,
             out: Pose | None = None) -> Pose:
        """Where each node of a sequence is, with its other properties and its live camera.

        `out` is filled again, and replaces `world` and `matrices`.
        """
        out = out or Pose(world=world, matrices=matrices)
        out._fill(self._handle, self._holds[sequence])
        return out

    def poses_at(self, sequence: str, times_ms: Iterable[float], *, nodes: Iterable[str] = (),
                 world: bool = False, matrices: bool = False) -> Poses:
        """A sequence at many times, as authored. `nodes` picks some, in that order."""
        if (kind := self.describe(sequence).kind) != "sequence":
            raise invalid(f'"{sequence}": is a {kind}, not a sequence')
        names = ["TIME_MS", "TRANSLATION", "ROTATION", "SCALE", "CHANNELS", "CAMERA", "FOV"]
        columns = [v1.Samples.Column[name] for name in names + ["MATRIX"] * bool(matrices)]
        query = v1.SampleQuery(target=v1.Target(name=sequence), at=map(float, times_ms),
                               nodes=nodes, world=world, columns=columns)
        [result] = self.query(v1.SampleRequest(queries=[query])).results
        return Poses.from_samples(result.samples or v1.Samples())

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
              rotation: float | Sequence[float] = (), translation: Sequence[float] = (),
              start_distance: float | None = None, start_marker: str | None = None,
              from_ms: float | None = None) -> Instance:
        """Sets off one playing of an asset, at this instant and by this view's clock.

        It is scaled, then turned, then moved. `rotation` is an angle in radians in 2D, and a
        quaternion (x, y, z, w) in 3D. A sequence counts as 3D.

        A mover may start at a distance or a marker, and anything at a time on its own axis. A
        `rate` of 0 waits to be steered. A negative one plays backwards, by default from the end.
        """
        # To the runtime, 0 means the default.
        if scale == 0:
            raise invalid("scale: must be positive, got 0")
        # Numbered as the CURVECAST_FROM_ values are.
        starts = [number for number, start in enumerate((start_distance, start_marker, from_ms), 1)
                  if start is not None]
        if len(starts) > 1:
            raise invalid("start_distance, start_marker and from_ms: give at most one")
        turn = tuple(rotation) if isinstance(rotation, Iterable) else (rotation,)
        # The runtime is not told how many numbers were given, so it cannot check that.
        asset = self._describe(self._holds[name])
        dimensions = 3 if asset.kind == b"sequence" else asset.dimensions
        turn_size = 4 if asset.is_rotation or dimensions == 3 else 1
        for field, given, size in (("rotation", len(turn), turn_size),
                                   ("translation", len(translation), dimensions)):
            if given not in (0, size):
                raise invalid(f"{field}: must have {size} numbers for this asset, got {given}")
        options = _structs.InstanceOptions(
            delay_ms, rate, scale, _vector4("rotation", turn), _vector4("translation", translation),
            start_distance or from_ms or 0, sum(starts), bool(rate == 0),
            None if start_marker is None else encoded("start_marker", start_marker))
        return Instance(create(lib.start_instance, self._handle, encoded("name", name), options))

    def steer(self, instance: Instance, *, rate: float | None = None, ramp_ms: float = 0,
              route: v1.Route | None = None, spline: str | None = None,
              time_ms: float | None = None, keep_ms: float | None = None) -> None:
        """Changes how an instance plays on. A failure leaves it as it was.

        A `rate` of 0 pauses, and a negative one plays backwards. It gets there evenly over
        `ramp_ms`. A mover switches to `route`, or to the spline or route named `spline`, at the
        next junction with it. This happens at the view's instant, or when the instance's clock
        reads `time_ms`. Changes older than `keep_ms`, by default 2,000, are folded into a few.

        Steer on one machine, and send the others what `save` gives.
        """
        if route is not None and not isinstance(route, v1.Route):
            raise TypeError(f"route: must be a v1.Route, got {type(route).__name__}")
        legs = None if route is None else route.to_bytes()
        # The bits are the CURVECAST_STEER_ values.
        given = sum(1 << bit for bit, number in enumerate((rate, time_ms, keep_ms))
                    if number is not None)
        steering = _structs.Steering(
            rate or 0, ramp_ms, time_ms or 0, keep_ms or 0, given, len(legs or b""), legs,
            None if spline is None else encoded("spline", spline))
        check(lib.steer_instance(self._handle, self._holds[instance], steering))

    def find_route(self, *, start: v1.Place, end: v1.Place, prefix: str = "",
                   one_way: Iterable[str] = (), avoid: Iterable[str] = (),
                   max_turn: float | None = None,
                   heading: v1.FindRouteRequest.Heading | None = None) -> v1.FindRouteResponse:
        """The shortest route between two places. The arguments are a v1.FindRouteRequest's."""
        return self.query(v1.FindRouteRequest(
            start=start, end=end, prefix=prefix, one_way=one_way, avoid=avoid, max_turn=max_turn,
            heading=heading))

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
