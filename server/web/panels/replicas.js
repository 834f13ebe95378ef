import { html, setText } from '../dom.js';
import { brief } from '../numbers.js';

/** @import {Api} from '../api.js' */
/** @import {Watcher} from '../messages.js' */

/** @typedef {{watchers: Watcher[], stamp: {revision: string}, oldest_revision: string}} Status */

const POLL_MS = 1000;
const MOST_LISTED = 200;

/**
 * @param {Watcher} watcher
 * @param {string} newest The server's newest revision.
 */
function row({ name, peer, prefixes, sent_revision, report }, newest) {
  const revision = report?.revision ?? sent_revision;
  const errorMs = report?.clock_error_ms;
  const late = Number(report?.late_revisions ?? 0);
  const title = [
    `${peer}, following ${prefixes.join(', ') || 'everything'}`,
    ...(late > 0 ? [`Revisions that came after their time: ${late}`] : []),
  ].join('\n');
  return html('tr', { title },
    html('td', {}, name || peer),
    html('td', { class: revision !== newest && 'behind' }, revision),
    html('td', {}, errorMs === undefined ? '–' : `±${brief(errorMs, 2)} ms`));
}

/** Who is watching the server, how far each has got, and how good its clock is. */
export class Replicas {
  /** @type {(status: Status) => void} */
  onStatus = () => {};
  #api;
  #count = html('span', { class: 'count' });
  #rows = html('tbody');
  #polling = false;

  /**
   * @param {HTMLElement} element
   * @param {Api} api
   */
  constructor(element, api) {
    this.#api = api;
    const heads = ['Name', 'Revision', 'Clock error'].map((text) => html('th', {}, text));
    element.append(html('h2', {}, 'Replicas', this.#count),
      html('table', {}, html('thead', {}, html('tr', {}, ...heads)), this.#rows));
    setInterval(() => this.poll(), POLL_MS);
  }

  async poll() {
    if (this.#polling || document.hidden) return;
    this.#polling = true;
    /** @type {Status | undefined} */
    const status = await this.#api.call('GetStatus', {}).catch(() => undefined);
    this.#polling = false;
    if (status) this.onStatus(status);
    setText(this.#count, status ? String(status.watchers.length) : 'unknown');
    const rows = html('tbody', {}, ...(status?.watchers.slice(0, MOST_LISTED)
      .map((watcher) => row(watcher, status.stamp.revision)) ?? []));
    if (!rows.isEqualNode(this.#rows)) this.#rows.replaceChildren(...rows.children);
  }
}
