// What the page and its views of assets know of each other. Messages are the proto3 JSON of
// proto/curvecast/v1: the protos' own field names, enums as text and 64-bit integers as text.

/** @typedef {import('../messages.js').Asset} Asset */
/** @typedef {import('../messages.js').StoredAsset} StoredAsset */

/**
 * The server's calls, by their names in service.proto. The page's replica answers the queries that
 * it can. A failure is an Error with the server's message and its gRPC `code`.
 * @typedef {object} Api
 * @property {(method: string, request: object, signal?: AbortSignal) => Promise<any>} call
 * @property {(method: string, request: object, signal?: AbortSignal) => Promise<any[]>} collect
 *   All the pieces of a streamed reply.
 */

/**
 * The assets at the newest revision that the page has heard of.
 * @typedef {object} Catalog
 * @property {(name: string) => StoredAsset | undefined} get
 * @property {() => Iterable<StoredAsset>} all In order of name.
 * @property {(from: string, reference: string) => string} resolve The name that a reference in the
 *   asset `from` stands for.
 */

/**
 * @typedef {object} Time
 * @property {() => number} serverMs The page's estimate of server time.
 * @property {(clock?: string) => number} readingMs What that clock, or "main", reads now. While
 *   scrubbing, the scrubbed time.
 * @property {(clock?: string) => number} rate How fast that reading advances: 0 when it is paused.
 * @property {() => string | undefined} chosenClock One that plays every asset, if any.
 * @property {() => boolean} scrubbing Whether the page has left the shared clock.
 * @property {(timeMs: number) => void} scrubTo Leaves the shared clock, and shows this time.
 */

/**
 * One gesture's change to one asset. Begin it when the gesture begins, so that an edit by someone
 * else in the meantime shows as a conflict. The page shows whether it is pending, stored, refused
 * or unconfirmed, and undoes it as a whole. An edit may begin while an earlier one of this page is
 * pending: both then stand, unless they change the same field.
 * @typedef {object} Edit
 * @property {Asset} spec A copy to change.
 * @property {(note: string, alongside?: Edit[]) => Promise<boolean>} publish Makes one revision of
 *   `spec`, and of any other edits that must land with it. Never rejects: the page shows any
 *   refusal or conflict. If true, the catalog has the new revision. Leave the specs alone after it.
 * @property {(note: string, alongside?: Edit[]) => void} stream To be called on each move of a
 *   drag, once `spec` has the move. It does nothing unless live dragging is on, and then publishes
 *   now and then. End the drag with `publish` or `cancel`. Begin `alongside` only once.
 * @property {() => Promise<void>} cancel Ends a drag that came to nothing, and takes back what
 *   `stream` has published.
 * @property {(note: string, change: (spec: Asset) => Asset | Promise<Asset | Asset[]>) =>
 *   Promise<boolean>} apply In place of `spec` and `publish`, for what is typed. `change` is given
 *   the spec as this page's earlier edits have left it, which it must not alter. It may give other
 *   assets after that one, to land with it. If it throws, that is the refusal.
 * @property {string} refusal Why it was not published, or empty.
 */

/**
 * What is selected in a view. `name` is its asset's. `list` is unset for a point or a key, and is
 * otherwise a field such as "sequence.clips".
 * @typedef {{name: string, index: number, list?: string}} Item
 */

/**
 * @typedef {object} ViewContext
 * @property {HTMLElement} host Empty, positioned, and as large as the stage. The view fills it.
 * @property {string} name The asset to show. It exists, and keeps its kind, while the view lives.
 * @property {Api} api
 * @property {() => import('../live/evaluator.js').Evaluator} evaluator The page's replica, for what
 *   must be answered within a frame.
 * @property {(specs: Asset[], focus?: string) => void} preview Shows what is built on these specs
 *   as if they were published, until it is called with none. `api` and `catalog` are not affected.
 * @property {() => import('../preview.js').Previewed | undefined} previewed The outcome of that.
 * @property {Catalog & {revision: number}} catalog
 * @property {Time} time
 * @property {(name: string) => Asset | undefined} ghost An earlier spec, to draw faintly.
 * @property {(name: string) => number} ghostRevision The revision that the ghost is from.
 * @property {(name: string) => Edit} edit Throws if there is no such asset.
 * @property {(spec: Asset) => Edit} create Adds an asset. It conflicts if the name is taken.
 * @property {(name: string) => Edit} remove Deletes an asset.
 * @property {(item: Item | undefined) => void} inspect Shows an item's fields in the inspector. It
 *   may be called on every frame.
 * @property {(name: string | undefined) => void} playsBy For an asset with no clock of its own:
 *   the asset whose clock the transport is to drive.
 * @property {(name: string) => void} select Shows another asset.
 * @property {(facts: [string, string][]) => void} describe Labelled figures for the side panel.
 * @property {(error: unknown) => void} report Shows a failure, unless it is an aborted request.
 * @property {<T>(work: () => Promise<T>) => Promise<T>} prepare Does slow work that leads to an
 *   edit, which shows as pending meanwhile.
 * @property {(error: unknown) => void} refuse Says why a gesture came to nothing.
 */

/**
 * @typedef {object} View
 * @property {() => void} refresh Called first, and after each revision or change of ghost.
 * @property {() => void} frame Called on each animation frame.
 * @property {() => void} dispose
 */

/** @typedef {(context: ViewContext) => View} CreateView */

export {};
