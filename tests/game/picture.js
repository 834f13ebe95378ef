// Makes docs/game.png: the game beside the viewer, after a point has been dragged there.
// Run it with node, after run.sh. It needs pngquant.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { ROOT } from '../web/support/programs.js';
import { drawn, pixelOfPoint } from '../web/support/space.js';
import { goTo } from './support/pilot.js';
import { withPlaytest } from './support/playtest.js';

await withPlaytest({}, async (playtest) => {
  const viewer = await playtest.browser.newPage(
    { viewport: { width: 640, height: 819 }, deviceScaleFactor: 1.5 });
  await viewer.goto(`${playtest.url}/#isles/ferry_path`);
  await drawn(viewer);
  await viewer.mouse.move(340, 365);
  await viewer.mouse.wheel(0, 660);
  await viewer.waitForTimeout(500);
  const [x, y] = await pixelOfPoint(viewer, 3);
  await viewer.mouse.move(x, y);
  await viewer.mouse.down();
  await viewer.mouse.move(x, y + 22, { steps: 4 });
  await viewer.mouse.up();

  const [fox, rabbit] = [await playtest.join('', 1440), await playtest.join('', 240)];
  await Promise.all([goTo(fox, 'isles/ferry', -26), goTo(rabbit, 'isles/ferry', 26)]);
  for (const page of [fox, rabbit]) {
    await page.evaluate(() => {
      const keys = [2];  // A tap to the right.
      window.session.readKeys = () => keys.pop() ?? 0;
    });
  }

  // The viewer plays by "main". Stop both clocks at one time, with the ferry on its way over.
  const clock = await fox.evaluate('session.stage.clock');
  await fox.waitForFunction(() => {
    const { x, vx } = window.session.stage.at(window.session.tick * 20).ledges.get('isles/ferry');
    return x > 560 && vx > 0;
  });
  await playtest.call('Publish', {
    clock_operations: ['main', clock].map((name) => ({ name, paused: true, seek_ms: 3350 })),
  });
  await fox.addStyleTag({ content: '#hint { display: none }' });
  await fox.waitForTimeout(3000);

  const shots = [await fox.screenshot(), await viewer.screenshot()];
  const sheet = await playtest.browser.newPage({ viewport: { width: 2400, height: 810 } });
  await sheet.setContent(`<body style="margin: 0; display: flex; align-items: start">${
    shots.map((png) => `<img src="data:image/png;base64,${png.toString('base64')}">`).join('')}`);
  writeFileSync(join(ROOT, 'docs/game.png'), execFileSync('pngquant',
    ['--speed', '1', '--strip', '-'], { input: await sheet.screenshot() }));
});
