// The middle of the page: the selected asset's view, or a word on why there is none.

import { kindOf } from './assets.js';
import { html } from './dom.js';
import { createClockView } from './views/clock.js';
import { createFramesView } from './views/graph/frames.js';
import { createSequenceView } from './views/graph/sequence.js';
import { createTrackView } from './views/graph/track.js';
import { createSpaceView } from './views/space/space.js';

/** @import {Catalog} from './catalog.js' */
/** @import {Kind} from './messages.js' */
/** @import {CreateView, View, ViewContext} from './views/view.js' */

/** @type {Record<Kind, CreateView>} */
const VIEWS = {
  spline: createSpaceView,
  route: createSpaceView,
  mover: createSpaceView,
  dolly: createSpaceView,
  camera_rig: createSpaceView,
  track: createTrackView,
  frame_track: createFramesView,
  sequence: createSequenceView,
  clock: createClockView,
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
    html('p', {}, 'Press New, or drop a file here to import it.'),
    html('p', {}, 'Or publish a file, or a folder on every save:'),
    html('pre', {}, 'curvecast put examples/heron_ring.closed.csv\n',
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
    this.#shared.preview([]);
    describe([]);
    this.#shared.inspect(undefined);
    this.#shared.playsBy(undefined);
    const host = kind ? html('div', { class: 'host' }) : placeholder(name);
    this.#element.replaceChildren(host);
    if (!kind) return;
    this.#view = VIEWS[kind]({
      ...this.#shared,
      host,
      name,
      // A view that is gone may still hear from a request of its own.
      describe: (facts) => host.isConnected && describe(facts),
      preview: (specs) => host.isConnected && this.#shared.preview(specs, name),
      report: (error) => host.isConnected && report(error),
    });
    this.#view.refresh();
  }

  frame() {
    this.#view?.frame();
  }
}
