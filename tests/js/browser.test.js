// The package in Chromium: through Vite, as plain modules, and with the real Phaser.

import assert from 'node:assert/strict';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { test } from 'node:test';

import * as vite from 'vite';

import { constant, huge } from './support/assets.js';
import { launch, openPage, serveFiles } from './support/browser.js';
import { example, firstExample, replaced } from './support/programs.js';
import { eventually, putExamples, sampled, serve, serveWith } from './support/server.js';

const LOOPBACK = { host: '127.0.0.1', port: 0 };

/** A project with the guide's first example, the adapters, and no configuration. */
async function writeProject(root, url) {
  await mkdir(root, { recursive: true });
  await writeFile(`${root}/index.html`, '<script type="module" src="/main.js"></script>');
  await writeFile(`${root}/main.js`, `${firstExample(url)}
    import { Animator } from 'curvecast/phaser';
    import { ObjectBinding } from 'curvecast/three';
    globalThis.adapters = [Animator, ObjectBinding];`);
}

/** The guide's example of tools, in a project that also imports the package's main entry. */
async function writeTool(root, url) {
  await mkdir(root, { recursive: true });
  await writeFile(`${root}/index.html`, '<script type="module" src="/main.js"></script>');
  const code = replaced(example('curvecast/tools'), /http:\/\/127\.0\.0\.1:7421/, url);
  await writeFile(`${root}/main.js`, `${code}\nimport 'curvecast';`);
}

async function assertPrintsBake(page, server) {
  const jobs = [{ target: { name: 'coaster/rails' }, count: 9 }];
  const want = (await server.call('Bake', { jobs })).samples.value.join(' ');
  await eventually(() => page.lines.includes(want),
    () => `a bake among:\n${page.lines.join('\n')}`);
}

async function assertPrintsBits(page, server) {
  const printed = await eventually(() => page.lines.find((line) => /^\d{13}/.test(line)),
    () => `a position among:\n${page.lines.join('\n')}`);
  const [serverMs, ...position] = printed.split(' ').map(Number);
  const want = await sampled(server, 'coaster/front_car', { server_ms: serverMs });
  assert.deepEqual(position, want.value);
}

