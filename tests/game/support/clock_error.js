/**
 * How far a page's replica is ahead of true server time, as [least, most] in milliseconds, and the
 * bound that the replica claims. It probes `url`, which must not be the slow network's. A probe
 * arrives after it is sent and leaves before it is received, so the two sides hold on any route.
 */
export function bracketClock(page, url) {
  return page.evaluate((url) => {
    const { replica } = window.session.stage;
    let [least, most] = [-Infinity, Infinity];
    for (const endMs = performance.now() + 200; performance.now() < endMs;) {
      // It is synchronous so that no frame is drawn between the reply and the second reading.
      const probe = new XMLHttpRequest();
      probe.open('POST', `${url}/v1/Probe`, false);
      probe.setRequestHeader('Content-Type', 'application/json');
      const sentMs = replica.nowMs();
      probe.send('{}');
      const receivedMs = replica.nowMs();
      const reply = JSON.parse(probe.responseText);
      least = Math.max(least, sentMs - reply.receive_ms);
      most = Math.min(most, receivedMs - reply.send_ms);
    }
    return { least, most, claimed: replica.clockErrorMs() };
  }, url);
}
