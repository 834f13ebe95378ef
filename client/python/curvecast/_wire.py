"""Protobuf's framing: varints and tagged records. The generator reads descriptors with it too."""

from collections.abc import Iterator

VARINT, FIXED64, BYTES, FIXED32 = 0, 1, 2, 5
UINT64_MAX = 2**64 - 1


def varint(value: int) -> bytes:
    """A negative number takes ten bytes, as its two's complement."""
    value &= UINT64_MAX
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def record(number: int, wire_type: int, payload: bytes) -> bytes:
    length = varint(len(payload)) if wire_type == BYTES else b""
    return varint(number << 3 | wire_type) + length + payload


def read_varint(data: bytes, start: int) -> tuple[int, int]:
    """The number at `start`, and where it ends."""
    value = 0
    for i, byte in enumerate(data[start:start + 10]):
        value |= (byte & 0x7F) << 7 * i
        if byte < 0x80:
            return value & UINT64_MAX, start + i + 1
    raise ValueError("a number is cut short or too long")


def read_varints(data: bytes) -> Iterator[int]:
    at = 0
    while at < len(data):
        value, at = read_varint(data, at)
        yield value


def read_records(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each record's field number, wire type and payload. Raises ValueError for bad bytes."""
    at = 0
    while at < len(data):
        tag, at = read_varint(data, at)
        number, wire_type = tag >> 3, tag & 7
        if number == 0 or wire_type not in (VARINT, FIXED64, BYTES, FIXED32):
            raise ValueError(f"{tag} is not a field's tag")
        if wire_type == VARINT:
            end = read_varint(data, at)[1]
        elif wire_type == BYTES:
            length, at = read_varint(data, at)
            end = at + length
        else:
            end = at + (8 if wire_type == FIXED64 else 4)
        if end > len(data):
            raise ValueError(f"field {number} is cut short")
        yield number, wire_type, data[at:end]
        at = end
