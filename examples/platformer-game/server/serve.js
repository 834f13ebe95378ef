// The game server: one replica for all matches, the page through Vite, and the players' sockets.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';

import { Replica } from 'curvecast';
import { createServer as createVite } from 'vite';
import { WebSocketServer } from 'ws';

import { FOLDER } from '../shared/level.js';
import { describeProblem } from '../shared/problem.js';
import { HISTORY_MS } from '../shared/protocol.js';
import { Lobby } from './lobby.js';

/**
 * @param {object} options
 * @param {number} options.port
 * @param {string} options.url Curvecast's HTTP address.
 * @param {string} [options.playersUrl] The same, if players reach it by another.
 * @param {string} [options.token] It must read the level, and write "match".
 */
export async function serve({ port, url, playersUrl = url, token }) {
  const replica = await Replica.connect({
    url, token, name: 'game server', prefixes: [FOLDER, 'match'], historyMs: HISTORY_MS,
  });
  let told = '';
  const tell = () => {
    const problem = describeProblem(replica.state);
    if (problem !== told) console.warn(problem || 'Curvecast is back.');
    told = problem;
  };
  replica.onState(() => replica.closed || tell());
  tell();

  const lobby = new Lobby(replica, playersUrl);
  const http = createServer();
  const vite = await createVite({
    root: fileURLToPath(new URL('..', import.meta.url)),
    server: { middlewareMode: true, hmr: { server: http } },
    logLevel: 'warn',
  });
  const players = new WebSocketServer({ noServer: true, maxPayload: 4096 });
  http.on('request', vite.middlewares);
  http.on('upgrade', (request, connection, head) => {
    const [path, query] = (request.url ?? '').split('?');
    if (path !== '/play') return;  // Vite has a socket too.
    players.handleUpgrade(request, connection, head, (socket) => {
      socket.on('error', () => socket.terminate());
      lobby.join(socket, new URLSearchParams(query).get('match') ?? 'first');
    });
  });
  await once(http.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (http.address()).port}`,
    lobby,
    async close() {
      lobby.close();
      for (const socket of players.clients) socket.terminate();
      await vite.close();
      http.close().closeAllConnections();
      replica.close();
    },
  };
}
