// The C example, built from each package alone, follows a circuit with the server's bits.
// $CURVECAST_CIRCUIT names another circuit than the examples' own.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { eventually } from '../web/support/eventually.js';
import { Program, ROOT, Server } from '../web/support/programs.js';
import { buildIn, unpack } from './packages.js';

const CIRCUIT = process.env.CURVECAST_CIRCUIT ?? join(ROOT, 'examples/heron_ring.closed.csv');
const CLOCK = 'match/7';

for (const platform of ['linux', 'windows']) {
  test(`on ${platform}, through an edit, a restart and a match clock`, async (t) => {
    const server = new Server();
    t.after(() => server.dispose());
    await server.start();
    await server.cli('put', CIRCUIT, '--prefix', 'circuit', '--closed');
    const [{ name: spline }] = (await server.call('List', { prefix: 'circuit' })).assets;
    const car = (name, speed, side) => ({
      name,
      mover: { spline, speed, side_offset: side, wrap: 'LOOP' },
    });
    await server.put([
      car('circuit/leader', 74, 0),
      car('circuit/chaser', 77, 3),
      { name: CLOCK, clock: {} },
    ]);

    const [program, ...args] = buildIn(unpack(t, platform), 'examples/c/game_loop.c');
    const game = new Program(program, [...args, server.url, 'circuit', CLOCK]);
    t.after(() => game.kill());
    const ticks = () =>
      game.lines.filter((line) => /^\d/.test(line)).map((line) => line.split(' '));
    const reach = (serverMs) =>
      eventually(
        () => Number(ticks().at(-1)?.[0]) > serverMs,
        () => `a tick after ${serverMs} among:\n${game.lines.slice(-9).join('\n')}`,
      );
    const publish = async (edit) =>
      reach((await server.call('Publish', { lead_ms: 2000, ...edit })).effect_ms + 700);
    await reach(0);

    const wider = await server.get(spline);
    for (const point of wider.spline.points) point.position[0] *= 1.02;
    await publish({ puts: [wider], blend_ms: 500, clock_operations: [{ name: CLOCK, rate: 1.5 }] });
    await server.stop();
    await game.line(/^# (lost the connection|cannot connect) to ws:/);
    await reach(Number(ticks().at(-1)[0]) + 300);
    await server.start();
    await eventually(
      () => game.lines.filter((line) => line === '# connected').length === 2,
      'a second connection',
    );
    await publish({ puts: [car('circuit/leader', 90, 0)], blend_ms: 500 });
    await game.kill();

    const seen = ticks().filter((tick) => tick.length === 4);
    for (const [tickMs, x, y, name] of seen) {
      const { results } = await server.call('Sample', {
        moment: { server_ms: Number(tickMs), clock: CLOCK },
        queries: [{ target: { name }, now: true }],
      });
      assert.deepEqual([Number(x), Number(y)], results[0].samples.value, `${name} at ${tickMs}`);
    }
    assert.ok(seen.length > 20);
    assert.equal(game.lines.filter((line) => line.startsWith('# revision')).length, 3);
    t.diagnostic(`${seen.length} positions on ${wider.spline.points.length} points`);
  });
}
