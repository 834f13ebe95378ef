// A clock: its reading, and the assets that play by it.

import { clockOf, timingOf } from '../assets.js';
import { html, setText } from '../dom.js';
import { brief } from '../numbers.js';
import { formatInstant, formatReading } from '../time-text.js';
import { linkTo } from '../selection.js';

const MOST_LISTED = 40;

/** @type {import('./view.js').CreateView} */
export function createClockView({ host, name, catalog, time, describe }) {
  const reading = html('div', { class: 'clock-reading' });
  const pace = html('p');
  const players = html('div', { class: 'clock-players' });
  host.append(html('div', { class: 'placeholder' }, reading, pace, players));

  return {
    refresh() {
      const names = [...catalog.all()]
        .filter(({ spec }) => timingOf(spec) ?? spec.dolly)
        .filter(({ spec }) => clockOf(catalog, spec) === name)
        .map(({ spec }) => spec.name);
      players.replaceChildren(
        ...names.slice(0, MOST_LISTED).map((each) => html('a', { href: linkTo(each) }, each)),
        names.length > MOST_LISTED ? `and ${names.length - MOST_LISTED} more` : '');
      const state = catalog.get(name)?.state?.clock;
      describe(!state ? [] : [
        ['Rate', `${brief(state.rate)}×${state.paused ? ', paused' : ''}`],
        ['Last set', formatInstant(state.anchor_server_ms)],
        ['Read then', formatReading(state.anchor_time_ms)],
        ['Assets', String(names.length)],
      ]);
    },
    frame() {
      const rate = time.rate(name);
      setText(reading, formatReading(time.readingMs(name)));
      setText(pace, rate === 0 ? 'Paused' : `Running at ${brief(rate)}×`);
    },
    dispose() {},
  };
}
