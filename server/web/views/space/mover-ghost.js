// The selected mover as it was before its last change, playing beside the present one.

import { MAIN_CLOCK, resolve } from '../../assets.js';
import { set, svg } from '../../dom.js';
import { openSandbox } from '../../live/sandbox.js';
import { needsOf } from '../../preview.js';
import { bakeCurves, Curve } from './curve.js';
import { placed } from './draw-curves.js';
import { DART } from './draw-movers.js';
import { PacedWork } from './paced-work.js';
import { isInline, pathOf } from './paths.js';
import { pathData } from './polyline.js';
import { addPoses } from './mover-poses.js';

/** @import {Asset, StoredAsset} from '../../messages.js' */

/**
 * An asset and all that it needs, at a revision.
 * @param {import('../view.js').Api} api
 * @param {string} name
 * @param {number} revision
 */
async function fetchWithNeeds(api, name, revision) {
  /** @type {Map<string, StoredAsset>} */
  const found = new Map();
  for (let names = [name, MAIN_CLOCK]; names.length > 0;) {
    /** @type {{assets: StoredAsset[]}} */
    const { assets } = await api.call('Get', { names, moment: { revision } });
    for (const stored of assets) found.set(stored.spec.name, stored);
    names = [...new Set(assets.flatMap(({ spec }) => needsOf(spec)))]
      .filter((need) => !found.has(need));
  }
  return found;
}

export class MoverGhost {
  #dart = svg('path', { class: 'mover-ghost', d: DART });
  #line = svg('path', { class: 'ghost' });
  element = svg('g');
  /** @type {Asset | undefined} */
  #wanted;
  /** @type {{of: Asset, assets: Map<string, StoredAsset>} | undefined} */
  #fetched;
  /**
   * `curve` is its path, if that differs from the present mover's.
   * @type {{of: Asset, evaluator: import('../../live/evaluator.js').Evaluator, curve?: Curve,
   *   assets: StoredAsset[], drawnVersion?: number} | undefined}
   */
  #shown;
  #context;
  #viewport;
  #signal;
  #work;

  /**
   * @param {import('../view.js').ViewContext} context
   * @param {import('./viewport.js').Viewport} viewport
   * @param {AbortSignal} signal
   */
  constructor(context, viewport, signal) {
    this.#context = context;
    this.#viewport = viewport;
    this.#signal = signal;
    this.#work = new PacedWork(() => this.#open(), context.report);
    signal.addEventListener('abort', () => this.#shown?.evaluator.close());
  }

  refresh() {
    const { catalog, ghost, name } = this.#context;
    this.#wanted = catalog.get(name)?.spec.mover && ghost(name);
    this.#work.ask();
  }

  frame() {
    this.#work.frame();
    const { name, time } = this.#context;
    const shown = this.#shown?.of === this.#wanted ? this.#shown : undefined;
    /** @type {Map<string, import('./mover-poses.js').Pose>} */
    const poses = new Map();
    // Its own replica has no other clock than the mover's.
    const clock = time.chosenClock();
    const timeMs = time.scrubbing() || clock ? time.readingMs(clock) : undefined;
    if (shown) addPoses(poses, shown.evaluator, [shown.of], timeMs);
    const pose = poses.get(name);
    if (!shown || !pose) {
      this.element.replaceChildren();
      return;
    }
    if (!this.#dart.isConnected) this.element.append(this.#dart);
    const transform = placed(this.#viewport, pose.value, pose.direction);
    if (this.#dart.getAttribute('transform') !== transform) set(this.#dart, { transform });
    if (!shown.curve?.whole) {
      this.#line.remove();
    } else if (shown.drawnVersion !== this.#viewport.version || !this.#line.isConnected) {
      shown.drawnVersion = this.#viewport.version;
      const d = pathData(shown.curve.whole.positions, this.#viewport);
      this.element.prepend(set(this.#line, { d }));
    }
  }

  async #open() {
    const { api, catalog, ghostRevision, name, time } = this.#context;
    const of = this.#wanted;
    if (!of) return;
    if (this.#fetched?.of !== of) {
      this.#fetched = { of, assets: await fetchWithNeeds(api, name, ghostRevision(name)) };
    }
    const earlier = this.#fetched.assets;
    // It plays by the clocks as they are now.
    const assets = [...earlier.values()].map((stored) => {
      const present = catalog.get(stored.spec.name);
      return stored.spec.clock && present?.spec.clock ? present : stored;
    });
    const then = { get: earlier.get.bind(earlier), all: () => earlier.values(), resolve };
    const path = pathOf(then, earlier.get(name)?.spec);
    const reshaped = path && !isInline(path) &&
      earlier.get(path.name)?.revision !== catalog.get(path.name)?.revision;
    const moved =
      path && (reshaped || path.name !== pathOf(catalog, catalog.get(name)?.spec)?.name);
    const shown = this.#shown?.of === of && Boolean(this.#shown.curve) === Boolean(moved);
    if (shown && this.#shown?.assets.every((each, i) => each === assets[i])) return;
    const evaluator = await openSandbox(assets, time.serverMs);
    const curve = moved ? new Curve(path, { inline: isInline(path) }) : undefined;
    if (curve) await bakeCurves(evaluator.asApi(), [curve], this.#viewport);
    this.#shown?.evaluator.close();
    this.#shown = { of, evaluator, curve, assets };
    if (this.#signal.aborted) evaluator.close();
  }
}
