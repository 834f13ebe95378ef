import { button, html, isTyping, set, setText } from '../dom.js';
import { icon } from './icons.js';

/** @import {Way} from '../edits/undo.js' */

const WORDS = {
  pending: 'Saving…', unconfirmed: 'Unconfirmed', stored: 'Saved', refused: 'Not saved',
};
const KEYS = { Undo: 'Ctrl+Z', Redo: 'Ctrl+Shift+Z' };

/** What has become of the last edit, and the buttons and keys that undo and redo. */
export class EditStatus {
  #publisher;
  #state = html('span', { id: 'edit-state', role: 'status' });
  #buttons;

  /**
   * @param {HTMLElement} element
   * @param {import('../publisher.js').Publisher} publisher
   */
  constructor(element, publisher) {
    this.#publisher = publisher;
    /** @type {(way: Way, name: 'undo' | 'redo') => HTMLButtonElement} */
    const reverser = (way, name) =>
      button({ 'aria-label': way }, icon(name), () => publisher.undo.reverse(way));
    this.#buttons = { Undo: reverser('Undo', 'undo'), Redo: reverser('Redo', 'redo') };
    element.append(this.#state, this.#buttons.Undo, this.#buttons.Redo);
    publisher.onStatus = () => this.#draw();
    this.#draw();

    addEventListener('beforeunload', (event) => publisher.busy && event.preventDefault());
    let dragging = false;
    for (const type of ['pointerdown', 'pointerup', 'pointercancel', 'pointermove']) {
      addEventListener(type, (event) => {
        dragging = /** @type {PointerEvent} */ (event).buttons !== 0;
      }, { capture: true });
    }
    addEventListener('keydown', (event) => {
      const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
      if ((key !== 'z' && key !== 'y') || isTyping(event.target)) return;
      event.preventDefault();
      if (!dragging) publisher.undo.reverse(key === 'y' || event.shiftKey ? 'Redo' : 'Undo');
    });
  }

  #draw() {
    const { status, undo, busy } = this.#publisher;
    setText(this.#state, status ? WORDS[status.state] : '');
    const asking = busy && status?.state === 'unconfirmed' ? '\nNo answer yet. Asking again.' : '';
    set(this.#state, { 'data-state': status?.state, title: status && status.note + asking });
    for (const way of /** @type {Way[]} */ (['Undo', 'Redo'])) {
      const next = undo.next(way);
      const title = `${way}${next ? `: ${next}` : ''} (${KEYS[way]})`;
      set(this.#buttons[way], { title, disabled: !next });
    }
  }
}
