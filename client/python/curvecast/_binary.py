"""Messages to and from protobuf's binary form."""

import struct
from typing import Any

from . import _wire
from ._schema import INTEGER_RANGES, Field, enum_member, set_fields

_FIXED_FORMATS = {
    "double": "d", "float": "f", "fixed64": "Q", "fixed32": "I", "sfixed64": "q", "sfixed32": "i",
}


def _wire_type(kind: str) -> int:
    if kind in _FIXED_FORMATS:
        return _wire.FIXED64 if _FIXED_FORMATS[kind] in "dQq" else _wire.FIXED32
    return _wire.BYTES if kind in ("string", "bytes", "message") else _wire.VARINT


def _pack_numbers(kind: str, values: list[Any]) -> bytes:
    if kind in _FIXED_FORMATS:
        return struct.pack(f"<{len(values)}{_FIXED_FORMATS[kind]}", *values)
    if kind.startswith("sint"):
        values = [value << 1 ^ value >> 63 for value in values]
    return b"".join(map(_wire.varint, values))


def _record(field: Field, value: Any, path: str) -> bytes:
    if field.kind == "message":
        payload = encode(value, path)
    elif field.kind == "string":
        payload = value.encode()
    else:
        payload = value if field.kind == "bytes" else _pack_numbers(field.kind, [value])
    return _wire.record(field.number, _wire_type(field.kind), payload)


def encode(message: Any, path: str) -> bytes:
    records = []
    for field, value in set_fields(message, path):
        where = f"{path}.{field.attribute}"
        if field.shape == "map":
            key_field, value_field = field.entry_fields()
            for key, item in value.items():
                entry = _record(key_field, key, where) + _record(value_field, item, where)
                records.append(_wire.record(field.number, _wire.BYTES, entry))
        elif field.shape != "repeated":
            records.append(_record(field, value, where))
        elif _wire_type(field.kind) == _wire.BYTES:
            records += [_record(field, item, f"{where}[{i}]") for i, item in enumerate(value)]
        else:
            packed = _pack_numbers(field.kind, value)
            records.append(_wire.record(field.number, _wire.BYTES, packed))
    return b"".join([*records, *getattr(message, "_unknown_records", ())])


def _from_varint(field: Field, raw: int) -> Any:
    if field.kind == "bool":
        return raw != 0
    if field.kind.startswith("sint"):
        raw = raw >> 1 ^ -(raw & 1)
    allowed = INTEGER_RANGES[field.kind]
    number = (raw - allowed.start) % (allowed.stop - allowed.start) + allowed.start
    return enum_member(field, number) if field.kind == "enum" else number


def _values(field: Field, payload: bytes) -> list[Any]:
    """The one value of a record, or the many of a packed one."""
    if field.kind == "message":
        return [merge(field.of(), payload)]
    if field.kind in ("string", "bytes"):
        return [payload.decode() if field.kind == "string" else payload]
    if field.kind not in _FIXED_FORMATS:
        return [_from_varint(field, raw) for raw in _wire.read_varints(payload)]
    code = _FIXED_FORMATS[field.kind]
    count, rest = divmod(len(payload), struct.calcsize(f"<{code}"))
    if rest:
        raise ValueError(f"{field.name} is cut short")
    return list(struct.unpack(f"<{count}{code}", payload))


def _entry(field: Field, payload: bytes) -> list[Any]:
    found = {(number, wire): part for number, wire, part in _wire.read_records(payload)}
    zeros = {_wire.VARINT: b"\0", _wire.FIXED64: bytes(8), _wire.FIXED32: bytes(4)}
    pair = []
    for part in field.entry_fields():
        wire = _wire_type(part.kind)
        pair += _values(part, found.get((part.number, wire), zeros.get(wire, b"")))
    return pair


def _fits(field: Field, wire_type: int) -> bool:
    if field.shape in ("map", "repeated") and wire_type == _wire.BYTES:
        return True
    return field.shape != "map" and wire_type == _wire_type(field.kind)


def merge(message: Any, data: bytes) -> Any:
    """Reads `data` into `message`, and returns that. Raises ValueError for bad bytes."""
    unknown = []
    for number, wire_type, payload in _wire.read_records(data):
        field = message._by_number.get(number)
        if field is None or not _fits(field, wire_type):
            unknown.append(_wire.record(number, wire_type, payload))
            continue
        present = getattr(message, field.attribute)
        if field.shape == "map":
            present.update([_entry(field, payload)])
        elif field.shape == "repeated":
            present.extend(_values(field, payload))
        elif field.kind == "message" and present is not None:
            merge(present, payload)
        else:
            for other in message._fields if field.oneof else ():
                if other.oneof == field.oneof:
                    setattr(message, other.attribute, None)
            setattr(message, field.attribute, _values(field, payload)[0])
    if unknown:
        # In place, or a message that comes in many parts would take quadratic time.
        message._unknown_records = getattr(message, "_unknown_records", [])
        message._unknown_records += unknown
    return message
