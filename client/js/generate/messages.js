// Usage: messages.js DESCRIPTOR_SET FOLDER
// Writes the table by which messages are converted, and their TypeScript types.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { argv } from 'node:process';

import { SCALARS } from '../src/messages/scalars.js';
import { readDescriptors } from './descriptors.js';

const [descriptorSet, folder] = argv.slice(2);
const { messages, enums, calls } = readDescriptors(readFileSync(descriptorSet));
const entryOf = (field) =>
  messages.find(({ name, isMapEntry }) => isMapEntry && name === field.type);
const byName = (items, read) => Object.fromEntries(items.map((item) => [item.name, read(item)]));

function schemaOf(field) {
  const { name, key, number, kind, type, oneof } = field;
  if (!type && !SCALARS[kind]) throw new Error(`${name}: add ${kind} to scalars.js`);
  const shape = entryOf(field) ? 'map' : field.repeated ? 'list' : undefined;
  return { name, key, number, kind, type, shape, oneof };
}

function schema() {
  const table = (name, type, value) =>
    `/** @type {Record<string, ${type}>} */\nexport const ${name} = ${JSON.stringify(value)};\n`;
  const field = "import('../messages/fields.js').Field";
  return table('MESSAGES', `${field}[]`, byName(messages, ({ fields }) => fields.map(schemaOf))) +
    table('ENUMS', 'Record<string, number>', byName(enums, ({ values }) => values)) +
    table('CALLS', '{request: string, response: string, streams: boolean}',
      byName(calls, ({ request, response, streams }) => ({ request, response, streams })));
}

/** The type of a field in a reply, or with `init` in a request. */
function typeOf(field, init) {
  const entry = entryOf(field);
  if (entry) return `Record<string, ${typeOf(entry.fields[1], init)}>`;
  let one = field.type;
  if (field.kind === 'message' && init) one += 'Init';
  one ??= typeof SCALARS[field.kind].zero;
  if (!field.repeated) return one;
  return !init ? `${one}[]` : one === 'number' ? 'ArrayLike<number>' : `readonly ${one}[]`;
}

function types() {
  const doc = ({ comment }) => comment ? `/**${comment.replaceAll('*/', '* /')}*/\n` : '';
  const block = (name, lines) => `export interface ${name} {\n${lines.join('\n')}\n}\n`;
  const declare = (message, init) => doc(message) +
    block(message.name + (init ? 'Init' : ''), message.fields.map((field) => {
      const optional = init || field.oneof !== undefined ||
        (field.kind === 'message' && !field.repeated);
      return `${doc(field)}${field.key}${optional ? '?' : ''}: ${typeOf(field, init)};`;
    }));
  const declareCalls = (name, streams) => block(name, calls
    .filter((call) => call.streams === streams)
    .map((call) => `${doc(call)}${call.name}: [${call.request}Init, ${call.response}];`));
  const plain = messages.filter(({ isMapEntry }) => !isMapEntry);
  return [
    ...enums.map((one) => `${doc(one)}export type ${one.name} = ` +
      `${Object.keys(one.values).map((value) => `'${value}'`).join(' | ')};\n`),
    ...plain.flatMap((message) => [declare(message, false), declare(message, true)]),
    block('Messages', plain.map(({ name }) => `${name}: [${name}Init, ${name}];`)),
    declareCalls('Calls', false),
    declareCalls('Streams', true),
  ].join('\n');
}

const notice = '// Generated from proto/curvecast/v1.\n';
writeFileSync(join(folder, 'schema.js'), notice + schema());
writeFileSync(join(folder, 'messages.d.ts'), notice + types());
