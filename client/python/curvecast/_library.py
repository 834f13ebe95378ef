"""Loads the C runtime on first use, and turns its statuses into exceptions."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_double, c_int32, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from . import _structs
from .errors import Code, Error, error_for, invalid

ABI_VERSION = 2
SHORT_BUFFER = 100
PATH = Path(__file__).parent / ("curvecast.dll" if sys.platform == "win32" else "libcurvecast.so")

# Both ABIs pass a struct of one uint32_t as that number.
_ID = c_uint32
_OUT = POINTER(c_uint32)
_ARGUMENTS: dict[str, list[Any] | None] = {
    "error": [],
    "evaluator_version": [],
    "local_ms": [],
    "destroy": [_ID],
    "connect": [POINTER(_structs.Options), _OUT],
    "open_pack": [c_char_p, c_uint32, c_double, _OUT],
    "open_link": [POINTER(_structs.Options), _OUT],
    "get_time": [_ID, c_double, POINTER(_structs.Time)],
    "get_state": [_ID, POINTER(_structs.State)],
    "check_connection": [_ID],
    "next_update": [_ID, POINTER(_structs.Update)],
    "set_clock": [_ID, POINTER(_structs.ClockChange), c_double],
    "link_step": [_ID, c_double, c_void_p, c_uint32, POINTER(_structs.Step)],
    "link_opened": [_ID, c_uint32, c_double],
    "link_received": [_ID, c_uint32, c_char_p, c_uint32, c_double],
    "link_closed": [_ID, c_uint32, c_char_p, c_double],
    "work": [_ID, c_double, POINTER(c_int32)],
    "open_relay": [_ID, _OUT],
    "relay_received": [_ID, c_char_p, c_uint32, c_double],
    "relay_next": [_ID, c_double, c_void_p, c_uint32, _OUT],
    "create_view": [_OUT],
    "set_view": [_ID, _ID, c_double, c_char_p, _ID],
    "get_stamp": [_ID, POINTER(_structs.Stamp)],
    "create_target": [c_char_p, _OUT],
    "start_instance": [_ID, c_char_p, POINTER(_structs.InstanceOptions), _OUT],
    "steer_instance": [_ID, _ID, POINTER(_structs.Steering)],
    "save_instance": [_ID, _ID, c_void_p, c_uint32, _OUT],
    "load_instance": [c_char_p, c_uint32, _OUT],
    "describe": [_ID, _ID, POINTER(_structs.Description)],
    "get_value": [_ID, _ID, c_void_p, c_int32],
    "get_frame": [_ID, _ID, POINTER(_structs.Frame)],
    "get_motion": [_ID, _ID, POINTER(_structs.Motion)],
    "get_value_at": [_ID, _ID, c_double, c_void_p, c_int32],
    "find_nearest": [_ID, _ID, c_void_p, c_int32, c_void_p, POINTER(_structs.Nearest)],
    "get_time_at": [_ID, _ID, c_double, POINTER(c_double)],
    "get_channel": [_ID, _ID, c_char_p, POINTER(c_double)],
    "get_channel_at": [_ID, _ID, c_char_p, c_int32, c_double, POINTER(c_double)],
    "get_shot": [_ID, _ID, c_void_p, POINTER(_structs.Shot)],
    "get_pose": [_ID, _ID, POINTER(_structs.PoseArrays), POINTER(_structs.Pose)],
    "get_node": [_ID, _ID, c_uint32, POINTER(_structs.Node)],
    "get_property": [_ID, _ID, c_uint32, POINTER(_structs.Property)],
    # Converting arguments costs as much as a small batch, so these are given C's own types.
    "sample_at": None,
    "sample_targets": None,
    "sample_movers": None,
    "create_movers": [c_char_p, c_int32, _OUT],
    "get_mover_name": [_ID, c_uint32, POINTER(c_char_p)],
    "get_events": [_ID, POINTER(_structs.EventQuery), c_void_p, c_uint32, _OUT],
    "step_camera_on_group": [_ID, _ID, POINTER(_structs.CameraSubject), c_uint32,
                             POINTER(_structs.Camera), c_void_p, c_uint32, _OUT],
    "query": [_ID, c_char_p, c_char_p, c_uint32, _OUT],
    "count_reply": [_ID, _OUT],
    "read_reply": [_ID, c_uint32, c_void_p, c_uint32, _OUT],
}
_RESULTS = {"error": c_char_p, "evaluator_version": c_uint32, "local_ms": c_double}

# These compile or bake, so other threads run meanwhile. The rest keep the interpreter's lock, which
# is quicker, and makes handles that are for one thread at a time safe in any.
_SLOW = {"open_pack", "link_received", "query"}


class _Library:
    """Has each function of curvecast.h, without its prefix."""

    def __getattr__(self, name: str) -> Any:
        if name not in _ARGUMENTS:
            raise AttributeError(name)
        try:
            quick, slow = ctypes.PyDLL(str(PATH)), ctypes.CDLL(str(PATH))
        except OSError as reason:
            raise Error(Code.FAILED_PRECONDITION, "cannot load the runtime, which is built for "
                        f"Linux and Windows on x86-64: {reason}") from reason
        if (found := quick.curvecast_abi_version()) != ABI_VERSION:
            raise Error(Code.FAILED_PRECONDITION,
                        f"{PATH} has ABI version {found}, and this package needs {ABI_VERSION}")
        for each, arguments in _ARGUMENTS.items():
            function = (slow if each in _SLOW else quick)[f"curvecast_{each}"]
            if arguments is not None:
                function.argtypes = arguments
            function.restype = _RESULTS.get(each, c_int32)
            setattr(self, each, function)
        return getattr(self, name)


lib = _Library()


def failure(status: int) -> Error:
    """The exception for the call that has just failed on this thread."""
    code = Code.INVALID_ARGUMENT if status == SHORT_BUFFER else status
    return error_for(code, decoded(lib.error()))


def check(status: int) -> None:
    if status:
        raise failure(status)


def decoded(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def encoded(field: str, text: str) -> bytes:
    """UTF-8 for C, to which a zero would be the end."""
    if not isinstance(text, str):
        raise TypeError(f"{field}: must be a str, got {type(text).__name__}")
    if "\0" in text:
        raise invalid(f"{field}: must not hold a zero character")
    try:
        return text.encode()
    except UnicodeError:
        raise invalid(f"{field}: must be valid Unicode") from None


def sized(data: bytes | bytearray | memoryview) -> tuple[bytes, int]:
    """The arguments for bytes that C reads."""
    whole = data if isinstance(data, bytes) else bytes(memoryview(data))
    if len(whole) >= 2**32:
        raise invalid(f"must be under 4 GiB, got {len(whole)} bytes")
    return whole, len(whole)


def fetch(item: Any, capacity: int, fill: Callable[[Any, int, c_uint32], int]) -> Any:
    """Calls `fill(array, capacity, count)` until the array is long enough. Returns the items."""
    count = c_uint32()
    while True:
        array = (item * capacity)()
        status = fill(array, capacity, count)
        if status != SHORT_BUFFER:
            check(status)
            return array[:count.value]
        capacity = max(2 * capacity, 1 << count.value.bit_length())


def fetch_bytes(fill: Callable[[Any, int, c_uint32], int]) -> bytes:
    data: bytes = fetch(ctypes.c_char, 1024, fill)
    return data


def local_ms() -> float:
    """The system's steady clock, which is every replica's local time unless it is given another."""
    now: float = lib.local_ms()
    return now


def evaluator_version() -> int:
    """Programs with the same number give the same bits for the same query."""
    version: int = lib.evaluator_version()
    return version
