// The button, the drop and the fields by which a view gets a local picture and its settings.

import { button, html, set } from '../dom.js';
import { NumberField } from '../inspector/controls.js';
import { keepPicture, recallPicture } from './picture-store.js';

/**
 * @typedef {object} Setting
 * @property {string} key
 * @property {string} label
 * @property {number} [min]
 * @property {number} [max]
 * @property {boolean} [whole]
 */

/**
 * @typedef {object} ChooserOptions
 * @property {string} key What the browser remembers it by.
 * @property {string} noun Such as "Picture".
 * @property {Setting[]} fields
 * @property {(image: ImageBitmap) => Record<string, number>} defaults
 * @property {() => void} changed
 */

const TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif', 'image/bmp', 'image/avif'];

/** @param {{type: string}} file */
export const isPicture = ({ type }) => TYPES.includes(type);

export class PictureChooser {
  /** @type {{image: ImageBitmap, file: Blob, settings: Record<string, number>} | undefined} */
  picture;
  button;
  panel = html('div', { class: 'picture-panel', role: 'group', hidden: true });
  #file = html('input', { type: 'file', accept: TYPES.join(), hidden: true });
  #inputs;
  #options;
  #report;

  /**
   * @param {import('../views/view.js').ViewContext} context
   * @param {ChooserOptions} options
   */
  constructor({ host, report }, options) {
    const { key, noun, fields } = options;
    this.#options = options;
    this.#report = report;
    const title = 'Choose an image, or drop one on the view. It stays in this browser.';
    this.button = button({ title }, noun, () => {
      if (this.picture) this.#showPanel(this.panel.hidden);
      else this.#file.click();
    });
    this.#inputs = fields.map((field) => this.#input(field));
    set(this.panel, { 'aria-label': noun }).append(
      ...fields.map(({ label }, i) => html('label', {}, label, this.#inputs[i].element)),
      button({}, 'Replace', () => this.#file.click()),
      button({}, 'Remove', () => this.#remove()),
      this.#file);

    this.#file.addEventListener('change', () => {
      const [file] = this.#file.files ?? [];
      if (file) this.#choose(file);
      this.#file.value = '';
    });
    host.addEventListener('drop', (event) => {
      const files = [...event.dataTransfer?.files ?? []];
      // The page imports a drop that has other files.
      if (files.length === 0 || !files.every(isPicture)) return;
      event.preventDefault();
      event.stopPropagation();
      this.#choose(files[0]);
    });
    recallPicture(key).then(async (kept) => {
      const image = kept && await createImageBitmap(kept.file);
      if (image && !this.picture) this.#show({ ...kept, image });
    }).catch(report);
  }

  /** @param {Setting} setting */
  #input({ key, min, max, whole }) {
    const input = new NumberField(() => (value) => {
      if (!this.picture || value === undefined) return;
      this.picture.settings[key] = value;
      input.show(value);
      this.#options.changed();
      this.#keep();
    });
    input.rules = { integer: whole, least: min, most: max };
    return input;
  }

  /** @param {File} file */
  async #choose(file) {
    const image = await createImageBitmap(file).catch(() => undefined);
    if (!image) {
      this.#report(new Error(`${file.name} is not an image that this browser can read.`));
      return;
    }
    // A new export of the same picture stays where the last was put.
    const old = this.picture;
    const alike = old?.image.width === image.width && old.image.height === image.height;
    this.#show({ file, image, settings: alike ? old.settings : this.#options.defaults(image) });
    this.#showPanel(true);
    this.#keep();
  }

  #remove() {
    this.#show(undefined);
    this.#showPanel(false);
    this.#keep();
  }

  /** @param {PictureChooser['picture']} picture */
  #show(picture) {
    this.picture?.image.close();
    this.picture = picture;
    this.#options.fields.forEach(({ key }, i) => {
      this.#inputs[i].show(picture?.settings[key]);
    });
    this.#options.changed();
  }

  /** @param {boolean} shown */
  #showPanel(shown) {
    this.panel.hidden = !shown;
    set(this.button, { 'aria-pressed': this.picture && String(shown) });
  }

  #keep() {
    const kept = this.picture && { file: this.picture.file, settings: this.picture.settings };
    keepPicture(this.#options.key, kept).catch(() =>
      this.#report(new Error('This browser cannot keep the picture for later.')));
  }
}
