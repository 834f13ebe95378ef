import { JUMP, LEFT, RIGHT } from '../shared/player.js';

const KEYS = new Map(Object.entries({
  ArrowLeft: LEFT, KeyA: LEFT, ArrowRight: RIGHT, KeyD: RIGHT,
  ArrowUp: JUMP, KeyW: JUMP, Space: JUMP,
}));

let held = 0;
let tapped = 0;

addEventListener('keydown', (event) => {
  const key = KEYS.get(event.code);
  if (!key || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  held |= key;
  tapped |= key;
});
addEventListener('keyup', ({ code }) => (held &= ~(KEYS.get(code) ?? 0)));
addEventListener('blur', () => (held = 0));

/** The keys that are down, or have been since the last call. */
export function readKeys() {
  const keys = held | tapped;
  tapped = 0;
  return keys;
}
