// Stands before a real server, and makes it seem to have another evaluator version.

import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { crc32 } from 'node:zlib';

import { WebSocket, WebSocketServer } from 'ws';

/** SyncResponse {watch {evaluator_version: 99}}, which a parser merges into what comes before. */
const VERSION_99 = Buffer.from([0x0a, 2, 0x40, 99]);

function rewrite(message) {
  if (message[0] !== VERSION_99[0]) return message;
  const body = Buffer.concat([message.subarray(0, -5), VERSION_99]);
  const seal = Buffer.from([0x7d, 0, 0, 0, 0]);
  seal.writeUInt32LE(crc32(body), 1);
  return Buffer.concat([body, seal]);
}

export async function otherEvaluator(url) {
  const server = createServer((call, reply) => {
    call.pipe(request(url + call.url, { method: call.method, headers: call.headers }, (answer) => {
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
    }).on('error', () => reply.destroy()));
  });
  const sockets = new WebSocketServer({ server }).on('connection', (near) => {
    const far = new WebSocket(`${url}/v1/sync`);
    const opened = new Promise((resolve) => far.on('open', resolve));
    near.on('message', (message) => opened.then(() => far.send(message)));
    far.on('message', (message) => near.send(rewrite(message)));
    for (const [one, other] of [[near, far], [far, near]]) {
      one.on('close', () => other.terminate()).on('error', () => {});
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
