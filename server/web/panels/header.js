import { KIND_NAMES, kindOf } from '../assets.js';
import { button, html, setText } from '../dom.js';
import { authorization, tokenForm, tokenInput, useToken } from '../token.js';
import { ask, labelled } from './dialog.js';

function changeToken() {
  const input = tokenInput();
  input.required = false;
  ask({
    title: 'Change the token', verb: 'Connect',
    content: [labelled('Token', input),
      html('p', { class: 'muted' }, 'Leave it empty to sign out.')],
    answer: async () => {
      useToken(input.value);
      return '';
    },
  });
}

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
    element.firstElementChild?.after(this.#name, this.#kind,
      html('span', { id: 'read-only', title: 'Your token may not change this' }, 'Read-only'));
    element.append(this.#revision, this.#connection);
    if (authorization().Authorization) element.append(button({}, 'Token', changeToken));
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
