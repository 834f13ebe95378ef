// What differs between Node and a browser. The entry point that was imported sets it.

/**
 * @typedef {object} Platform
 * @property {() => Promise<BufferSource>} readWasm
 * @property {(url: string) => WebSocket} openWebSocket
 * @property {(socket: any) => void} closeWebSocket
 * @property {(task: () => void) => void} soon Runs a task once the event loop has had a turn.
 */

/** @type {MessageChannel | undefined} */
let channel;
/** @type {(() => void)[]} */
const tasks = [];

/** @type {Platform} */
export const platform = {
  readWasm: () => Promise.reject(new Error('import the package by one of src/entries/')),
  openWebSocket: (url) => new WebSocket(url),
  closeWebSocket: (socket) => socket.close(),
  // A hidden tab has no animation frames and a timer a second, but its messages are not held up.
  soon(task) {
    if (!channel) {
      channel = new MessageChannel();
      channel.port1.onmessage = () => tasks.shift()?.();
    }
    tasks.push(task);
    channel.port2.postMessage(null);
  },
};
