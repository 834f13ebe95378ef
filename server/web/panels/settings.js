import { html, set } from '../dom.js';
import { NumberField } from '../inspector/controls.js';

const DEFAULT_AUTHOR = 'viewer';
const DEFAULT_BLEND_MS = 300;
const LONGEST_BLEND_MS = 600_000;
const AUTHOR_KEY = 'curvecast.author';
const BLEND_KEY = 'curvecast.blend';

/** @param {string} key */
function recall(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @type {(key: string, value: string) => void} */
function remember(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    // A browser's settings may forbid storage. The value then lasts as long as the page.
  }
}

/** What goes with each edit. The lengths keep any text within the server's limits in bytes. */
export class Settings {
  #author = html('input', { id: 'author', placeholder: DEFAULT_AUTHOR, maxlength: 80 });
  #blend = new NumberField(() => (blendMs) => {
    this.#blend.show(blendMs ?? 0);
    remember(BLEND_KEY, String(blendMs ?? 0));
  });
  #note = html('input', { id: 'note', placeholder: 'Why, for the history', maxlength: 1000 });
  /** Off in each new page, since it changes what others see before the button is let go. */
  #live = html('input', { id: 'live', type: 'checkbox' });

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#author.value = recall(AUTHOR_KEY) ?? '';
    this.#author.addEventListener('input', () => remember(AUTHOR_KEY, this.#author.value));
    const blend = set(this.#blend.element, {
      id: 'blend',
      title: 'How long movers and tracks take to glide to an edit. 0 makes them jump.',
    });
    this.#blend.rules = { optional: true, least: 0, most: LONGEST_BLEND_MS };
    this.#blend.show(Number(recall(BLEND_KEY) ?? DEFAULT_BLEND_MS) || 0);
    element.append(
      html('h2', {}, 'Your edits', html('label',
        { title: 'Publish while you drag, so that running games follow the pointer' },
        this.#live, 'Live dragging')),
      html('div', { class: 'fields' },
        html('label', { for: 'author' }, 'Author'), this.#author,
        html('label', { for: 'blend' }, 'Blend ms'), blend,
        html('label', { for: 'note' }, 'Note'), this.#note));
  }

  author() {
    return this.#author.value.trim() || DEFAULT_AUTHOR;
  }

  blendMs() {
    return this.#blend.value ?? 0;
  }

  liveDragging() {
    return this.#live.checked;
  }

  note() {
    return this.#note.value.trim();
  }
}
