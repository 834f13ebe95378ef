// The SharedWorker that holds a browser's one watch. A browser opens at most six connections to a
// host, so with a watch in each tab, the sixth would leave none for requests.

import { Feed } from './feed.js';

const feed = new Feed();
feed.run(new AbortController().signal);

self.addEventListener('connect', (event) => {
  const [port] = /** @type {MessageEvent} */ (event).ports;
  /** @type {import('./feed.js').Listener} */
  const tell = (news) => port.postMessage(news);
  // A page's only message is its farewell.
  port.onmessage = () => feed.leave(tell);
  feed.join(tell);
});
