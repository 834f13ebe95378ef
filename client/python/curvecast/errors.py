"""The exceptions, which carry the status code and message of the server or the runtime."""

from enum import IntEnum


class Code(IntEnum):
    """gRPC's status codes."""

    CANCELLED = 1
    UNKNOWN = 2
    INVALID_ARGUMENT = 3
    DEADLINE_EXCEEDED = 4
    NOT_FOUND = 5
    ALREADY_EXISTS = 6
    PERMISSION_DENIED = 7
    RESOURCE_EXHAUSTED = 8
    FAILED_PRECONDITION = 9
    ABORTED = 10
    OUT_OF_RANGE = 11
    UNIMPLEMENTED = 12
    INTERNAL = 13
    UNAVAILABLE = 14
    DATA_LOSS = 15
    UNAUTHENTICATED = 16


class Error(Exception):
    """A failure of any kind. The commonest have subclasses."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"


class InvalidArgumentError(Error, ValueError):
    """An argument or a message breaks a rule, which the message names."""


class NotFoundError(Error, LookupError):
    """There is no such asset or clock."""


class ConflictError(Error):
    """An asset is not at the revision that `expected_revisions` gives."""


class AccessError(Error):
    """The token is missing or unknown, or does not allow this."""


class UnavailableError(Error):
    """The server cannot be reached, or has not answered in time."""


class ClosedError(Error, ValueError):
    """The object was used after it was closed."""


_CLASSES: dict[int, type[Error]] = {
    Code.INVALID_ARGUMENT: InvalidArgumentError,
    Code.NOT_FOUND: NotFoundError,
    Code.ABORTED: ConflictError,
    Code.UNAUTHENTICATED: AccessError,
    Code.PERMISSION_DENIED: AccessError,
    Code.UNAVAILABLE: UnavailableError,
    Code.DEADLINE_EXCEEDED: UnavailableError,
}


def error_for(code: int, message: str) -> Error:
    """The exception for a status code, such as that of a `v1.Problem`."""
    known = Code(code) if Code.CANCELLED <= code <= Code.UNAUTHENTICATED else Code.UNKNOWN
    return _CLASSES.get(known, Error)(known, message)


def invalid(message: str) -> Error:
    return InvalidArgumentError(Code.INVALID_ARGUMENT, message)
