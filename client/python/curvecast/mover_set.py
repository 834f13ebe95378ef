"""The fastest way to move many things."""

from ctypes import byref, c_char_p
from functools import partial

from . import _structs
from ._handle import Resource, create
from ._library import SHORT_BUFFER, check, decoded, encoded, failure, lib
from .columns import Column, Columns
from .view import View


class MoverSet(Resource):
    """All the movers of so many dimensions under a prefix, where "" means all.

    It leaves out those that this version cannot evaluate. It is for one thread at a time.
    """

    def __init__(self, prefix: str, dimensions: int, columns: tuple[Column, ...] = ("position",), *,
                 floats: bool = False) -> None:
        self._allocate = partial(Columns.allocate, dimensions=dimensions, columns=columns,
                                 floats=floats)
        self._out = self._allocate(16)
        self._handle = create(lib.create_movers, encoded("prefix", prefix), dimensions)
        self._rows = _structs.Rows()
        self._rows_pointer = byref(self._rows)
        self._version = -1
        #: The mover in each row of the last sample. It is a new tuple whenever the rows change.
        self.names: tuple[str, ...] = ()

    def sample(self, view: View, *, out: Columns | None = None) -> Columns:
        """Samples them at the view's instant, in order of name.

        Without `out`, the arrays are the set's own, and the next sample overwrites them.
        """
        rows = self._rows
        columns = self._out if out is None else out
        if status := lib.sample_movers(view._handle, self._handle, columns._pointer,
                                       self._rows_pointer):
            if status != SHORT_BUFFER or out is not None:
                raise failure(status)
            self._out = self._allocate(rows.count + rows.count // 4)
            return self.sample(view)
        columns._count = rows.count
        if rows.version != self._version:
            self.names = tuple(map(self._name, range(rows.count)))
            self._version = rows.version
        return columns

    def _name(self, row: int) -> str:
        name = c_char_p()
        check(lib.get_mover_name(self._handle, row, name))
        return decoded(name.value)
