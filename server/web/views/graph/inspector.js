// The fields of the selected key.

import { html } from '../../dom.js';
import { setTime } from './keys.js';

/** @typedef {import('../../messages.js').Interp} Interp */
/** @typedef {import('../../messages.js').Track} Track */

const INTERPS = ['LINEAR', 'STEP', 'EASED', 'CUBIC', 'HERMITE'];
const EASES = 'QUAD CUBIC QUART QUINT SINE EXPO CIRC BACK ELASTIC BOUNCE'
  .split(' ')
  .flatMap((family) => [`${family}_IN`, `${family}_OUT`, `${family}_IN_OUT`]);

/**
 * @param {number} series
 * @param {number} count How many values a key has.
 */
export function seriesName(series, count) {
  return count === 1 ? 'value' : 'xyzw'[series];
}

/**
 * An enum's value for people to read.
 * @param {string} name
 */
export function enumText(name) {
  return name.toLowerCase().replaceAll('_', ' ');
}

/** @param {import('./editor.js').Editor} editor */
export function createInspector(editor) {
  /** @type {Element | undefined} The field whose text has been changed but not yet entered. */
  let typedIn;

  /**
   * @param {string} name
   * @param {string[] | undefined} options Without them, it is a number.
   * @param {(track: Track, index: number, text: string) => void} change
   */
  function field(name, options, change) {
    const choices = options?.map((value) => html('option', { value }, enumText(value)));
    const control = choices
      ? html('select', { name }, ...choices)
      : html('input', { name, type: 'number', step: 'any', required: true });
    const caption = html('span', { class: 'muted' }, name);
    control.addEventListener('input', () => (typedIn = control));
    control.addEventListener('blur', () => (typedIn = undefined));
    control.addEventListener('change', () => {
      const text = control.value;
      typedIn = undefined;
      if (control.validity.valid) editor.changeSelected((track, i) => change(track, i, text));
      else update();
    });
    const label = html('label', {}, caption, control);
    /** @param {string | number | undefined} value Undefined hides the field. */
    const show = (value) => {
      label.hidden = value === undefined;
      const text = String(value ?? '');
      if (control !== typedIn && control.value !== text) control.value = text;
    };
    return { label, caption, show };
  }

  const title = html('strong');
  const time = field('time_ms', undefined, (track, i, text) => setTime(track, i, Number(text)));
  const values = [0, 1, 2, 3].map((series) =>
    field(`value_${series}`, undefined, ({ keys }, i, text) => {
      keys[i].value[series] = Number(text);
    }),
  );
  const interp = field('interp', INTERPS, ({ keys }, i, text) => {
    keys[i].interp = /** @type {Interp} */ (text);
    keys[i].ease = text === 'EASED' ? 'SINE_IN_OUT' : 'NONE';
  });
  const ease = field('ease', EASES, ({ keys }, i, text) => {
    keys[i].ease = text;
  });
  const labels = [time, ...values, interp, ease].map(({ label }) => label);
  const element = html('div', { class: 'key-inspector', hidden: true }, title, ...labels);

  function update() {
    const key = editor.selected === undefined ? undefined : editor.track.keys[editor.selected];
    element.hidden = !key;
    if (!key) return;
    title.textContent = `Key ${editor.selected}`;
    time.show(key.time_ms);
    for (const [series, { caption, show }] of values.entries()) {
      caption.textContent = seriesName(series, key.value.length);
      show(key.value[series]);
    }
    interp.show(key.interp);
    ease.show(key.interp === 'EASED' ? key.ease : undefined);
  }

  return { element, update };
}
