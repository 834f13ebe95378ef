// Prints the viewer's frame times during pans and drags of large scenes: node tests/web/bench.js

import { launch } from './support/browsers.js';
import { Server } from './support/programs.js';

const FRAMES = 120;

/** A spiral that wiggles at every few points. */
function spiral(name, count) {
  const points = Array.from({ length: count }, (_, i) => {
    const share = i / count;
    const radius = 200 + 800 * share + 1.5 * Math.sin(i / 3);
    const angle = 12 * 2 * Math.PI * share;
    return { position: [radius * Math.cos(angle), radius * Math.sin(angle)] };
  });
  return { name, spline: { points } };
}

const traffic = (folder, points, count) => [
  spiral(`${folder}/road`, points),
  ...Array.from({ length: count }, (_, i) => ({
    name: `${folder}/car${i}`,
    mover: { spline: './road', speed: 50 + (i % 7), start_ms: -400 * i, wrap: 'LOOP' },
  })),
];

/** Runs in the page. It moves the pointer once a frame, and gives the time between frames. */
async function circle({ x, y, frames }) {
  const view = document.querySelector('.space');
  const times = [];
  for (let i = 0; i <= frames; i++) {
    await new Promise(requestAnimationFrame);
    times.push(performance.now());
    const [clientX, clientY] = [x + 60 * Math.sin(i / 10), y + 60 - 60 * Math.cos(i / 10)];
    view.dispatchEvent(new PointerEvent('pointermove',
      { clientX, clientY, isPrimary: true, buttons: 1, bubbles: true }));
  }
  return times.slice(1).map((time, i) => time - times[i]);
}

/** The CPU time that all the browser's processes have used, which includes drawing. */
async function browserMs(session) {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

async function measure(page, scene, gesture) {
  await page.locator('.space[aria-busy=false] .curve').first().waitFor({ state: 'attached' });
  const view = await page.locator('.space').boundingBox();
  const grip = await page.locator('[data-point]').nth(40).boundingBox();
  const { x, y } = gesture === 'pan' ? { x: view.x + 30, y: view.y + 90 } :
    { x: grip.x + grip.width / 2, y: grip.y + grip.height / 2 };
  // Unlike the time between frames, this hardly depends on what else the machine is doing.
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async () => 1000 * (await session.send('Performance.getMetrics')).metrics
    .find(({ name }) => name === 'TaskDuration').value;
  await page.mouse.move(x, y);
  await page.mouse.down();
  const whole = await page.context().browser().newBrowserCDPSession();
  const before = [await busyMs(), await browserMs(whole)];
  const times = (await page.evaluate(circle, { x, y, frames: FRAMES })).sort((a, b) => a - b);
  const work = [await busyMs(), await browserMs(whole)].map((ms, i) => (ms - before[i]) / FRAMES);
  await page.keyboard.press('Escape');
  await page.mouse.up();
  const mean = times.reduce((sum, time) => sum + time) / FRAMES;
  const ranks = [0.5, 0.95, 1].map((share) => times[Math.ceil(share * FRAMES) - 1]);
  const cells = [1000 / mean, ...ranks, ...work];
  console.log(`| ${scene} | ${gesture} | ${cells.map((cell) => cell.toFixed(0)).join(' | ')} |`);
}

const server = new Server();
const browser = await launch();
try {
  await server.start();
  await server.put(traffic('long', 100_000, 20));
  await server.put(traffic('busy', 100, 2000));
  console.log('| Scene | Gesture | Frames a second | Median ms | 95% ms | Longest ms | ' +
    'Main thread CPU ms | Browser CPU ms |');
  console.log('|---|---|---|---|---|---|---|---|');
  for (const [scene, name] of [['100,000 points', 'long/road'], ['2,000 movers', 'busy/road']]) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.setDefaultTimeout(120_000);
    await page.goto(`${server.url}/#${encodeURIComponent(name)}`);
    for (const gesture of ['pan', 'drag']) await measure(page, scene, gesture);
    await page.close();
  }
} finally {
  await browser.close();
  await server.dispose();
}
