"""Messages to and from the plain values of proto3 JSON."""

import base64
import json
import math
from typing import Any

from ._schema import INTEGER_RANGES, REALS, Field, checked, enum_member, set_fields
from .errors import invalid


def parse(text: str | bytes) -> Any:
    """As json.loads, but "-0" keeps its sign."""
    return json.loads(text, parse_int=lambda digits: -0.0 if digits == "-0" else int(digits))


def _write(field: Field, value: Any, path: str) -> Any:
    if field.kind == "message":
        return encode(value, path)
    if field.kind in REALS:
        return value if math.isfinite(value) else json.dumps(value)
    if field.kind == "enum":
        return getattr(enum_member(field, value), "name", value)
    if field.kind == "bytes":
        return base64.b64encode(value).decode()
    return str(value) if field.kind.endswith("64") else value


def encode(message: Any, path: str) -> dict[str, Any]:
    out = dict(getattr(message, "_unknown_json", {}))
    for field, value in set_fields(message, path):
        where = f"{path}.{field.attribute}"
        if field.shape == "map":
            out[field.name] = {key: _write(field, item, where) for key, item in value.items()}
        elif field.shape != "repeated":
            out[field.name] = _write(field, value, where)
        elif field.kind in REALS and all(map(math.isfinite, value)):
            out[field.name] = value
        else:
            out[field.name] = [_write(field, item, f"{where}[{i}]") for i, item in enumerate(value)]
    return out


class _UnknownName(Exception):
    """An enum's value has a name that this version lacks."""


def _read(field: Field, value: Any, path: str, keep_unknown: bool) -> Any:
    if field.kind == "message":
        return decode(field.of, value, path, keep_unknown)
    if field.kind == "enum" and isinstance(value, str):
        if value.upper() not in field.of.__members__:
            raise _UnknownName(f"{path}: {field.of.__qualname__} has no value {value!r:.80}")
        return field.of[value.upper()]
    try:
        if isinstance(value, str) and field.kind in REALS:
            value = float(value)
        elif isinstance(value, str) and field.kind == "bytes":
            value = base64.urlsafe_b64decode(value + "==")
        elif field.kind in INTEGER_RANGES and (isinstance(value, str) or value == int(value)):
            value = int(value)
    except (TypeError, ValueError, OverflowError):
        pass  # The check below names the field.
    value = checked(field, value, path)
    return enum_member(field, value) if field.kind == "enum" else value


def _read_field(field: Field, value: Any, path: str, keep_unknown: bool) -> Any:
    if field.shape == "map":
        if not isinstance(value, dict):
            raise invalid(f"{path}: must be an object, got {value!r:.80}")
        key_field = field.entry_fields()[0]
        return {_read(key_field, key, path, keep_unknown): _read(field, item, path, keep_unknown)
                for key, item in value.items()}
    if field.shape != "repeated":
        return _read(field, value, path, keep_unknown)
    if not isinstance(value, list):
        raise invalid(f"{path}: must be a list, got {value!r:.80}")
    if field.kind == "double" and all(type(item) is float or item == 0 for item in value):
        return list(map(float, value))
    return [item if type(item) is float and field.kind == "double"
            else _read(field, item, f"{path}[{i}]", keep_unknown) for i, item in enumerate(value)]


def decode(message_type: Any, values: Any, path: str, keep_unknown: bool) -> Any:
    """With `keep_unknown`, what a newer server has added is kept, and written back by encode."""
    if not isinstance(values, dict):
        raise invalid(f"{path}: must be an object, got {values!r:.80}")
    message = message_type()
    unknown = {}
    for name, value in values.items():
        field = message_type._by_name.get(name)
        try:
            if field is None:
                raise _UnknownName(f"{path}: unknown field {name!r:.80}")
            if value is not None:
                read = _read_field(field, value, f"{path}.{name}", keep_unknown)
                setattr(message, field.attribute, read)
        except _UnknownName as reason:
            if not keep_unknown:
                raise invalid(str(reason)) from None
            unknown[name] = value
    if unknown:
        message._unknown_json = unknown
    return message
