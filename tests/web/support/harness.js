// Tests of the viewer: a real server and a real browser.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { IS_FIREFOX, launch } from './browsers.js';
import { eventually, PATIENCE_MS } from './eventually.js';
import { Server } from './programs.js';

export { eventually };

/** Firefox reports a socket that fails or is closed early as if a script had thrown. */
const SOCKET_NOTICE = /^(Firefox can.t establish a|The) connection to .*ws:\/\//;

let browser;
after(async () => (await browser)?.close());

/**
 * A test with an empty server and a fresh browser profile. An uncaught error or a CSP violation in
 * any page fails it. `body` is given:
 * - `server`: see programs.js;
 * - `open(name)`: opens a tab on that asset, or on none, and returns it once it is connected;
 * - `context`: Playwright's BrowserContext.
 */
export function viewerTest(title, body) {
  test(title, async () => {
    const server = new Server();
    const faults = [];
    let context;
    try {
      await server.start();
      browser ??= launch();
      context = await (await browser).newContext({ viewport: { width: 1280, height: 800 } });
      context.setDefaultTimeout(PATIENCE_MS);
      context.on('weberror', (fault) => {
        const text = fault.error().stack || `${fault.error()}`;
        if (!SOCKET_NOTICE.test(text)) faults.push(text);
      });
      await context.addInitScript(() => addEventListener('securitypolicyviolation', (event) => {
        throw new Error(`The CSP's ${event.violatedDirective} blocked ${event.blockedURI}`);
      }));
      const open = async (name = '') => {
        const page = await context.newPage();
        await page.goto(`${server.url}/#${encodeURIComponent(name)}`);
        await connection(page, 'live');
        return page;
      };
      await body({ server, open, context });
    } finally {
      await context?.close();
      await server.dispose();
      // A fault in the page is the likely cause of any other failure, so it takes its place.
      assert.deepEqual(faults, []);
    }
  });
}

/** Waits until the page shows its connection as 'live' or 'lost'. */
export function connection(page, state) {
  return page.locator(`body[data-connection=${state}]`).waitFor();
}

/** Waits until the page has heard of a revision. */
export function showsRevision(page, revision) {
  return page.locator('#revision').getByText(`revision ${revision}`, { exact: true }).waitFor();
}

/** Holds the page's next publish back. Gives a function that waits for it, and lets it go. */
export async function holdPublish(page) {
  let held;
  await page.route('**/v1/Publish', (route) => (held ? route.continue() : (held = route)));
  return async () => (await eventually(() => held)).continue();
}

/** Shows another asset in the same tab, and waits until its view has replaced the last. */
export async function turnTo(page, name) {
  await page.evaluate((hash) => (location.hash = hash), encodeURIComponent(name));
  await showsAsset(page, name);
}

/** Presses the button that has exactly this name. */
export function press(within, name) {
  return within.getByRole('button', { name, exact: true }).click();
}

/** Waits until the page shows an asset. */
export function showsAsset(page, name) {
  return page.getByRole('heading', { name, exact: true, level: 1 }).waitFor();
}

/** Firefox's driver counts clicks only within one command, and Playwright sends one for each. */
export async function doubleClick(page, x, y) {
  await page.mouse.dblclick(x, y);
  if (!IS_FIREFOX) return;
  await page.evaluate(([clientX, clientY]) => document.elementFromPoint(clientX, clientY)
    .dispatchEvent(new MouseEvent('dblclick', { clientX, clientY, bubbles: true })), [x, y]);
}

/** Drags an element by some pixels, in several steps. `midway` runs before the button is let go. */
export async function drag(page, selector, dx, dy, midway = () => {}) {
  // A view may replace the element at any time, so it is found and measured in one step.
  const { x, y } = await eventually(() => page.evaluate((wanted) => {
    const box = document.querySelector(wanted)?.getBoundingClientRect();
    return box?.width && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }, selector), selector);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 5 });
  await midway();
  await page.mouse.up();
}
