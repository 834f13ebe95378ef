import { kindOf, MAIN_CLOCK } from '../assets.js';
import { button, html } from '../dom.js';
import { dollyFields, rigFields } from '../inspector/camera-fields.js';
import { Form } from '../inspector/form.js';
import { moverFields } from '../inspector/mover-fields.js';
import { pointFields, routeFields, splineFields } from '../inspector/path-fields.js';
import {
  frameTrackFields, keyFields, sequenceFields, trackFields,
} from '../inspector/timed-fields.js';

/** @import {Fields} from '../inspector/fields.js' */
/** @import {Kind} from '../messages.js' */
/** @import {Item, ViewContext} from '../views/view.js' */

/** @type {Record<Kind, (fields: Fields, listsItems: boolean) => void>} */
const KIND_FIELDS = {
  spline: splineFields,
  route: routeFields,
  mover: moverFields,
  track: trackFields,
  frame_track: frameTrackFields,
  camera_rig: rigFields,
  dolly: dollyFields,
  sequence: sequenceFields,
  clock: () => {},
};

/** The fields of the selected point or key, and those of the selected asset. */
export class Inspector {
  #element;
  #name = '';
  /** @type {Item | undefined} */
  #item;
  #itemId = '';
  #itemForm;
  #assetForm;
  #actions;

  /**
   * @param {HTMLElement} element
   * @param {import('../inspector/form.js').FormPage} page
   * @param {import('./asset-actions.js').AssetActions} actions
   */
  constructor(element, page, actions) {
    this.#element = element;
    this.#itemForm = new Form(page);
    this.#assetForm = new Form(page);
    this.#actions = [
      button({}, 'Duplicate', () => actions.duplicate(this.#name)),
      button({ class: 'writes' }, 'Rename', () => actions.rename(this.#name)),
      button({ class: 'writes' }, 'Delete', () => actions.remove(this.#name)),
    ];
    element.append(html('div', { class: 'actions' }, ...this.#actions),
      this.#itemForm.element, this.#assetForm.element);
  }

  /** @type {ViewContext['inspect']} */
  inspect = (item) => {
    const id = item ? `${item.list} ${item.index} ${item.name}` : '';
    if (id === this.#itemId) return;
    this.#itemId = id;
    if (item?.list) {
      this.#assetForm.reveal(item.list, item.index);
      return;
    }
    this.#item = item;
    this.#draw();
    if (item) this.#element.parentElement?.scrollTo(0, 0);
  };

  /**
   * @param {string} name
   * @param {boolean} exists
   */
  show(name, exists) {
    if (name !== this.#name) this.#element.parentElement?.scrollTo(0, 0);
    this.#name = name;
    this.#element.hidden = !exists && !this.#assetForm.typed && !this.#itemForm.typed;
    for (const action of this.#actions) action.disabled = name === MAIN_CLOCK;
    this.#draw();
  }

  #draw() {
    const item = this.#item;
    // A view drops its selection when points come or go, which must not end someone's typing.
    if (item || !this.#itemForm.typed) {
      this.#itemForm.show(item?.name ?? '', (asset) => item && this.#itemFields(asset, item));
    }
    this.#assetForm.show(this.#name, (asset) => {
      const kind = kindOf(asset.sheet.spec);
      if (item) asset.heading(this.#name);
      KIND_FIELDS[kind](asset.at(kind), item?.name !== this.#name);
      asset.heading('Labels');
      asset.map('labels', 'label', 'text');
      if (asset.value.source) asset.text('source', 'Source file');
    });
  }

  /**
   * @param {Fields} asset
   * @param {Item} item
   */
  #itemFields(asset, { name, index }) {
    const { spline, track } = asset.sheet.spec;
    const of = name === this.#name ? '' : ` of ${name}`;
    if (spline?.points[index]) {
      asset.heading(`Point ${index}${of}`);
      pointFields(asset.at('spline'), index);
    } else if (track?.keys[index]) {
      asset.heading(`Key ${index}${of}`);
      keyFields(asset.at('track'), index);
    }
  }
}
