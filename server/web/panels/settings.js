import { html } from '../dom.js';

const DEFAULT_AUTHOR = 'viewer';
const DEFAULT_BLEND_MS = 300;
const LONGEST_BLEND_MS = 600_000;

/**
 * Keeps an input's value across visits, where the browser allows storage.
 * @param {string} key
 * @param {HTMLInputElement} input
 */
function remembered(key, input) {
  try {
    input.value = localStorage.getItem(key) ?? input.value;
    input.addEventListener('input', () => localStorage.setItem(key, input.value));
  } catch {
    // The value then lasts as long as the page.
  }
  return input;
}

/** What goes with each edit. The lengths keep any text within the server's limits in bytes. */
export class Settings {
  #author = remembered('curvecast.author',
    html('input', { id: 'author', placeholder: DEFAULT_AUTHOR, maxlength: 80 }));
  #blend = remembered('curvecast.blend', html('input', {
    id: 'blend', type: 'number', min: 0, max: LONGEST_BLEND_MS, step: 50, value: DEFAULT_BLEND_MS,
    title: 'How long movers and tracks take to glide to an edit. 0 makes them jump.',
  }));
  #note = html('input', { id: 'note', placeholder: 'Why, for the history', maxlength: 1000 });
  /** Off in each new page, since it changes what others see before the button is let go. */
  #live = html('input', { id: 'live', type: 'checkbox' });

  /** @param {HTMLElement} element */
  constructor(element) {
    element.append(
      html('h2', {}, 'Your edits', html('label',
        { title: 'Publish while you drag, so that running games follow the pointer' },
        this.#live, 'Live dragging')),
      html('div', { class: 'fields' },
        html('label', { for: 'author' }, 'Author'), this.#author,
        html('label', { for: 'blend' }, 'Blend ms'), this.#blend,
        html('label', { for: 'note' }, 'Note'), this.#note));
  }

  author() {
    return this.#author.value.trim() || DEFAULT_AUTHOR;
  }

  /** A value out of range is left for the server to refuse, which says why. */
  blendMs() {
    return this.#blend.value === '' ? 0 : this.#blend.valueAsNumber;
  }

  liveDragging() {
    return this.#live.checked;
  }

  note() {
    return this.#note.value.trim();
  }
}
