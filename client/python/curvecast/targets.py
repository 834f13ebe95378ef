"""Holds on assets and instances."""

from collections.abc import Iterable
from ctypes import c_uint32

from . import v1
from ._handle import Handle, Resource, create
from ._library import encoded, lib, sized
from ._schema import texts


class Instance(Resource):
    """One playing of anything timed. `View.start` and `Instance.load` make one."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    @classmethod
    def load(cls, saved: v1.Instance | bytes) -> "Instance":
        """Takes what `View.save` gave, or its bytes."""
        data = saved.to_bytes() if isinstance(saved, v1.Instance) else saved
        return cls(create(lib.load_instance, *sized(data)))


# An asset's name, or an instance.
Target = str | Instance


class Holds(dict[Target, Handle]):
    """The handle for any target. Those of names are kept, since each caches its look-up."""

    _MOST_KEPT = 100_000

    def __missing__(self, target: Target) -> Handle:
        if isinstance(target, Instance):
            return target._handle
        handle = create(lib.create_target, encoded("name", target))
        if len(self) >= self._MOST_KEPT:
            self.clear()
        self[target] = handle
        return handle


class Targets:
    """A fixed list of names and instances, which saves `View.sample_targets` looking each up.

    It keeps its instances playing, even those that are closed later.
    """

    def __init__(self, targets: Iterable[Target], _holds: Holds | None = None) -> None:
        holds = Holds() if _holds is None else _holds
        listed = texts(targets) if isinstance(targets, str) else targets
        self._handles = [holds[target] for target in listed]
        self._ids = (c_uint32 * len(self._handles))(*[handle.value for handle in self._handles])

    def __deepcopy__(self, memo: object) -> "Targets":
        """It never changes, and a copy of a handle would destroy the original's."""
        return self

    def __len__(self) -> int:
        return len(self._handles)
