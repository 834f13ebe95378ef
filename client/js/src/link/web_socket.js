import { platform } from '../platform.js';

/**
 * Opens one of a link's sockets as a WebSocket.
 * @type {import('./link.js').OpenSocket}
 */
export function openWebSocket({ url, opened, received, closed }) {
  const socket = platform.openWebSocket(url);
  socket.binaryType = 'arraybuffer';
  socket.onopen = opened;
  socket.onmessage = ({ data }) => {
    if (typeof data === 'string') closed('it sent text, which no Curvecast server does');
    else received(data);
  };
  socket.onclose = ({ reason }) => closed(reason);
  // A browser keeps the reason from the page, and this is the one that people do not think of.
  socket.onerror = (/** @type {any} */ event) => closed(event.message ??
    `check that the server is running, and has --allow-origin ${globalThis.location?.origin}`);
  return { send: (bytes) => socket.send(bytes), close: () => platform.closeWebSocket(socket) };
}
