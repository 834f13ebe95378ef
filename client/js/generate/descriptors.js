// Reads what protoc says about the protos. The field numbers are those of descriptor.proto.

import { Reader } from '../src/messages/wire.js';

const TYPES = [
  '', 'double', 'float', 'int64', 'uint64', 'int32', 'fixed64', 'fixed32', 'bool', 'string',
  'group', 'message', 'bytes', 'uint32', 'enum', 'sfixed32', 'sfixed64', 'sint32', 'sint64',
];
const REPEATED = 3;

/** A message whose fields are asked for by number. */
class Fields {
  #values = new Map();

  constructor(bytes = new Uint8Array()) {
    for (const reader = new Reader(bytes); !reader.done;) {
      const tag = reader.varint();
      if (!this.#values.has(tag >> 3)) this.#values.set(tag >> 3, []);
      this.all(tag >> 3).push(reader.any(tag & 7));
    }
  }

  all(number) {
    return this.#values.get(number) ?? [];
  }

  one(number) {
    return this.all(number)[0];
  }

  text(number) {
    return new TextDecoder().decode(this.one(number));
  }

  children(number) {
    return this.all(number).map((bytes) => new Fields(bytes));
  }
}

/** ".curvecast.v1.Wrap.Mode" is "Wrap_Mode". */
const typeName = (name) => name.replace('.curvecast.v1.', '').replaceAll('.', '_');

function commentsOf(file) {
  const comments = new Map();
  for (const location of new Fields(file.one(9)).children(1)) {
    const path = [];
    for (const reader = new Reader(location.one(1) ?? new Uint8Array()); !reader.done;) {
      path.push(reader.varint());
    }
    if (location.one(3)) comments.set(path.join(), location.text(3));
  }
  return comments;
}

/** The messages, enums and calls of a FileDescriptorSet, each with its comment. */
export function readDescriptors(bytes) {
  const [messages, enums, calls] = [[], [], []];
  for (const file of new Fields(bytes).children(1)) {
    const comments = commentsOf(file);
    const each = (parent, path, number, read) => parent.children(number).map((child, index) => {
      const place = [...path, number, index];
      return read(child, place, { name: child.text(1), comment: comments.get(place.join()) });
    });
    const addEnum = (scope) => (found, path, { name, comment }) => enums.push({
      name: scope + name,
      comment,
      values: Object.fromEntries(found.children(2).map((one) => [one.text(1), one.one(2) ?? 0])),
    });
    const addMessage = (scope) => (found, path, { name, comment }) => {
      each(found, path, 3, addMessage(`${scope}${name}_`));
      each(found, path, 4, addEnum(`${scope}${name}_`));
      messages.push({
        name: scope + name,
        comment,
        isMapEntry: Boolean(new Fields(found.one(7)).one(7)),
        fields: each(found, path, 2, (field, _, named) => ({
          ...named,
          key: field.text(10),
          number: field.one(3),
          kind: TYPES[field.one(5)],
          type: typeName(field.text(6)) || undefined,
          repeated: field.one(4) === REPEATED,
          oneof: field.one(9),
        })),
      });
    };
    each(file, [], 4, addMessage(''));
    each(file, [], 5, addEnum(''));
    each(file, [], 6, (service, path) => each(service, path, 2, (call, _, named) => calls.push({
      ...named,
      request: typeName(call.text(2)),
      response: typeName(call.text(3)),
      streams: Boolean(call.one(6)),
    })));
  }
  return { messages, enums, calls };
}
