"""Writes v1.py and _calls.py from protoc's descriptor set.

Usage: generate_messages.py DESCRIPTOR_SET PACKAGE_FOLDER

The numbers in this file are those of the fields in google/protobuf/descriptor.proto.
"""

import keyword
import runpy
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Importing the package would need the files that this writes.
WIRE = runpy.run_path(str(Path(__file__).parent / "curvecast/_wire.py"))
HEADER = "# Generated from proto/curvecast/v1. Do not edit.\nfrom __future__ import annotations\n"
KINDS = dict(enumerate((
    "double float int64 uint64 int32 fixed64 fixed32 bool string group message bytes uint32 enum "
    "sfixed32 sfixed64 sint32 sint64").split(), start=1))
PYTHON_TYPES = {
    "double": "float", "float": "float", "bool": "bool", "string": "str", "bytes": "bytes",
}
ZEROS = {"float": "0.0", "bool": "False", "str": '""', "bytes": 'b""', "int": "0"}


class Descriptor:
    """Any message of descriptor.proto, with the comment that stands above it in its file."""

    def __init__(self, data: bytes, comments: dict[tuple[int, ...], str],
                 path: tuple[int, ...] = ()) -> None:
        self.records: list[tuple[int, int, bytes]] = list(WIRE["read_records"](data))
        self.comments = comments
        self.path = path

    def payloads(self, number: int) -> list[bytes]:
        return [payload for found, _, payload in self.records if found == number]

    def text(self, number: int) -> str:
        return b"".join(self.payloads(number)).decode()

    def integers(self, number: int) -> list[int]:
        return list(WIRE["read_varints"](b"".join(self.payloads(number))))

    def children(self, number: int) -> list["Descriptor"]:
        return [Descriptor(payload, self.comments, (*self.path, number, i))
                for i, payload in enumerate(self.payloads(number))]

    @property
    def name(self) -> str:
        return self.text(1)

    @property
    def comment(self) -> str:
        return textwrap.dedent(self.comments.get(self.path, "")).strip()


def read_files(descriptor_set: bytes) -> Iterator[Descriptor]:
    for data in Descriptor(descriptor_set, {}).payloads(1):
        places = Descriptor(data, {}).children(9)[0].children(1)
        yield Descriptor(data, {tuple(place.integers(1)): place.text(3) for place in places})


def class_name(full_name: str) -> str:
    return full_name.removeprefix(".curvecast.v1.")


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) or name == "self" else name


@dataclass
class Field:
    number: int
    name: str
    kind: str
    shape: str
    of: str
    oneof: str
    key: str
    comment: str

    @property
    def attribute(self) -> str:
        return python_name(self.name)

    def item_type(self, module: str) -> str:
        return module + self.of if self.of else PYTHON_TYPES.get(self.kind, "int")

    def annotation(self, sequence: str, mapping: str, module: str = "") -> str:
        item = self.item_type(module)
        return {
            "plain": item,
            "optional": f"{item} | None",
            "repeated": f"{sequence}[{item}]",
            "map": f"{mapping}[{PYTHON_TYPES.get(self.key, 'int')}, {item}]",
        }[self.shape]

    def parameter(self, module: str = "") -> str:
        annotation = self.annotation("Iterable", "Mapping", module)
        if self.shape == "repeated":
            return f"{self.attribute}: {annotation} = ()"
        if self.shape == "plain" and self.kind != "enum":
            return f"{self.attribute}: {annotation} = {ZEROS[annotation]}"
        # An enum's class may come later in the file, so it cannot give the default.
        return f"{self.attribute}: {annotation.removesuffix(' | None')} | None = None"

    def initial_value(self) -> str:
        if self.shape == "map":
            return f"dict({self.attribute} or {{}})"
        if self.shape == "repeated":
            copy = {"float": "numbers", "str": "texts"}.get(self.item_type(""), "list")
            return f"{copy}({self.attribute})"
        if self.shape == "plain" and self.kind == "enum":
            return f"{self.of}(0) if {self.attribute} is None else {self.attribute}"
        return self.attribute


def map_entries(message: Descriptor) -> dict[str, Descriptor]:
    return {nested.name: nested for nested in message.children(3)
            if any(options.integers(7) == [1] for options in nested.children(7))}


def read_fields(message: Descriptor) -> Iterator[Field]:
    for field in message.children(2):
        kind, of, key = KINDS[field.integers(5)[0]], class_name(field.text(6)), ""
        in_oneof, is_optional = field.integers(9), field.integers(17) == [1]
        oneof = message.children(8)[in_oneof[0]].name if in_oneof and not is_optional else ""
        if entry := map_entries(message).get(of.rpartition(".")[2]):
            keys, values = read_fields(entry)
            shape, kind, of, key = "map", values.kind, values.of, keys.kind
        elif field.integers(4) == [3]:
            shape = "repeated"
        else:
            shape = "optional" if in_oneof or kind == "message" else "plain"
        yield Field(field.integers(3)[0], field.name, kind, shape, of, oneof, key, field.comment)


