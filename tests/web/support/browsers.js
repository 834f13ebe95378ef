// Starts Chromium, or Firefox if CURVECAST_BROWSER is "firefox".

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

import playwright from 'playwright-core';

export const IS_FIREFOX = process.env.CURVECAST_BROWSER === 'firefox';

const DISABLED_FEATURES = [
  // Each window would load its address bar's own web pages, which costs more than the viewer does.
  'WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'PreloadTopChromeWebUI',
  'InitialWebUI', 'SpareRendererForSitePerProcess',
  // This list replaces Playwright's own, so it must keep these off too.
  'AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'DialMediaRouteProvider',
  'GlobalMediaControls', 'HttpsUpgrades', 'LensOverlay', 'MediaRouter', 'OptimizationHints',
  'PaintHolding', 'RenderDocument', 'Translate',
];

function findProgram(name, variable) {
  const path = process.env[variable] ??
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);
  assert.ok(path, `There is no ${name} on PATH. Install it, or name it in ${variable}.`);
  return path;
}

/** Playwright's `firefox` needs a patched build. This driver speaks WebDriver BiDi to any. */
function launchFirefox() {
  return playwright._bidiFirefox.launch({
    executablePath: findProgram('firefox-esr', 'FIREFOX'),
    // With no names to look up and no proxy, it reaches only the test's own server.
    firefoxUserPrefs: { 'network.dns.disabled': true, 'network.proxy.type': 0 },
  });
}

export function launch() {
  if (IS_FIREFOX) return launchFirefox();
  return playwright.chromium.launch({
    executablePath: findProgram('chromium', 'CHROMIUM'),
    args: [
      '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync', '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      `--disable-features=${DISABLED_FEATURES.join(',')}`,
    ],
  });
}
