// A slow network on loopback: passes TCP on, late but in order.

import { once } from 'node:events';
import { connect, createServer } from 'node:net';

export const DELAY_MS = 80;
export const JITTER_MS = 30;

/** Holds each piece back by the delay, and by up to the jitter more. */
function forward(from, to) {
  const waiting = [];
  const deliver = () => {
    while (waiting.length > 0 && waiting[0].dueMs <= performance.now()) waiting.shift().act();
    if (waiting.length > 0) setTimeout(deliver, waiting[0].dueMs - performance.now());
  };
  const later = (act) => {
    const dueMs = performance.now() + DELAY_MS + Math.random() * JITTER_MS;
    if (waiting.push({ dueMs, act }) === 1) deliver();
  };
  from.on('data', (bytes) => later(() => to.write(bytes)));
  from.on('close', () => later(() => to.end()));
  from.on('error', () => {});  // 'close' follows.
}

/** Listens on a free port. `target` gives the URL to pass on to, at each connection. */
export async function delayingProxy(target) {
  const sockets = [];
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: '127.0.0.1', port: new URL(target()).port, noDelay: true });
    sockets.push(near, far);
    forward(near, far);
    forward(far, near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