def indented(lines: list[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]


def docstring(text: str) -> list[str]:
    escaped = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return [f'"""{escaped}\n"""'] if text else []


def enum_lines(enum: Descriptor) -> list[str]:
    body = docstring(enum.comment)
    for value in enum.children(2):
        body += [f"{python_name(value.name)} = {value.integers(2)[0]}", *docstring(value.comment)]
    return [f"class {enum.name}(IntEnum):", *indented(body), ""]


def message_lines(message: Descriptor, scope: str, bases: dict[str, str],
                  definitions: list[str]) -> list[str]:
    """A message's class. What must wait until all classes exist is added to `definitions`."""
    name = scope + message.name
    fields = list(read_fields(message))
    body = [*docstring(message.comment), ""]
    for enum in message.children(4):
        body += enum_lines(enum)
    for nested in message.children(3):
        if nested.name not in map_entries(message):
            body += message_lines(nested, f"{name}.", bases, definitions)
    body.append(f"__slots__ = {tuple(field.attribute for field in fields)!r}")
    for field in fields:
        body.append(f"{field.attribute}: {field.annotation('list', 'dict')}")
        body += docstring(field.comment)
    if fields:
        parameters = [f"{field.parameter()}," for field in fields]
        body += ["", "def __init__(", *indented(["self, *,", *parameters]), ") -> None:"]
        body += indented([f"self.{field.attribute} = {field.initial_value()}" for field in fields])
    rows = [f"Field({field.number}, {field.name!r}, {field.attribute!r}, {field.kind!r}, "
            f"{field.shape!r}, {field.of or None}, {field.oneof!r}, {field.key!r}),"
            for field in fields]
    definitions += [f"{name}._define(", *indented(rows), ")"]
    return [f"class {message.name}({bases.get(name, 'Message')}):", *indented(body), "", ""]


def reply_type(method: Descriptor, module: str = "") -> str:
    response = module + class_name(method.text(3))
    return f"Iterator[{response}]" if method.integers(6) == [1] else response


def messages_module(files: list[Descriptor], methods: list[Descriptor]) -> list[str]:
    bases = {class_name(method.text(2)): f'Request["{reply_type(method)}"]' for method in methods}
    if len(bases) != len(methods):
        sys.exit("Each call needs a request message of its own.")
    lines = [
        '"""The messages of the API."""', HEADER,
        "from collections.abc import Iterable, Iterator, Mapping", "from enum import IntEnum", "",
        "from ._schema import Field, numbers, texts", "from .message import Message, Request", "",
    ]
    definitions: list[str] = []
    for file in files:
        for enum in file.children(5):
            lines += enum_lines(enum)
        for message in file.children(4):
            lines += message_lines(message, "", bases, definitions)
    return lines + definitions + [
        f"{class_name(method.text(2))}._define_call({method.name!r}, "
        f"{class_name(method.text(3))}, {method.integers(6) == [1]})" for method in methods]


def calls_module(files: list[Descriptor], methods: list[Descriptor]) -> list[str]:
    messages = {message.name: message for file in files for message in file.children(4)}
    body = ["def call(self, request: Request[Reply]) -> Reply:", "    raise NotImplementedError"]
    for method in methods:
        request = class_name(method.text(2))
        fields = list(read_fields(messages[request]))
        name = "".join(f"_{c.lower()}" if c.isupper() else c for c in method.name).lstrip("_")
        parameters = [f"{field.parameter('v1.')}," for field in fields]
        arguments = [f"{field.attribute}={field.attribute}," for field in fields]
        body += ["", f"def {name}(", *indented(["self, *," if fields else "self", *parameters]),
                 f") -> {reply_type(method, 'v1.')}:"]
        body += indented([*docstring(method.comment), f"return self.call(v1.{request}(",
                          *indented(arguments), "))"])
    return [
        '"""A method for each call, whose arguments are the fields of its request."""', HEADER,
        "from collections.abc import Iterable, Iterator, Mapping", "", "from . import v1",
        "from .message import Reply, Request", "", "", "class Calls:", *indented(body),
    ]


def main(descriptor_set: Path, package: Path) -> None:
    files = list(read_files(descriptor_set.read_bytes()))
    methods = [method for file in files for service in file.children(6)
               for method in service.children(2)]
    for name, module in (("v1.py", messages_module), ("_calls.py", calls_module)):
        (package / name).write_text("\n".join(module(files, methods)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
