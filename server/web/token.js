// The token for a server that wants one. It stays with the tab, and travels only in a header.

import { html } from './dom.js';

const KEY = 'curvecast.token';

/** @returns {Record<string, string>} The header that carries the token, if the user gave one. */
export function authorization() {
  try {
    const token = sessionStorage.getItem(KEY);
    return token ? { Authorization: `Bearer ${token}` } : {};
  } catch {
    // A worker has no such storage, and a browser's settings may forbid it.
    return {};
  }
}

/**
 * Starts the page afresh with a token, or with none.
 * @param {string} token
 */
export function useToken(token) {
  sessionStorage.setItem(KEY, token.trim());
  location.reload();
}

export function tokenInput() {
  return html('input', {
    type: 'password',
    'aria-label': 'Token',
    autocomplete: 'off',
    required: true,
    pattern: ' *[!-~]+ *',
  });
}

/** The form for a server that has refused the page. */
export function tokenForm() {
  const input = tokenInput();
  const problem = authorization().Authorization ? 'does not know that token' : 'needs a token';
  const form = html('form', {}, html('strong', {}, `This server ${problem}. `), input, ' ',
    html('button', { type: 'submit' }, 'Connect'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    useToken(input.value);
  });
  return form;
}
