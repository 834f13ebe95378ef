import { authorization } from '../token.js';
import { Feed } from './feed.js';

/** @import {Listener} from './feed.js' */

/**
 * With no worker to share, a page has its own watch, but only while it can be seen.
 * @param {Listener} listener
 */
function watchAlone(listener) {
  const feed = new Feed();
  feed.join(listener);
  let running = new AbortController();
  const follow = () => {
    running.abort();
    running = new AbortController();
    if (!document.hidden) feed.run(running.signal);
  };
  document.addEventListener('visibilitychange', follow);
  follow();
}

/**
 * Tells `listener` of the catalog, its changes and the connection, for as long as the page lives.
 * @param {Listener} listener
 */
export function connect(listener) {
  // Tabs with different tokens see different catalogs, so they cannot share a watch.
  if (authorization().Authorization) {
    watchAlone(listener);
    return;
  }
  let worker;
  try {
    worker = new SharedWorker('/live/worker.js', { type: 'module', name: 'Curvecast watch' });
  } catch {
    watchAlone(listener);
    return;
  }
  const { port } = worker;
  worker.onerror = () => watchAlone(listener);
  port.onmessage = (event) => listener(event.data);
  addEventListener('pagehide', () => {
    port.postMessage('leave');
    // The back button may bring this very page back.
    addEventListener('pageshow', () => connect(listener), { once: true });
  }, { once: true });
}
