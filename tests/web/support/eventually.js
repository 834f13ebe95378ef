import { setTimeout } from 'node:timers/promises';

/** Generous, since it is only ever waited out by a test that fails. */
export const PATIENCE_MS = 60_000;

/**
 * Asks until the answer is truthy, and returns it. `what` is text for the failure, or gives it.
 */
export async function eventually(ask, what = String(ask)) {
  const deadline = performance.now() + PATIENCE_MS;
  while (performance.now() < deadline) {
    const answer = await ask();
    if (answer) return answer;
    await setTimeout(20);
  }
  throw new Error(`Gave up waiting for ${typeof what === 'function' ? what() : what}`);
}
