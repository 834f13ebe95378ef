import assert from 'node:assert/strict';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

import { BIN, Program } from '../web/support/programs.js';
import { GAME, launch } from './support/playtest.js';

test('play.sh starts the game beside the viewer, and cleans up', async (t) => {
  const browser = await launch();
  const scratch = await mkdtemp(join(tmpdir(), 'curvecast-play-'));
  const script = new Program('/usr/bin/env', [`TMPDIR=${scratch}`, join(GAME, 'play.sh'), BIN]);
  t.after(async () => {
    script.child.kill();
    await Promise.all([script.ended, browser.close()]);
    await rm(scratch, { recursive: true });
  });
  const [, game] = await script.line(/Play the game: +(\S+)/);
  const [, viewer] = await script.line(/Edit the level: +(\S+)/);

  const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
  await page.goto(game);
  await page.getByText('Catch the fireflies').waitFor({ timeout: 60_000 });
  await page.goto(viewer);
  await page.getByRole('heading', { name: 'isles/ferry_path', level: 1 }).waitFor();

  script.child.kill('SIGINT');
  assert.deepEqual(await script.ended, [0, null]);
  assert.deepEqual((await readdir(scratch)).filter((name) => name.startsWith('tmp.')), []);
  for (const url of [game, viewer]) await assert.rejects(fetch(url));
});
