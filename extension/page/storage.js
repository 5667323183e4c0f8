// Reads what a page's origin has stored, for a login. The daemon runs it in its own browser too.

/**
 * The origin's storage, as `Storage` in alloyd/domain/logins.py. A site's tokens are small and its
 * caches large, so the smallest values are taken until the budget is spent.
 *
 * It is sent to a tab as source text, so it uses nothing outside itself.
 * @param {number} budget in bytes
 */
export async function readStorage(budget) {
  const MAX_RECORDS = 1000;
  const DATABASES_MS = 1500;

  /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  /** @param {ArrayBufferLike} buffer */
  function base64(buffer) {
    if (buffer.byteLength > budget) throw new RangeError("Too large.");
    return btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(""));
  }

  /** A value as Playwright's storage state spells it. @param {any} value @returns {unknown} */
  function encoded(value) {
    if (["string", "boolean"].includes(typeof value) || Number.isFinite(value)) return value;
    if (typeof value === "bigint") return { bi: String(value) };
    if (typeof value !== "object" || value === null) return { v: String(value) };
    if (value instanceof Date) return { d: value.toJSON() };
    if (value instanceof ArrayBuffer) return { ab: { b: base64(value) } };
    if (value instanceof Uint8Array) return { ta: { k: "ui8", b: base64(value.slice().buffer) } };
    if (Array.isArray(value)) return ["a", ...Array.from(value, encoded)];
    if (value instanceof Set) return ["s", ...Array.from(value, encoded)];
    if (value instanceof Map) return ["m", ...[...value].flat().map(encoded)];
    if (Object.getPrototypeOf(value) !== Object.prototype) throw new TypeError("Not copyable.");
    return ["o", ...Object.entries(value).flat().map(encoded)];
  }

  /** @param {IDBObjectStore | IDBIndex} keyed */
  const named = ({ name, keyPath }) => ({
    name,
    [Array.isArray(keyPath) ? "keyPathArray" : "keyPath"]: keyPath ?? undefined,
  });

  /** @param {IDBObjectStore} store */
  async function readStore(store) {
    const indexes = [...store.indexNames]
      .map((name) => store.index(name))
      .map((index) => ({ ...named(index), unique: index.unique, multiEntry: index.multiEntry }));
    const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
    const records = values.map((value, at) => ({
      keyEncoded: store.keyPath === null ? encoded(keys[at]) : undefined,
      valueEncoded: encoded(value),
    }));
    return { ...named(store), autoIncrement: store.autoIncrement, indexes, records };
  }

  /**
   * A database is taken whole or not at all: a site would trust a copy that lacks some records.
   * @param {IDBDatabaseInfo} info @returns {Promise<[string, string]>}
   */
  async function readDatabase({ name = "" }) {
    const opening = indexedDB.open(name);
    // It has just been deleted, and opening it would make it again.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const database = await result(opening);
    try {
      const names = [...database.objectStoreNames];
      const reading = database.transaction(names);
      const all = names.map((each) => reading.objectStore(each));
      const counts = await Promise.all(all.map((store) => result(store.count())));
      if (counts.reduce((sum, count) => sum + count) > MAX_RECORDS)
        throw new RangeError("A cache.");
      const stores = await Promise.all(all.map(readStore));
      return [name, JSON.stringify({ name, version: database.version, stores })];
    } finally {
      database.close();
    }
  }

  async function readDatabases() {
    const read = await Promise.allSettled((await indexedDB.databases()).map(readDatabase));
    return read.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
  }

  /** @type {Promise<null>} */
  const late = new Promise((resolve) => setTimeout(resolve, DATABASES_MS, null));
  const databases = await Promise.race([readDatabases().catch(() => null), late]);
  const kinds = [Object.entries(localStorage), Object.entries(sessionStorage), databases ?? []];
  /** @type {{name: string, value: string}[][]} */
  const kept = kinds.map(() => []);
  const bySize = kinds
    .flatMap((entries, kind) => entries.map(([name, value]) => ({ kind, name, value })))
    .sort((one, other) => one.value.length - other.value.length);
  let bytes = 0;
  for (const { kind, name, value } of bySize) {
    const item = { name: name.toWellFormed(), value: value.toWellFormed() };
    bytes += new TextEncoder().encode(JSON.stringify(item)).length;
    if (bytes > budget) break;
    kept[kind].push(item);
  }
  return {
    origin: location.origin,
    localStorage: kept[0],
    sessionStorage: kept[1],
    databases: databases && kept[2],
  };
}
