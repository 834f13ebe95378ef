"""Arrays for batches: NumPy's where it is installed, and otherwise memoryviews."""

import array
import functools
import importlib
import math
import struct
from collections.abc import Iterable
from ctypes import addressof, c_char
from typing import TYPE_CHECKING, Any

from .errors import invalid

if TYPE_CHECKING:
    from numpy.typing import NDArray
    Array = NDArray[Any]
else:
    Array = Any

# C is passed an array of any length as the address of its start. It keeps the buffer alive.
pointer_to = (c_char * 0).from_buffer


@functools.cache
def _numpy() -> Any:
    try:
        return importlib.import_module("numpy")
    except ImportError:
        return None


def new_array(shape: tuple[int, ...], code: str, zeroed: bool) -> Any:
    """`code` is a format of the struct module."""
    if numpy := _numpy():
        return numpy.zeros(shape, code) if zeroed else numpy.empty(shape, code)
    # A memoryview cannot be cast to a shape with no rows, but it can be cut to one.
    room = [max(shape[0], 1), *shape[1:]]
    memory = memoryview(bytearray(math.prod(room) * struct.calcsize(code)))
    return memory.cast(code, room)[:shape[0]]


def filled_array(parts: Iterable[Iterable[float]], row_shape: tuple[int, ...], code: str) -> Any:
    """The numbers of all the parts, in rows."""
    numbers: Any = array.array(code)
    for part in parts:
        numbers.extend(part)
    made = new_array((len(numbers) // math.prod(row_shape), *row_shape), code, False)
    if numbers:
        memoryview(made).cast("B")[:] = numbers.tobytes()
    return made


def address(memory: memoryview) -> int | None:
    """Of a contiguous, writable array, which the caller must keep from moving."""
    return addressof(pointer_to(memory)) if memory.nbytes else None


def doubles(values: Iterable[float]) -> tuple[Any, int]:
    """A pointer to the values as doubles in a row, and their count. It copies only if it must."""
    try:
        memory = memoryview(values)  # type: ignore[arg-type]
        if memory.format == "d" and memory.ndim == 1:
            return pointer_to(memory), len(memory)
    except TypeError:  # It is no buffer, or is read-only or has gaps.
        pass
    numpy = _numpy()
    if numpy and isinstance(values, numpy.ndarray):
        if values.ndim != 1:
            raise invalid(f"at: must have one dimension, got {values.ndim}")
        copy = numpy.array(values, "d")
    else:
        copy = array.array("d", list(values))
    return pointer_to(copy), len(copy)
