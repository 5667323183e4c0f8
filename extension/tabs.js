// Where each tab is, while watching. The browser's events name a tab without its address, and by
// the time Chrome could be asked, the tab may have moved on.

import * as consent from "./consent.js";
import * as outbox from "./outbox.js";
import * as runs from "./runs.js";

/**
 * The tab that moved last comes last. One that may not be captured has an empty address.
 * @type {Map<number, string>}
 */
let addresses = new Map();

export async function restore() {
  const saved = await chrome.storage.session.get("addresses");
  addresses = new Map(/** @type {[number, string][] | undefined} */ (saved.addresses));
}

export async function noteOpenTabs() {
  for (const { id, url } of await chrome.tabs.query({})) {
    if (id !== undefined && url) addresses.set(id, addressIfCovered(url));
  }
  await save();
}

/** @param {number} tab */
export function addressOf(tab) {
  return addresses.get(tab);
}

/** @param {string | undefined} origin */
export function latestAt(origin) {
  return [...addresses].findLast(([, url]) => url.startsWith(`${origin}/`))?.[0];
}

/**
 * @param {number} tab
 * @param {string} url
 */
export function moved(tab, url) {
  addresses.delete(tab);
  addresses.set(tab, addressIfCovered(url));
  save();
}

/** @param {number} tab */
export function forget(tab) {
  if (addresses.delete(tab)) save();
}

export async function forgetAll() {
  addresses.clear();
  await save();
}

/**
 * Adds something that the browser saw in a tab to the outbox, if it may be captured.
 * @param {{kind: string, tab: number, at: number, url?: string, value?: string,
 *   followed?: object}} action
 */
export function report({ url, ...action }) {
  if (runs.owns(action.tab)) return;
  if (!url || !consent.coversAddress(url) || !consent.coversTime(action.at)) return;
  outbox.add([{ id: crypto.randomUUID(), url: withoutCredentials(url), ...action }]);
}

/** @param {string} address */
export function withoutCredentials(address) {
  return address.replace(/^(https?:\/\/)[^/?#]*@/, "$1");
}

/** @param {string} url */
function addressIfCovered(url) {
  return consent.coversAddress(url) ? url : "";
}

function save() {
  return chrome.storage.session.set({ addresses: [...addresses] });
}
