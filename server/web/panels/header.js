import { KIND_NAMES, kindOf } from '../assets.js';
import { html, setText } from '../dom.js';
import { tokenForm } from '../token.js';

/** The selected asset's name, and the state of the connection. */
export class Header {
  #name = html('h1');
  #kind = html('span', { class: 'muted' });
  #revision = html('span', { id: 'revision', class: 'muted' });
  #connection = html('span', { id: 'connection', role: 'status' }, 'Connecting');
  #offline;

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement} offline The banner for a lost connection.
   */
  constructor(element, offline) {
    element.firstElementChild?.after(this.#name, this.#kind);
    element.append(this.#revision, this.#connection);
    this.#offline = offline;
  }

  /**
   * @param {import('../messages.js').Asset | undefined} spec
   * @param {number} revision The catalog's.
   */
  show(spec, revision) {
    setText(this.#name, spec?.name ?? '');
    setText(this.#kind, spec ? KIND_NAMES[kindOf(spec)] : '');
    setText(this.#revision, `revision ${revision}`);
    document.title = spec ? `${spec.name} · Curvecast` : 'Curvecast';
  }

  /** @param {import('../live/connection.js').Status} status */
  showConnection({ connected, reason, needsToken }) {
    document.body.dataset.connection = connected ? 'live' : 'lost';
    setText(this.#connection, connected ? 'Connected' : 'Reconnecting');
    this.#offline.hidden = connected;
    if (needsToken) {
      this.#offline.replaceChildren(tokenForm());
      return;
    }
    this.#offline.replaceChildren(
      html('strong', {}, 'Lost the server. '), reason, html('span', {}, 'Trying again…'));
  }
}
