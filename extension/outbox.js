// Actions that the daemon has not acknowledged yet, oldest first. Each is redacted as it comes in.
//
// They are kept in session storage, which is memory and outlasts the worker. Only while the daemon
// is away do they go to disk, where Chrome neither encrypts them nor erases them promptly.

import { redactAction } from "./redaction/redact.js";

const MAX_ACTIONS = 5000;
const MAX_BYTES = 4 * 1024 * 1024;
const MAX_ACTION_BYTES = 256 * 1024;
const BATCH_ACTIONS = 500;
const BATCH_BYTES = 512 * 1024;
const PREFIX = "outbox:";

/** @typedef {{id: string, at: number} & Record<string, unknown>} Action */
/** @typedef {{id: string, order: number, json: string, bytes: number, onDisk: boolean}} Entry */

/** @type {Map<string, Entry>} */
const entries = new Map();
/** @type {Set<{order: number, resolve: () => void}>} */
const waiters = new Set();
let totalBytes = 0;
let lastOrder = 0;
/** @type {(() => void) | null} */
let listener = null;

export async function restore() {
  const areas = await Promise.all([chrome.storage.session.get(), chrome.storage.local.get()]);
  const saved = Object.entries({ ...areas[0], ...areas[1] })
    .filter(([key]) => key.startsWith(PREFIX))
    .map(([, entry]) => /** @type {Entry} */ (entry));
  for (const entry of saved.sort((a, b) => a.order - b.order)) hold(entry);
}

/**
 * Resolves once the actions would survive the worker being stopped.
 * @param {Action[]} actions
 */
export async function add(actions) {
  const added = [];
  for (const action of actions) {
    if (entries.has(action.id)) continue;
    const json = JSON.stringify(redactAction(action), wellFormed);
    const bytes = new TextEncoder().encode(json).length;
    if (bytes > MAX_ACTION_BYTES) {
      console.warn(`Dropped an action of ${bytes} bytes; the limit is ${MAX_ACTION_BYTES}.`);
      continue;
    }
    const entry = {
      id: action.id.toWellFormed(),
      order: lastOrder + 1,
      json,
      bytes,
      onDisk: false,
    };
    hold(entry);
    added.push(entry);
  }
  trim();
  listener?.();
  await save(added.filter((entry) => entries.has(entry.id)));
}

/** The oldest actions, as many as fit in one message. */
export function nextBatch() {
  const batch = [];
  let bytes = 0;
  for (const entry of entries.values()) {
    bytes += entry.bytes;
    if (batch.length === BATCH_ACTIONS || bytes > BATCH_BYTES) break;
    batch.push(entry);
  }
  return batch;
}

/** @param {string[]} ids */
export function remove(ids) {
  const gone = ids.flatMap((id) => entries.get(id) ?? []);
  for (const entry of gone) {
    entries.delete(entry.id);
    totalBytes -= entry.bytes;
  }
  chrome.storage.session.remove(gone.map(keyOf));
  const onDisk = gone.filter((entry) => entry.onDisk);
  if (onDisk.length) chrome.storage.local.remove(onDisk.map(keyOf));
  releaseWaiters();
}

/**
 * Resolves once all that is here now has left.
 * @returns {Promise<void>}
 */
export function delivered() {
  return new Promise((resolve) => {
    waiters.add({ order: lastOrder, resolve });
    releaseWaiters();
  });
}

/** @param {(() => void) | null} notify told of new actions; null while the daemon is away */
export function setListener(notify) {
  listener = notify;
  if (!listener) save([...entries.values()].filter((entry) => !entry.onDisk));
}

/** @param {Entry} entry */
function hold(entry) {
  entries.set(entry.id, entry);
  totalBytes += entry.bytes;
  lastOrder = entry.order;
}

function trim() {
  const oldest = [];
  let bytes = totalBytes;
  for (const entry of entries.values()) {
    if (entries.size - oldest.length <= MAX_ACTIONS && bytes <= MAX_BYTES) break;
    oldest.push(entry.id);
    bytes -= entry.bytes;
  }
  if (!oldest.length) return;
  console.warn(`The outbox is full: dropped its ${oldest.length} oldest actions.`);
  remove(oldest);
}

/** @param {Entry[]} unsaved */
async function save(unsaved) {
  if (!unsaved.length) return;
  for (const entry of unsaved) entry.onDisk = !listener;
  const area = listener ? chrome.storage.session : chrome.storage.local;
  await area
    .set(Object.fromEntries(unsaved.map((entry) => [keyOf(entry), entry])))
    .catch((error) => console.warn("The outbox could not be saved.", error));
}

function releaseWaiters() {
  const oldest = entries.values().next().value?.order ?? Number.POSITIVE_INFINITY;
  for (const waiter of waiters) {
    if (waiter.order >= oldest) continue;
    waiters.delete(waiter);
    waiter.resolve();
  }
}

/** @param {Entry} entry */
function keyOf(entry) {
  return PREFIX + entry.id;
}

/**
 * Pages can hold half of a surrogate pair, which has no UTF-8 form.
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormed(_key, value) {
  if (typeof value === "string") return value.toWellFormed();
  if (!value || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), item]));
}
