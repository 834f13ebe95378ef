// How far an edit has put a mover off its timetable.

import { clockOf } from '../../assets.js';

/**
 * @param {import('../view.js').ViewContext} context
 * @param {import('../../messages.js').Asset | undefined} mover
 * @returns {number} What is added to its clock's reading. A seek since the edit makes that 0.
 */
export function phaseMs({ catalog, evaluator, time }, mover) {
  const stored = mover && catalog.get(mover.name);
  const clock = time.chosenClock();
  if (stored && clock && catalog.get(clock)) {
    const request = { names: [stored.spec.name], moment: { clock } };
    return evaluator().call('Get', request).assets[0].state?.phase_ms ?? 0;
  }
  if (!stored?.state) return 0;
  const run = Number(catalog.get(clockOf(catalog, stored.spec))?.run ?? 0);
  return run === 0 || run < Number(stored.edit?.revision ?? 0) ? stored.state.phase_ms : 0;
}
