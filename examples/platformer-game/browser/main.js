// Joins a match, opens this browser's own replica, and starts Phaser.

import { CurvecastError, Replica } from 'curvecast';
import Phaser from 'phaser';

import { FOLDER } from '../shared/level.js';
import { describeProblem } from '../shared/problem.js';
import { HISTORY_MS, TICK_MS } from '../shared/protocol.js';
import { Stage } from '../shared/world.js';
import { show } from './hud.js';
import { readKeys } from './keyboard.js';
import { IslesScene } from './scene.js';
import { Session } from './session.js';
import { ZOOM } from './textures.js';

/** @import {Message, Welcome} from '../shared/protocol.js' */

const socket = new WebSocket(`${location.origin.replace('http', 'ws')}/play${location.search}`);
/** @type {Promise<Session>} */
let joined;
let ending = '';

socket.addEventListener('message', async ({ data }) => {
  const message = /** @type {Message} */ (JSON.parse(data));
  if (message.type === 'welcome') joined = join(message);
  else if (message.type === 'problem') ending = message.text;
  else (await joined).receive(message);
});
socket.onclose = () => show('problem', ending ||= 'The game server has gone. Reload to try again.');

/** @param {Welcome} welcome */
async function join({ seat, clock, curvecastUrl }) {
  const replica = await Replica.open({
    url: curvecastUrl,
    token: new URLSearchParams(location.hash.slice(1)).get('token') ?? '',
    name: `${clock}, player ${seat + 1}`,
    prefixes: [FOLDER, clock],
    historyMs: HISTORY_MS,
    onState: (state) => show('problem', ending || describeProblem(state)),
  });
  const session = new Session(new Stage(replica, clock), seat, (input) => {
    if (socket.readyState === socket.OPEN) socket.send(JSON.stringify(input));
  });
  session.readKeys = readKeys;
  Object.assign(window, { session });  // To look at from the console.
  const stopWaiting = replica.onState(({ ready }) => {
    if (!ready) return;
    stopWaiting();
    play(session);
  });
  return session;
}

/** @param {Session} session */
function play(session) {
  const game = new Phaser.Game({
    type: Phaser.CANVAS,
    parent: 'game',
    width: 960 * ZOOM,
    height: 540 * ZOOM,
    scene: new IslesScene(session),
    banner: false,
    audio: { noAudio: true },
  });
  // Ticks do not wait for frames, which may be slow.
  const ticking = setInterval(() => {
    try {
      session.advance();
    } catch (error) {
      if (!(error instanceof CurvecastError)) throw error;
      show('problem', ending ||= `The match has ended.\n${error}`);
      clearInterval(ticking);
      game.pause();
    }
  }, TICK_MS);
}
