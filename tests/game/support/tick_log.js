// Records what each machine holds on each tick. JSON keeps a double's bits, but for the sign of 0.

/** It runs in pages too, so it uses nothing from outside. */
function entry(tick, player, { view, ledges, fireflies }) {
  const scripted = JSON.stringify(Object.fromEntries([...ledges, ...fireflies]),
    (_, value) => Object.is(value, -0) ? '-0' : value);
  return { tick, player, revision: view.revision, scripted };
}

/** Starts a log of a page's first prediction of each tick, and returns what reads it. */
export async function logPage(page) {
  await page.evaluate(`window.log = [];
    session.onStep = (...step) => log.push((${entry})(...step))`);
  return async () => JSON.parse(await page.evaluate(() => JSON.stringify(window.log)));
}

/** The game server's logs of a match: for each seat, a Map by tick. */
export function logMatch(match) {
  const logs = [new Map(), new Map()];
  match.onStep = (seat, tick, ...rest) => {
    logs[seat].set(tick, JSON.parse(JSON.stringify(entry(tick, ...rest))));
  };
  return logs;
}
