import { MAIN_CLOCK } from '../assets.js';
import { button, html, set } from '../dom.js';
import { ChoiceField } from '../inspector/controls.js';
import { brief } from '../numbers.js';
import { formatReading, parseReading } from '../time-text.js';
import { icon } from './icons.js';
import { Ruler } from './ruler.js';

/** @import {ClockChange} from '../messages.js' */
/** @import {Publisher} from '../publisher.js' */
/** @import {Time} from '../time.js' */
/** @import {Notices} from './notices.js' */

const RATES = [0.1, 0.25, 0.5, 1, 2, 4];

/**
 * Play, pause, seek and rate. They act on the shared clock, one revision each, unless the page is
 * scrubbing: then they act on its own.
 */
export class Transport {
  #page;
  #play = button({ class: 'play' }, '', () => {
    const paused = !this.#page.time.intended(this.#clock).paused;
    this.#change({ paused }, paused ? 'Pause' : 'Resume');
  });
  #reading = html('input', {
    class: 'reading', 'aria-label': 'Time', title: 'Type a time and press Enter to seek',
  });
  #rate = new ChoiceField(
    () => (rate) => this.#change({ rate: Number(rate) }, `Set the rate to ${rate}`));
  #clocks = html('select', { 'aria-label': 'Clock', title: 'The clock to play by and to control' });
  #mode = html('span', { class: 'mode', role: 'status' });
  #localActions;
  #ruler;
  #clock = MAIN_CLOCK;
  #assetClock = MAIN_CLOCK;
  /** What the controls and the list of clocks show, so that they change only when they must. */
  #drawn = { controls: '', clocks: '' };

  /**
   * @param {HTMLElement} element
   * @param {{time: Time, publisher: Publisher, notices: Notices}} page
   */
  constructor(element, page) {
    this.#page = page;
    this.#ruler = new Ruler(page.time.scrubTo);
    this.#localActions = html('span', { class: 'local-actions', hidden: true },
      button({ title: 'Seek the shared clock to this time' }, 'Seek everyone',
        () => this.#seekEveryone()),
      button({ class: 'primary' }, 'Back to live', () => page.time.backToLive()));
    const rewind = button({ 'aria-label': 'Seek to 0', title: 'Seek to 0' }, icon('rewind'),
      () => this.#seek(0));
    element.append(
      html('div', { class: 'controls' }, rewind, this.#play, this.#reading,
        set(this.#rate.element, { 'aria-label': 'Rate', title: 'Rate' }),
        this.#clocks, this.#mode, this.#localActions),
      this.#ruler.element);

    this.#clocks.addEventListener('change', () => (this.#clock = this.#clocks.value));
    this.#reading.addEventListener('focus', () => this.#reading.select());
    this.#reading.addEventListener('keydown', ({ key }) => {
      if (key === 'Enter') this.#seekToTyped();
      if (key === 'Escape') this.#reading.blur();
    });
  }

  /** @param {string} assetClock The selected asset's. Another may be chosen until it changes. */
  show(assetClock) {
    const names = this.#page.time.clockNames();
    if (assetClock !== this.#assetClock || !names.includes(this.#clock)) this.#clock = assetClock;
    this.#assetClock = assetClock;
    const clocks = names.join('\n');
    if (clocks !== this.#drawn.clocks) {
      this.#clocks.replaceChildren(...names.map((name) => html('option', { value: name }, name)));
    }
    this.#drawn.clocks = clocks;
    this.#clocks.value = this.#clock;
  }

  frame() {
    const { time } = this.#page;
    time.playBy(this.#clock === this.#assetClock ? '' : this.#clock);
    const readingMs = time.readingMs(this.#clock);
    const text = formatReading(readingMs);
    if (document.activeElement !== this.#reading && this.#reading.value !== text) {
      this.#reading.value = text;
    }
    this.#ruler.draw(readingMs, time.scrubbing() ? time.sharedReadingMs(this.#clock) : undefined);
    const { paused, rate } = time.intended(this.#clock);
    const controls = `${paused} ${rate} ${time.scrubbing()}`;
    if (controls !== this.#drawn.controls) this.#drawControls(paused, rate, time.scrubbing());
    this.#drawn.controls = controls;
  }

  /**
   * @param {boolean} paused
   * @param {number} rate
   * @param {boolean} local
   */
  #drawControls(paused, rate, local) {
    const label = paused ? 'Play' : 'Pause';
    set(this.#play, { 'aria-label': label, title: `${label} ${local ? 'here' : 'for everyone'}` });
    this.#play.replaceChildren(icon(paused ? 'play' : 'pause'));
    this.#rate.options = [...new Set([...RATES, rate])].sort((a, b) => a - b)
      .map((each) => [String(each), `${brief(each)}×`]);
    this.#rate.show(String(rate));
    this.#mode.replaceChildren(local ? 'Local' : 'Live',
      html('span', {}, local ? ' to this tab' : ' for everyone'));
    this.#localActions.hidden = !local;
    document.body.classList.toggle('scrubbing', local);
  }

  /**
   * @param {ClockChange} change
   * @param {string} note
   */
  async #change(change, note) {
    const { time, publisher } = this.#page;
    if (time.scrubbing()) time.changeLocal(change);
    else await publisher.operateClock(this.#clock, change, note);
  }

  /** @param {number} timeMs */
  #seek(timeMs) {
    this.#change({ seek_ms: timeMs }, `Seek to ${formatReading(timeMs)}`);
  }

  #seekToTyped() {
    const text = this.#reading.value;
    const timeMs = parseReading(text);
    if (timeMs === undefined) {
      this.#page.notices.show('error', `“${text}” is not a time`,
        'Type seconds, such as 12.5, or minutes and seconds, such as 1:05.');
      return;
    }
    this.#reading.blur();
    this.#seek(timeMs);
  }

  async #seekEveryone() {
    const { time, publisher } = this.#page;
    const timeMs = time.readingMs();
    time.backToLive();
    const note = `Seek to ${formatReading(timeMs)}`;
    const done = await publisher.operateClock(this.#clock, { seek_ms: timeMs }, note);
    if (!done) time.scrubTo(timeMs);
  }
}
