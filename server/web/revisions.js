/** @import {Api} from './api.js' */
/** @import {Commit, ListRevisionsResponse} from './messages.js' */

const PAGE_SIZE = 200;
/** How far one search goes through revisions that are of no interest. */
const MOST_PAGES = 25;
/** Room for revisions that are made while a request is on its way. */
const SPARE = 20;

/**
 * How a commit changed the spec of exactly this asset. The server's prefix matches a folder of the
 * same name too.
 * @param {Commit} commit
 * @param {string} name
 */
export function editOf(commit, name) {
  return commit.changes.find((change) => change.name === name && change.kind !== 'STATE');
}

/** The revisions under a prefix, fetched as far back as they are wanted. One call at a time. */
export class RevisionLog {
  /** @type {Commit[]} Newest first, with no gaps. */
  commits = [];
  /** Whether the server has none older. */
  complete = false;
  /** The oldest revision that the server keeps. */
  oldest = 0;
  #added = 0;
  #api;
  #prefix;
  /** @type {string | undefined} */
  #before;

  /**
   * @param {Api} api
   * @param {string} prefix
   */
  constructor(api, prefix) {
    this.#api = api;
    this.#prefix = prefix;
  }

  /**
   * Adds the revisions made since the last fetch. Once those are many, it starts afresh.
   * @param {number} expected About how many there are.
   */
  async fetchNewer(expected) {
    const size = this.commits.length > 0 ? Math.min(expected + SPARE, PAGE_SIZE) : PAGE_SIZE;
    const page = await this.#fetch(undefined, size);
    const known = page.commits.findIndex(({ revision }) => revision === this.commits[0]?.revision);
    if (known >= 0 && this.#added < MOST_PAGES * PAGE_SIZE) {
      this.#added += known;
      this.commits = [...page.commits.slice(0, known), ...this.commits];
    } else {
      this.#added = 0;
      this.commits = [];
      this.#append(page);
    }
  }

  /**
   * Adds older revisions until `count` of all are wanted ones.
   * @param {number} count
   * @param {(commit: Commit) => unknown} wanted
   */
  async fetchOlder(count, wanted) {
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      if (this.complete || this.commits.filter(wanted).length >= count) return;
      this.#append(await this.#fetch(this.#before));
    }
  }

  /** @param {ListRevisionsResponse} page */
  #append(page) {
    this.commits = [...this.commits, ...page.commits];
    this.#before = page.next_before_revision;
    this.complete = page.next_before_revision === undefined;
  }

  /**
   * @param {string | undefined} before
   */
  async #fetch(before, page_size = PAGE_SIZE) {
    const request = { prefix: this.#prefix, before_revision: before, page_size };
    /** @type {ListRevisionsResponse} */
    const page = await this.#api.call('ListRevisions', request);
    this.oldest = Number(page.oldest_revision);
    return page;
  }
}
