// Pictures that the user has chosen, kept in this browser alone. The server never sees them.

/** @typedef {{file: Blob, settings: Record<string, number>}} KeptPicture */

const STORE = 'pictures';

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const outcome = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  if (!database) {
    const opening = indexedDB.open('curvecast.pictures');
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = outcome(opening);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

/**
 * Gives nothing where the browser's settings forbid storage.
 * @param {string} key
 * @returns {Promise<KeptPicture | undefined>}
 */
export function recallPicture(key) {
  return store('readonly').then((pictures) => outcome(pictures.get(key))).catch(() => undefined);
}

/**
 * @param {string} key
 * @param {KeptPicture | undefined} picture Nothing forgets it.
 */
export async function keepPicture(key, picture) {
  const pictures = await store('readwrite');
  await (picture ? outcome(pictures.put(picture, key)) : outcome(pictures.delete(key)));
}

/** @param {string} name A frame track's. */
export const sheetKey = (name) => `sheet ${name}`;

/**
 * Gives a frame track's sprite sheet to its new name. The old name keeps it too, for an Undo.
 * @param {string} from
 * @param {string} to
 */
export async function copySheet(from, to) {
  const picture = await recallPicture(sheetKey(from));
  // The edit stands even if the browser has no room.
  if (picture) await keepPicture(sheetKey(to), picture).catch(() => {});
}