test('in a browser', async (t) => {
  const context = await launch(t);
  const origin = await serveFiles(t);
  const serveFor = async (t, allowed) => {
    const server = await serveWith(t, '--allow-origin', allowed);
    await putExamples(server, 'coaster', 'platformer');
    return server;
  };
  const server = await serveFor(t, origin);
  const openPlain = (t) => openPage(t, context, `${origin}/pages/plain.html`);

  const openInDev = async (t, root, write) => {
    await write(root, server.url);
    const dev = await vite.createServer({ root, logLevel: 'error', server: LOOPBACK });
    t.after(() => dev.close());
    // Vite's own listen() reads port 0 as its default port.
    await new Promise((listening) => dev.httpServer.listen(0, '127.0.0.1', listening));
    const url = `http://127.0.0.1:${dev.httpServer.address().port}`;
    const own = await serveFor(t, url);
    await write(root, own.url);
    return [await openPage(t, context, url), own];
  };

  await t.test("Vite's dev server, which pre-bundles the package", async (t) => {
    await assertPrintsBits(...await openInDev(t, 'dev', writeProject));
    assert.ok((await readdir('node_modules/.vite/deps')).includes('curvecast.js'));
  });

  await t.test("curvecast/tools bakes through Vite's dev server", async (t) => {
    await assertPrintsBake(...await openInDev(t, 'dev_tool', writeTool));
  });

  await t.test("Vite's build, which ships the module as a file", async (t) => {
    await writeProject('built', server.url);
    process.env.NODE_ENV = 'production';
    await vite.build({ root: 'built', base: './', logLevel: 'error' });
    await assertPrintsBits(await openPage(t, context, `${origin}/built/dist/index.html`), server);
    const files = await readdir('built/dist/assets');
    assert.deepEqual(files.map((name) => name.split('.').pop()).sort(), ['js', 'wasm']);
  });

  await t.test("curvecast/tools bakes through Vite's build", async (t) => {
    await writeTool('tool', server.url);
    process.env.NODE_ENV = 'production';
    await vite.build({ root: 'tool', base: './', logLevel: 'error' });
    await assertPrintsBake(await openPage(t, context, `${origin}/tool/dist/index.html`), server);
  });

  await t.test("a game's module says what to import for a tool's query", async (t) => {
    const page = await openPlain(t);
    const target = { name: 'coaster/rails' };
    const [length, refusals, late] = await page.evaluate(async ([url, target]) => {
      const replica = await globalThis.curvecast.Replica.connect({ url, timeoutMs: Infinity });
      const view = replica.at(replica.nowMs());
      const refusalOf = async (call) => {
        try {
          await call();
        } catch ({ status, message }) {
          return `${status}: ${message}`;
        }
      };
      return Promise.all([
        view.query('Measure', { target }).length,
        Promise.all([
          ...['Diff', 'Simplify', 'Reshape', 'Sample']
            .map((method) => refusalOf(() => view.query(method))),
          ...['Bake', 'BakeRibbons', 'BakeCamera']
            .map((method) => refusalOf(() => view.queryStream(method, {}))),
        ]),
        refusalOf(() => import('../node_modules/curvecast/src/entries/browser_tools.js')),
      ]);
    }, [server.url, target]);
    assert.equal(length, (await server.call('Measure', { target })).length);
    for (const refusal of refusals) assert.match(refusal, /^UNIMPLEMENTED.*"curvecast\/tools"/);
    assert.match(late, /^FAILED_PRECONDITION.*before opening the first replica/);
  });

  await t.test('plain modules under a Content-Security-Policy publish and sample', async (t) => {
    const page = await openPlain(t);
    const [serverMs, position, value] = await page.evaluate(async ([url, asset]) => {
      const replica = await globalThis.curvecast.Replica.connect({ url, timeoutMs: Infinity });
      const update = new Promise((heard) => replica.onUpdate(heard));
      await replica.client.publish({ puts: [asset] });
      const view = replica.at((await update).effectMs);
      return [view.serverMs, view.move('coaster/front_car').position, view.value('a')];
    }, [server.url, constant('a', 5)]);
    const want = await sampled(server, 'coaster/front_car', { server_ms: serverMs });
    assert.deepEqual([position, value], [want.value, [5]]);
  });

  await t.test('a page that the server does not allow is told the flag', async (t) => {
    const [page, strict] = [await openPlain(t), await serve(t)];
    const message = await page.evaluate((url) => new Promise((told) => {
      const onState = ({ error }) => /cannot connect/.test(error.message) && told(error.message);
      globalThis.curvecast.Replica.open({ url, onState });
    }), strict.url);
    assert.ok(message.includes(`--allow-origin ${origin}`), message);
  });

  await t.test('a large reload is spread, and needs no timers or frames', async (t) => {
    const page = await openPlain(t);
    const own = await serveFor(t, origin);
    await page.evaluate(async (url) => {
      const replica = await globalThis.curvecast.Replica.connect({ url, timeoutMs: Infinity });
      // A hidden tab at its worst.
      globalThis.setTimeout = globalThis.setInterval = globalThis.requestAnimationFrame = () => 0;
      let slices = 0;
      const { postMessage } = MessagePort.prototype;
      MessagePort.prototype.postMessage = function (message) {
        // A slice that has more to do asks for the next from inside a port's event.
        if (globalThis.event?.target instanceof MessagePort) ++slices;
        postMessage.call(this, message);
      };
      globalThis.reloaded =
        new Promise((heard) => replica.onUpdate(({ changes }) => heard([changes, slices])));
    }, own.url);
    await own.put([huge('big')]);
    const [changes, slices] = await page.evaluate(() => globalThis.reloaded);
    assert.deepEqual(changes, [{ name: 'big', kind: 'ADDED' }]);
    assert.ok(slices > 10, `it was compiled in ${slices + 1} slices`);
  });

  await t.test("Phaser's sprites and cameras follow assets", async (t) => {
    const page = await openPlain(t);
    await page.addScriptTag({ url: `${origin}/node_modules/phaser/dist/phaser.min.js` });
    await server.put([constant('half', 0.5)]);
    await page.addScriptTag({ url: `${origin}/pages/phaser_scene.js` });
    const { shots, errors, listeners } =
      await page.evaluate((url) => globalThis.playScene(url), server.url);

    const wants = await Promise.all(shots.map(({ serverMs }) => Promise.all(['hero', 'walk']
      .map((name) => sampled(server, `platformer/${name}`, { server_ms: serverMs })))));
    const { frames } = await server.call('StepCamera', {
      rig: { name: 'platformer/camera' },
      targets: {
        time_ms: shots.map(({ serverMs }) => serverMs),
        position: wants.flatMap(([hero]) => hero.value),
        size: [16, 16],
      },
    });
    assert.deepEqual(shots, wants.map(([{ value, direction }, walk], i) => ({
      serverMs: shots[i].serverMs,
      hero: [...value, direction[0] < 0, walk.value[0]],
      arrow: [value[0] + 3, value[1] - 4, 0.5, 0.5],
      facing: direction.map((part) => Math.round(part * 1e6) + 0),
      corner: frames.corner.slice(2 * i, 2 * i + 2),
      lost: [7, 8],
    })));
    assert.ok(new Set(shots.map(({ hero }) => hero[2])).size === 2, 'the hero faces both ways');
    assert.deepEqual([errors, listeners], [['NOT_FOUND'], 0]);
  });
});
