// Whether this page's token may change the asset that is shown.

import { Code, hasCode } from './api.js';
import { authorization } from './token.js';

export class Access {
  /** Called when `readOnly` has changed. */
  onChange = () => {};
  readOnly = false;
  #api;
  #asked = '';

  /** @param {import('./api.js').Api} api */
  constructor(api) {
    this.#api = api;
  }

  /** To be called when the connection is back, since the token's access may have changed. */
  forget() {
    this.#asked = '';
  }

  /** @param {string} name */
  async show(name) {
    if (name === this.#asked || !name || !authorization().Authorization) return;
    this.#asked = name;
    // The token is checked first. This could then change nothing even if it were no dry run.
    const request = { dry_run: true, deletes: [name], expected_revisions: { [name]: 0 } };
    const readOnly = await this.#api.call('Publish', request)
      .then(() => false, (error) => hasCode(error, Code.PERMISSION_DENIED));
    if (name !== this.#asked || readOnly === this.readOnly) return;
    this.readOnly = readOnly;
    this.onChange();
  }
}
