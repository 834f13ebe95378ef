// The buttons that aim the viewport, and the choice of what a camera follows.

import { html, set, setText } from '../../dom.js';
import { GROUP } from './contents.js';
import { chooseYDown, chosenYDown } from './kept-viewport.js';

/** @typedef {import('./contents.js').Contents} Contents */

/** @type {Record<string, [number, number]>} Yaw and pitch. */
const AIMS = {
  'Y up': [0, 0],
  'Y down': [0, Math.PI],
  Top: [0, Math.PI / 2],
  Side: [0, 0],
  Orbit: [0.6, 0.5],
};

/** @param {Contents} contents */
function aimsFor({ dimensions }) {
  if (dimensions === 1) return [];
  return dimensions === 2 ? ['Y up', 'Y down'] : ['Top', 'Side', 'Orbit'];
}

export class Toolbar {
  element = html('div', { class: 'toolbar' });
  hint = html('p', { class: 'hint' });
  /** Where the buttons of the tools go. */
  tools = html('span', { class: 'aims' });
  /** A key of AIMS. */
  aim = '';
  #follow = html('select', { 'aria-label': 'Mover to follow' });
  #aims = html('span', { class: 'aims' });
  #defaultAim = '';
  #followable = '';
  #usualHint = '';
  #name;
  #viewport;
  #fit;

  /**
   * @param {string} name The view's asset.
   * @param {import('./viewport.js').Viewport} viewport
   * @param {() => void} fit
   * @param {(mover: string) => void} follow
   */
  constructor(name, viewport, fit, follow) {
    this.#name = name;
    this.#viewport = viewport;
    this.#fit = fit;
    const button = html('button', { title: 'Fit to the view (F)' }, 'Fit');
    button.addEventListener('click', fit);
    this.#follow.addEventListener('change', () => follow(this.#follow.value));
    this.element.append(button, this.#aims, this.tools, this.#follow);
  }

  /** @param {Contents} contents */
  refresh(contents) {
    const { dimensions, rig, followable, followed, lead, path } = contents;
    const yDown = chosenYDown(this.#name) ?? contents.yDown;
    const aim = dimensions > 2 ? 'Orbit' : dimensions === 2 && yDown ? 'Y down' : 'Y up';
    if (`${dimensions} ${aim}` !== this.#defaultAim) {
      this.#defaultAim = `${dimensions} ${aim}`;
      this.#aims.replaceChildren(...aimsFor(contents).map((name) => this.#aimButton(name)));
      this.#take(aim);
    }

    const names = followable.map((asset) => asset.name);
    if (rig?.framing && names.length > 1) names.unshift(GROUP);
    if (names.join('\n') !== this.#followable) {
      this.#followable = names.join('\n');
      const options = names.map((value) =>
        html('option', { value }, value === GROUP ? 'Frame the group' : `Follow ${value}`));
      const prompt = html('option', { value: '', hidden: true }, 'Follow…');
      this.#follow.replaceChildren(prompt, ...options);
    }
    this.#follow.hidden = names.length === 0;
    this.#follow.value = followed.length > 1 ? GROUP : (lead?.name ?? '');

    let hints = ['Double-click adds a point', 'Ctrl-drag selects', 'Shift locks an axis'];
    if (path?.route) hints = ['A route has the shape of its splines', 'click one to edit it'];
    if (rig) hints = [lead ? 'Drag to pan' : 'No 2D mover is followed', 'wheel to zoom'];
    if (dimensions > 2) hints.push('Shift-drag or right-drag to orbit');
    if (dimensions > 3) hints.push('w is not shown');
    this.#usualHint = hints.join(' · ');
    this.tools.hidden = Boolean(rig);
  }

  /** @param {string} [text] In place of the usual one. */
  showHint(text = this.#usualHint) {
    setText(this.hint, text);
  }

  /** @param {import('./viewport.js').Viewport} other Of a view with as many dimensions. */
  lookAs({ yaw, pitch, centre, scale }) {
    const aim = [...this.#aims.children].map(({ textContent }) => textContent ?? '')
      .find((name) => AIMS[name][0] === yaw && AIMS[name][1] === pitch);
    this.#take(aim ?? this.aim, [yaw, pitch]);
    Object.assign(this.#viewport, { centre, scale });
  }

  /** @param {number[]} pixels */
  orbit([x, y]) {
    const pitch = Math.min(Math.max(this.#viewport.pitch + y / 200, -Math.PI / 2), Math.PI / 2);
    this.#take('Orbit', [this.#viewport.yaw - x / 200, pitch]);
  }

  /** @param {string} name */
  #aimButton(name) {
    const button = html('button', {}, name);
    button.addEventListener('click', () => {
      this.#take(name);
      if (name.startsWith('Y')) chooseYDown(this.#name, name === 'Y down');
      else this.#fit();
    });
    return button;
  }

  /** @param {string} aim */
  #take(aim, angles = AIMS[aim]) {
    this.aim = aim;
    this.#viewport.turn(...angles);
    for (const button of this.#aims.children) {
      set(button, { 'aria-pressed': String(button.textContent === aim) });
    }
  }
}
