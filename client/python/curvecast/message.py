"""The base classes of the generated messages in `curvecast.v1`."""

import json
from typing import Any, ClassVar, Generic, TypeVar

from . import _binary, _json
from ._schema import Field
from .errors import invalid

M = TypeVar("M", bound="Message")
Reply = TypeVar("Reply", covariant=True)


class Message:
    """Plain attributes, which are checked when the message is written.

    A message field, an `optional` field or a member of a oneof is None while it is unset.
    """

    __slots__ = ("_unknown_records", "_unknown_json")
    _fields: ClassVar[tuple[Field, ...]]
    _by_number: ClassVar[dict[int, Field]]
    _by_name: ClassVar[dict[str, Field]]

    @classmethod
    def _define(cls, *fields: Field) -> None:
        cls._fields = tuple(sorted(fields, key=lambda field: field.number))
        cls._by_number = {field.number: field for field in fields}
        cls._by_name = {}
        for field in fields:
            first, *rest = field.name.split("_")
            cls._by_name[first + "".join(map(str.capitalize, rest))] = field
            cls._by_name[field.name] = field

    def to_bytes(self) -> bytes:
        """Protobuf's binary form. Equal messages give equal bytes."""
        return _binary.encode(self, type(self).__name__)

    @classmethod
    def from_bytes(cls: type[M], data: bytes) -> M:
        """Fields that this version does not know are kept, for `to_bytes`."""
        message = cls()
        try:
            _binary.merge(message, bytes(memoryview(data)))
        except ValueError as reason:
            raise invalid(f"{cls.__name__}: {reason}") from None
        return message

    def to_dict(self) -> dict[str, Any]:
        """The values of the JSON form, without the fields that are at their default."""
        return _json.encode(self, type(self).__name__)

    @classmethod
    def from_dict(cls: type[M], values: dict[str, Any], *, keep_unknown: bool = False) -> M:
        """An unknown field or enum name is an error, or with `keep_unknown` kept for `to_dict`."""
        try:
            message: M = _json.decode(cls, values, cls.__name__, keep_unknown)
        except RecursionError:
            raise invalid(f"{cls.__name__}: is nested too deeply") from None
        return message

    def to_json(self, *, indent: int | None = None) -> str:
        """Proto3 JSON, with the protos' own field names."""
        return json.dumps(self.to_dict(), indent=indent)

    @classmethod
    def from_json(cls: type[M], text: str | bytes) -> M:
        try:
            values = _json.parse(text)
        except (ValueError, RecursionError) as reason:
            raise invalid(f"{cls.__name__}: not JSON: {reason}") from None
        return cls.from_dict(values)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            getattr(self, field.attribute) == getattr(other, field.attribute)
            for field in self._fields)

    def __repr__(self) -> str:
        blank = type(self)()
        shown = {field.attribute: repr(getattr(self, field.attribute)) for field in self._fields}
        parts = (f"{name}={text}" for name, text in shown.items()
                 if text != repr(getattr(blank, name)))
        return f"{type(self).__name__}({', '.join(parts)})"


class Request(Message, Generic[Reply]):
    """The request of a call. `Reply` is its response, or an iterator of them if it streams."""

    __slots__ = ()
    _method: ClassVar[str]
    _response: ClassVar[type[Message]]
    _streams: ClassVar[bool]

    @classmethod
    def _define_call(cls, method: str, response: type[Message], streams: bool) -> None:
        cls._method, cls._response, cls._streams = method, response, streams
