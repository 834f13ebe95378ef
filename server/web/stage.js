// The middle of the page: the selected asset's view, or a word on why there is none.

import { kindOf } from './assets.js';
import { html } from './dom.js';

/** @import {Catalog} from './catalog.js' */
/** @import {Kind} from './messages.js' */
/** @import {CreateView, View, ViewContext} from './views/view.js' */

const loadSpace = async () => (await import('./views/space/space.js')).createSpaceView;

/** @type {Record<Kind, () => Promise<CreateView>>} */
const LOADERS = {
  spline: loadSpace,
  mover: loadSpace,
  camera_rig: loadSpace,
  track: async () => (await import('./views/graph/track.js')).createTrackView,
  frame_track: async () => (await import('./views/graph/frames.js')).createFramesView,
  clock: async () => (await import('./views/clock.js')).createClockView,
};

/** @param {string} name The asset asked for, or empty. */
function placeholder(name) {
  if (name) {
    return html('div', { class: 'placeholder' },
      html('h2', {}, 'No asset is named ', html('code', {}, name)),
      html('p', {}, 'It will appear here as soon as it is published. If it was deleted, the ',
        'history can restore it.'));
  }
  return html('div', { class: 'placeholder' },
    html('h2', {}, 'Nothing here yet'),
    html('p', {}, 'Publish a file, or a folder on every save. It will appear here at once.'),
    html('pre', {}, 'curvecast put examples/heron_ring.csv --closed\n',
      'curvecast push my-levels --watch'));
}

export class Stage {
  #element;
  #shared;
  /** What the view was made for. */
  #identity = '';
  /** @type {View | undefined} */
  #view;

  /**
   * @param {HTMLElement} element
   * @param {Omit<ViewContext, 'host' | 'name'> & {catalog: Catalog}} shared
   */
  constructor(element, shared) {
    this.#element = element;
    this.#shared = shared;
  }

  /**
   * Brings the view up to date, or replaces it if it is for another asset, kind or store.
   * @param {string} name
   */
  show(name) {
    const { catalog, describe, report } = this.#shared;
    const stored = catalog.get(name);
    const kind = stored && kindOf(stored.spec);
    const identity = `${catalog.epoch} ${kind} ${name}`;
    if (identity === this.#identity) {
      this.#view?.refresh();
      return;
    }
    this.#identity = identity;
    this.#view?.dispose();
    this.#view = undefined;
    describe([]);
    const host = kind ? html('div', { class: 'host' }) : placeholder(name);
    this.#element.replaceChildren(host);
    if (!kind) return;
    this.#open(kind, name, host).catch((error) => {
      report(error);
      reportError(error);
    });
  }

  frame() {
    this.#view?.frame();
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   * @param {HTMLElement} host
   */
  async #open(kind, name, host) {
    const create = await LOADERS[kind]();
    if (!host.isConnected) return;
    this.#view = create({
      ...this.#shared,
      host,
      name,
      // A view that is gone may still hear from a request of its own.
      describe: (facts) => host.isConnected && this.#shared.describe(facts),
      report: (error) => host.isConnected && this.#shared.report(error),
    });
    this.#view.refresh();
  }
}
