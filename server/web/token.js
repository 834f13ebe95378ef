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

/** A form that takes a token, and starts the page afresh with it. */
export function tokenForm() {
  const input = html('input', {
    type: 'password',
    'aria-label': 'Token',
    autocomplete: 'off',
    required: true,
    pattern: ' *[!-~]+ *',
  });
  const problem = authorization().Authorization ? 'does not know that token' : 'needs a token';
  const form = html('form', {}, html('strong', {}, `This server ${problem}. `), input, ' ',
    html('button', { type: 'submit' }, 'Connect'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    sessionStorage.setItem(KEY, input.value.trim());
    location.reload();
  });
  return form;
}
