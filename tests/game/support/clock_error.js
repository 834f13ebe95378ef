// Measures a page's clock against true server time.
//
// Curvecast and the page share this machine's steady clock, so true server time is the page's
// performance.now() plus a constant. Probes that bypass the slow network bracket that constant,
// since each arrives after it is sent and leaves before it is received.

import { eventually } from '../../web/support/eventually.js';

/**
 * Starts measuring, with Curvecast's own address. Returns a function that gives, in milliseconds,
 * the `median` and `worst` error since, which are each within `doubt`, and the least bound that
 * the replica has `claimed`. That stops the page drawing, for a last few probes that are quick.
 */
export async function measureClock(page, url) {
  const measure = await page.evaluateHandle((url) => {
    const { replica } = window.session.stage;
    const measure = { least: -Infinity, most: Infinity, claimed: Infinity, offsets: [], count: 0 };
    const socket = new WebSocket(`${url.replace('http', 'ws')}/v1/sync`);
    socket.binaryType = 'arraybuffer';
    let sentMs;
    const probe = () => {
      const [serverMs, claimed] = [replica.nowMs(), replica.clockErrorMs()];
      sentMs = performance.now();
      // A second reading shows that the page was not interrupted in between.
      if (replica.nowMs() - serverMs < 0.25) measure.offsets.push(serverMs - sentMs);
      measure.claimed = Math.min(measure.claimed, claimed);
      socket.send(new Uint8Array([0x1a, 0]));  // SyncRequest {probe {}}
    };
    socket.onopen = probe;
    socket.onmessage = ({ data }) => {
      const reply = new DataView(data);  // SyncResponse {probe {receive_ms, send_ms}}
      measure.least = Math.max(measure.least, reply.getFloat64(12, true) - performance.now());
      measure.most = Math.min(measure.most, reply.getFloat64(3, true) - sentMs);
      measure.count++;
      setTimeout(probe, 20);
    };
    return measure;
  }, url);

  return async () => {
    await measure.evaluate((measure) => {
      window.requestAnimationFrame = () => 0;
      measure.count = 0;
    });
    await eventually(() => measure.evaluate(({ count }) => count > 25));
    const { least, most, claimed, offsets } = await measure.jsonValue();
    const errors = offsets.map((ms) => Math.abs(ms - (least + most) / 2)).sort((a, b) => a - b);
    return {
      median: errors[errors.length >> 1], worst: errors.at(-1), doubt: (most - least) / 2 + 0.25,
      claimed,
    };
  };
}
