"""The structs of curvecast.h."""

from ctypes import (POINTER, Structure, c_char, c_char_p, c_double, c_int32, c_uint32, c_uint64,
                    c_void_p)
from typing import Any

NAME_BYTES = 256


def _each(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Options(Structure):
    _fields_ = [*_each(c_char_p, "url token name"), ("prefixes", POINTER(c_char_p)),
                ("prefix_count", c_uint32), ("spread", c_int32), ("history_ms", c_double),
                ("seed", c_uint64), ("overlay", c_char_p)]


class Time(Structure):
    _fields_ = _each(c_double, "server_ms error_ms")


class State(Structure):
    _fields_ = [*_each(c_uint64, "revision late_revisions"),
                *_each(c_int32, "ready connected refused other_evaluator")]


class Change(Structure):
    _fields_ = [("name", c_char_p), ("kind", c_int32)]


class Update(Structure):
    _fields_ = [("revision", c_uint64), ("effect_ms", c_double), *_each(c_char_p, "author note"),
                ("changes", POINTER(Change)), ("problems", POINTER(c_char_p)),
                *_each(c_uint32, "change_count problem_count"), *_each(c_int32, "fresh late"),
                ("missed", c_uint32), ("found", c_int32)]


class ClockChange(Structure):
    _fields_ = [("clock", c_char_p), ("what", c_uint32), *_each(c_double, "seek_ms rate")]


class Step(Structure):
    _fields_ = [("action", c_int32), *_each(c_uint32, "socket size"), ("for_probes", c_int32),
                ("wake_ms", c_double)]


class Stamp(Structure):
    _fields_ = [("revision", c_uint64), *_each(c_double, "server_ms time_ms"), ("settled", c_int32)]


class InstanceOptions(Structure):
    _fields_ = [*_each(c_double, "delay_ms rate scale"),
                *_each(c_double * 4, "rotation translation"), ("start", c_double),
                *_each(c_int32, "from_ paused"), ("marker", c_char_p)]


class Steering(Structure):
    _fields_ = [*_each(c_double, "rate ramp_ms time_ms keep_ms"),
                *_each(c_uint32, "given route_size"), *_each(c_char_p, "route spline")]


class Description(Structure):
    _fields_ = [("kind", c_char_p), *_each(c_int32, "dimensions is_rotation"),
                *_each(c_double, "start end"), ("waits_to_play", c_int32)]


class Frame(Structure):
    _fields_ = _each(c_int32, "index done")


class Motion(Structure):
    _fields_ = [*_each(c_double * 4, "position velocity direction push"), ("heading", c_double),
                ("up", c_double * 3), ("orientation", c_double * 4),
                *_each(c_double, "u distance lap travelled"), *_each(c_int32, "done dimensions")]


class Nearest(Structure):
    _fields_ = [("position", c_double * 4),
                *_each(c_double, "u distance gap side_offset travelled")]


class Shot(Structure):
    _fields_ = [*_each(c_double * 3, "position direction up"), ("orientation", c_double * 4),
                *_each(c_double, "fov u distance")]


class PoseArrays(Structure):
    _fields_ = [*_each(c_void_p, "translation rotation scale matrix properties"),
                *_each(c_int32, "type world"), *_each(c_uint32, "node_capacity property_capacity")]


class Pose(Structure):
    _fields_ = [*_each(c_double, "time_ms fov"), *_each(c_int32, "camera done"),
                *_each(c_uint32, "node_count property_count"), ("layout", c_uint64)]


class Node(Structure):
    _fields_ = [("name", c_char_p), *_each(c_int32, "parent is_camera")]


class Property(Structure):
    _fields_ = [("name", c_char_p), *_each(c_int32, "node dimensions")]


class Columns(Structure):
    _fields_ = [*_each(c_void_p, "position velocity direction heading orientation distance"),
                *_each(c_void_p, "travelled done"),
                *_each(c_int32, "type dimensions"), ("capacity", c_uint32)]


class Rows(Structure):
    _fields_ = _each(c_uint32, "count version")


class Event(Structure):
    _fields_ = [*_each(c_double, "server_ms time_ms"), ("target", c_int32), ("reserved", c_uint32),
                *_each(c_char * NAME_BYTES, "name asset")]


class EventQuery(Structure):
    _fields_ = [("from_ms", c_double), ("prefix", c_char_p), ("targets", POINTER(c_uint32)),
                ("target_count", c_uint32), ("include_from", c_int32)]


class CameraSubject(Structure):
    _fields_ = [("time_ms", c_double), *_each(c_double * 2, "position size"), ("airborne", c_int32)]


class Camera(Structure):
    _fields_ = [*_each(c_double * 2, "corner subject_on_screen box smooth_corner last_direction"),
                ("subject", CameraSubject), *_each(c_int32, "mode started"), ("scale", c_double)]


class CameraSwitch(Structure):
    _fields_ = [("time_ms", c_double), ("trigger", c_uint32), ("mode", c_int32)]
