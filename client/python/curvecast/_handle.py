"""The lifetime of what the runtime holds for us."""

import os
from collections.abc import Callable
from ctypes import c_uint32
from typing import Any, NoReturn, TypeVar

from ._library import failure, lib
from .errors import ClosedError, Code

R = TypeVar("R", bound="Resource")


class Handle(c_uint32):
    """Is destroyed with its last reference.

    A call's arguments are references, so closing an object on one thread cannot free what a call on
    another is using.
    """

    def __del__(self, lib: Any = lib) -> None:  # A module's names may be gone at exit.
        if self.value:
            lib.destroy(self.value)


class ThreadedHandle(Handle):
    """Of something with threads. A forked process has none of them, so could not join them."""

    def __init__(self) -> None:
        self._process = os.getpid()

    def __del__(self, lib: Any = lib, getpid: Callable[[], int] = os.getpid) -> None:
        if self.value and getpid() == self._process:
            lib.destroy(self.value)


def create(function: Callable[..., int], *arguments: Any, kind: type[Handle] = Handle) -> Handle:
    handle = kind()
    if status := function(*arguments, handle):
        raise failure(status)
    return handle


class Resource:
    """Is freed by `close`, at the end of a `with` block, or once nothing refers to it."""

    # Absent once closed, so that an open one pays for no check.
    _handle: Handle

    def close(self) -> None:
        """Closing twice does nothing."""
        self.__dict__.pop("_handle", None)

    def __enter__(self: R) -> R:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


class _Closed:
    """Stands behind an object's own `_handle`."""

    def __get__(self, resource: object, owner: type) -> "_Closed":
        if resource is None:
            return self
        raise ClosedError(Code.FAILED_PRECONDITION, f"this {owner.__name__} is closed")


setattr(Resource, "_handle", _Closed())
