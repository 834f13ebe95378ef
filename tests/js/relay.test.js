// Players who reach only their game server.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';

import { WebSocketServer } from 'ws';

import { constant } from './support/assets.js';
import { example, replaced } from './support/programs.js';
import { connect, eventually, sampled, serve, viewOf } from './support/server.js';

/** Sockets that call a relay directly. `channel` may replace parts of the relay's channel. */
const throughRelay = (replica, channel = () => {}) => (request) => {
  const relay =
    replica.relay({ send: request.received, close: request.closed, ...channel(request) });
  request.opened();
  return { send: (bytes) => relay.received(bytes), close: () => relay.close() };
};

test('relays', async (t) => {
  const server = await serve(t, 'coaster');
  const game = await connect(t, { url: server.url });

  await t.test("the guide's WebSocket relay passes on the time, the bits and edits", async (t) => {
    const code = replaced(example('WebSocketServer').split('// A player')[0].replace(/.*\n/, ''),
      /port: 8080/, 'host: "127.0.0.1", port: 0');
    const relays =
      new Function('WebSocketServer', 'replica', `return ${code}`)(WebSocketServer, game);
    t.after(() => relays.close());
    await once(relays, 'listening');
    const player = await connect(t, { url: `http://127.0.0.1:${relays.address().port}` });
    const view = await viewOf(player, await server.put([constant('a', 1)]));
    assert.deepEqual(view.value('a'), [1]);
    assert.deepEqual(view.move('coaster/rear_car').position,
      (await sampled(server, 'coaster/rear_car', { server_ms: view.serverMs })).value);
  });

  await t.test('netcode that loses probes and damages a message is recovered from', async (t) => {
    let [probes, damage] = [0, false];
    const errors = [];
    const player = await connect(t, {
      onState: ({ error }) => errors.push(error?.status),
      openSocket: throughRelay(game, ({ forProbes, received }) => ({
        send(bytes) {
          if (forProbes && ++probes % 3 === 0) return;
          if (!forProbes && damage) [bytes[2], damage] = [bytes[2] ^ 1, false];
          received(bytes);
        },
      })),
    });
    damage = true;
    assert.deepEqual((await viewOf(player, await server.put([constant('a', 2)]))).value('a'), [2]);
    assert.ok(errors.includes('DATA_LOSS'), `${errors}`);
  });

  await t.test('messages wait while a channel is full', async (t) => {
    let full = false;
    const openSocket =
      throughRelay(game, ({ forProbes }) => ({ isFull: () => full && !forProbes }));
    const player = await connect(t, { openSocket });
    full = true;
    const revision = await server.put([constant('a', 3)]);
    await viewOf(game, revision);
    assert.equal(player.state.revision, revision - 1);
    full = false;
    assert.deepEqual((await viewOf(player, revision)).value('a'), [3]);
  });

  await t.test('a socket that cannot be opened gives its reason, and is tried again', async (t) => {
    const messages = [];
    let tries = 0;
    await connect(t, {
      onState: ({ error }) => messages.push(error?.message),
      openSocket(request) {
        if (++tries === 1) throw new Error('the lobby is shut');
        return throughRelay(game)(request);
      },
    });
    assert.match(messages.join(), /the lobby is shut/);
  });

  await t.test("a player's rubbish closes only that channel, and so does closing", async (t) => {
    const reasons = [];
    const relay = game.relay({ send() {}, close: (reason) => reasons.push(reason) });
    relay.received(new Uint8Array([255, 255]));
    relay.received('more');
    assert.deepEqual([relay.closed, reasons], [true, ["bytes: are no message of a player's link"]]);

    const player = await connect(t, { openSocket: throughRelay(game) });
    game.close();
    await eventually(() => /replica has been closed/.test(player.state.error?.message));
    assert.deepEqual(player.at(player.nowMs()).value('a'), [3]);
  });
});
