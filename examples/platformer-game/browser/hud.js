// The text over the game.

/** @import {World} from '../shared/world.js' */
/** @import {Session} from './session.js' */

/** @type {(id: string, text: string) => void} */
export function show(id, text) {
  const element = /** @type {HTMLElement} */ (document.getElementById(id));
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(session: Session, world: World) => void} */
export function showProgress({ caught, player, seats, stage }, { view, level, fireflies }) {
  const count = [...fireflies.keys()].filter((name) => caught.has(name)).length;
  const seconds = Math.max(0, Math.floor(view.timeMs / 1000));
  show('fireflies', '●'.repeat(count) + '○'.repeat(fireflies.size - count));
  show('time', `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`);
  show('match', `${stage.clock} · revision ${view.revision}`);
  const things = level.islands.get(player?.on ?? '')?.things ?? [];
  if (!level.islands.has(level.start)) {
    show('hint', `Curvecast has no ${level.start} to start on. Push the level.`);
  } else if (count === fireflies.size) {
    show('hint', 'The lighthouse is lit! Now drag a path in the viewer, and ride it.');
  } else if (things.some(({ kind }) => kind === 'switch')) {
    show('hint', 'The pink switch starts the lift.');
  } else if (count === 0) {
    show('hint', '← → to run, Space to jump. Catch the fireflies to light the lighthouse.' +
      (seats.includes(null) ? '\nOpen this page again for a second player.' : ''));
  } else {
    show('hint', '');
  }
}
