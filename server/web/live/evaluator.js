// Answers queries in the page, from a replica of the server or of assets that are only tried out.

/** @import {Replica, View} from '/package/api.js' */

const AS_SERVER = { protoNames: true };
/** These are about an instant. Any other query is about the newest revision, unless it says. */
const ABOUT_AN_INSTANT = new Set(['SampleScene', 'Events', 'Rebase']);

/** The calls that a replica answers as the server does. */
export const QUERIES = new Set([
  ...ABOUT_AN_INSTANT, 'Get', 'List', 'Sample', 'Nearest', 'FindRoute', 'Measure', 'Simplify',
  'Reshape', 'StepCamera', 'Bake', 'BakeRibbons', 'BakeCamera',
]);

export class Evaluator {
  #replica;
  #nowMs;
  /** @type {View | undefined} */
  #view;

  /**
   * @param {Replica} replica Ready.
   * @param {() => number} [nowMs] Server time. The default is the replica's own.
   */
  constructor(replica, nowMs = () => replica.nowMs()) {
    this.#replica = replica;
    this.#nowMs = nowMs;
  }

  /** The newest. */
  get revision() {
    return this.#replica.state.revision;
  }

  serverMs() {
    return this.#nowMs();
  }

  /**
   * The present, for typed calls. It is good until the next use of this evaluator.
   * @param {string} [clock] To play every asset by.
   */
  now(clock) {
    const serverMs = this.#nowMs();
    return (this.#view ??= this.#replica.at(serverMs)).set(serverMs, { clock });
  }

  /**
   * Whether it still has, or already has, the revision that a moment chooses.
   * @param {object} [moment]
   */
  reaches(moment) {
    try {
      this.now().query('Get', { moment });
      return true;
    } catch {
      return false;
    }
  }

  /**
   * @param {string} method One of QUERIES.
   * @param {object} request
   * @returns {any}
   */
  call(method, request) {
    return this.now().query(/** @type {any} */ (method), this.#dated(method, request), AS_SERVER);
  }

  /**
   * @param {string} method One of QUERIES that streams.
   * @param {object} request
   * @returns {any[]}
   */
  collect(method, request) {
    const dated = this.#dated(method, request);
    return this.now().queryStream(/** @type {any} */ (method), dated, AS_SERVER);
  }

  /** @returns {import('../views/view.js').Api} For code that does not care who answers. */
  asApi() {
    return {
      call: async (method, request) => this.call(method, request),
      collect: async (method, request) => this.collect(method, request),
    };
  }

  close() {
    this.#view?.close();
    this.#replica.close();
  }

  /**
   * A view would answer from the revision in effect, and so lag behind the catalog by a lead.
   * @param {string} method
   * @param {any} request
   */
  #dated(method, request) {
    const { moment, queries } = request;
    const present = ABOUT_AN_INSTANT.has(method) ||
      queries?.some((/** @type {{now?: boolean}} */ query) => query.now);
    if (present || (moment?.revision ?? moment?.server_ms) !== undefined) return request;
    return { ...request, moment: { ...moment, revision: this.revision } };
  }
}
