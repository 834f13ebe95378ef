"""What the generated messages say of their fields, and the checks that both codecs make."""

import math
import operator
import struct
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from .errors import invalid

INTEGER_RANGES = {
    **dict.fromkeys(("int32", "sint32", "sfixed32", "enum"), range(-2**31, 2**31)),
    **dict.fromkeys(("int64", "sint64", "sfixed64"), range(-2**63, 2**63)),
    **dict.fromkeys(("uint32", "fixed32"), range(2**32)),
    **dict.fromkeys(("uint64", "fixed64"), range(2**64)),
}
REALS = ("double", "float")


class Field(NamedTuple):
    number: int
    name: str
    # The name in Python, which differs for a keyword.
    attribute: str
    # A scalar type of protobuf, "enum" or "message". For a map, that of its values.
    kind: str
    # "plain", "optional", "repeated" or "map".
    shape: str
    # The class of an enum or a message.
    of: Any = None
    oneof: str = ""
    # The kind of a map's keys.
    key: str = ""

    def entry_fields(self) -> tuple["Field", "Field"]:
        """The key and the value of a map's entry."""
        key = Field(1, "key", "key", self.key, "plain")
        return key, Field(2, "value", "value", self.kind, "plain", self.of)


def numbers(values: Iterable[float]) -> list[float]:
    """A list of the values. A NumPy array is flattened, as packed vector columns are."""
    ravel = getattr(values, "ravel", None)
    return list(ravel().tolist() if ravel else values)


def texts(values: Iterable[str]) -> list[str]:
    """A list of the values. A lone string is one value, and not its letters."""
    return [values] if isinstance(values, str) else list(values)


def enum_member(field: Field, number: int) -> Any:
    """A value that this version has no name for stays a number."""
    try:
        return field.of(number)
    except ValueError:
        return number


def checked(field: Field, value: Any, path: str) -> Any:
    """One value as the plain Python type of its field, or an error that names `path`."""
    kind = field.kind
    try:
        if kind in REALS and not isinstance(value, (str, bytes)):
            real = float(value)
            return real if kind == "double" else struct.unpack("<f", struct.pack("<f", real))[0]
        if kind in INTEGER_RANGES and operator.index(value) in INTEGER_RANGES[kind]:
            return operator.index(value)
        if kind == "bool" and value in (False, True):
            return bool(value)
        if kind == "string" and isinstance(value, str):
            value.encode()  # Fails for half of a surrogate pair.
            return value
        if kind == "bytes" and isinstance(value, (bytes, bytearray)):
            return bytes(value)
        if kind == "message" and isinstance(value, field.of):
            return value
    except (TypeError, ValueError, OverflowError):
        pass
    wanted = field.of.__qualname__ if field.of else kind
    raise invalid(f"{path}: must be of type {wanted}, got {value!r:.80}")


def _checked_list(field: Field, values: Any, path: str) -> list[Any]:
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise invalid(f"{path}: must be a list, got {values!r:.80}")
    items = numbers(values)
    if field.kind == "double" and set(map(type, items)) <= {float}:
        return items
    return [checked(field, item, f"{path}[{i}]") for i, item in enumerate(items)]


def _checked_map(field: Field, entries: Any, path: str) -> dict[Any, Any]:
    if not isinstance(entries, Mapping):
        raise invalid(f"{path}: must be a dict, got {entries!r:.80}")
    key_field = field.entry_fields()[0]
    return dict(sorted(
        (checked(key_field, key, path), checked(field, value, f"{path}[{key!r}]"))
        for key, value in entries.items()))


def set_fields(message: Any, path: str) -> Iterator[tuple[Field, Any]]:
    """The fields that are to be written, in order of number, each with its checked value."""
    chosen: dict[str, str] = {}
    for field in message._fields:
        value = getattr(message, field.attribute)
        if value is None:
            continue
        if field.oneof and chosen.setdefault(field.oneof, field.name) != field.name:
            raise invalid(f"{path}: set only one of {chosen[field.oneof]} and {field.name}")
        check = {"repeated": _checked_list, "map": _checked_map}.get(field.shape, checked)
        value = check(field, value, f"{path}.{field.attribute}")
        # -0 equals the default, but has other bits.
        is_minus_zero = isinstance(value, float) and math.copysign(1, value) < 0
        if field.shape == "optional" or value or is_minus_zero:
            yield field, value
