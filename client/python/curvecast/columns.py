"""The arrays that a batch fills."""

from ctypes import byref
from typing import Any, Literal

from . import _structs
from ._arrays import Array, address, new_array
from .errors import Code, invalid

Column = Literal["position", "velocity", "direction", "heading", "orientation", "distance",
                 "travelled", "done"]
_MOST_ROWS = 2**31 - 1
_VECTORS = ("position", "velocity", "direction")
_OTHER_ROW_SHAPES = {"heading": (), "orientation": (4,), "distance": (), "travelled": (),
                     "done": ()}


def _row_shape(name: str, dimensions: int) -> tuple[int, ...]:
    if name in _VECTORS:
        return (dimensions,)
    if name not in _OTHER_ROW_SHAPES:
        names = ", ".join([*_VECTORS, *_OTHER_ROW_SHAPES])
        raise invalid(f"columns: must be among {names}, got {name!r}")
    return _OTHER_ROW_SHAPES[name]


class _Rows:
    """The filled rows of one column."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, columns: "Columns", owner: type) -> Array:
        whole = getattr(columns, "_arrays", {}).get(self._name)
        if whole is None:
            raise AttributeError(f'"{self._name}" was not among the columns asked for')
        rows: Array = whole[:columns._count]
        return rows


class Columns:
    """An array for each column, with a row for each sample.

    Batches return one. To have a batch write into arrays of your own, pass it
    `out=Columns(position=array, ...)`. They must be contiguous, and all of float64 or all of
    float32, but for `done`, which is of bool. A vector column has the shape (rows, dimensions).
    """

    position = _Rows()
    velocity = _Rows()
    direction = _Rows()
    heading = _Rows()
    orientation = _Rows()
    distance = _Rows()
    travelled = _Rows()
    done = _Rows()
    #: After `sample_targets` with `skip_failures`: the code of each row that was left alone.
    failures: dict[int, Code]

    def __init__(self, *, dimensions: int | None = None, **arrays: Any) -> None:
        """`dimensions` is needed only if there is no vector column."""
        # These keep the arrays from being resized.
        self._memories = {name: memoryview(array) for name, array in arrays.items()}
        shapes = {name: memory.shape or () for name, memory in self._memories.items()}
        if dimensions is None:
            vectors = [shapes.get(name, ()) for name in _VECTORS]
            dimensions = next((shape[1] for shape in vectors if len(shape) == 2), 0)
        if not 1 <= dimensions <= 4:
            raise invalid("columns: need an array of the shape (rows, dimensions), or "
                          f"`dimensions`, from 1 to 4, got {dimensions}")
        codes = {memory.format[-1] for name, memory in self._memories.items() if name != "done"}
        self._floats = codes == {"f"}
        for name, memory in self._memories.items():
            self._check(name, memory, _row_shape(name, dimensions))
        rows = min((shape[0] for shape in shapes.values()), default=0)
        self._point_to(arrays, rows, dimensions, self._floats)
        self._check_overlaps()

    def _point_to(self, arrays: dict[str, Any], rows: int, dimensions: int, floats: bool) -> None:
        self._arrays = arrays
        self._count = rows
        self._struct = struct = _structs.Columns()
        struct.type, struct.dimensions, struct.capacity = floats, dimensions, min(rows, _MOST_ROWS)
        for name, array in arrays.items():
            setattr(struct, name, address(memoryview(array)))
        self._pointer = byref(struct)
        self.failures = {}

    @classmethod
    def allocate(cls, rows: int, dimensions: int, columns: tuple[Column, ...] = ("position",), *,
                 floats: bool = False) -> "Columns":
        """New arrays of zeros, to pass as `out` on each tick."""
        if rows < 0 or not 1 <= dimensions <= 4:
            raise invalid(f"must have 0 or more rows and 1 to 4 dimensions, got {rows} and "
                          f"{dimensions}")
        return cls._new(rows, dimensions, columns, floats, True)

    @classmethod
    def _new(cls, rows: int, dimensions: int, columns: tuple[Column, ...], floats: bool,
             zeroed: bool) -> "Columns":
        """Skips the checks that only a caller's arrays need."""
        if not columns or isinstance(columns, str):
            raise invalid(f"columns: must be a tuple of one or more names, got {columns!r}")
        arrays: dict[str, Any] = {}
        for name in columns:
            code = "?" if name == "done" else "f" if floats else "d"
            arrays[name] = new_array((rows, *_row_shape(name, dimensions)), code, zeroed)
        made = cls.__new__(cls)
        made._point_to(arrays, rows, dimensions, bool(floats))
        return made

    def __len__(self) -> int:
        """How many rows the last batch filled."""
        return self._count

    def _check(self, name: str, memory: memoryview, row_shape: tuple[int, ...]) -> None:
        allowed = ("?", "B") if name == "done" else ("f",) if self._floats else ("d",)
        if memory.format.lstrip("<@") not in allowed:
            raise invalid(f"{name}: must have the format {allowed[0]!r}, got {memory.format!r}")
        if not memory.shape or memory.shape[1:] != row_shape:
            raise invalid(f"{name}: each row must have the shape {row_shape}, "
                          f"got an array of {memory.shape}")
        if memory.readonly or not memory.c_contiguous:
            raise invalid(f"{name}: must be writable and contiguous")

    def _check_overlaps(self) -> None:
        spans = sorted((getattr(self._struct, name), memory.nbytes, name)
                       for name, memory in self._memories.items() if memory.nbytes)
        for (start, size, name), (next_start, _, next_name) in zip(spans, spans[1:]):
            if start + size > next_start:
                raise invalid(f"{name} and {next_name}: must not overlap")
