// This browser's sign-in to some hosts, in the form of Playwright's `storage_state`.

import { canonical, isWithin } from "./consent.js";

// The answer must fit one message to the daemon. A site's tokens are small, and its caches large.
const STORAGE_BYTES = 512 * 1024;
const ANSWER_MS = 2000;
/** @type {Record<string, string>} */
const SAME_SITE = { strict: "Strict", no_restriction: "None" };

/** @param {string[]} hosts */
export async function gather(hosts) {
  const cookies = (await chrome.cookies.getAll({}))
    .filter((cookie) => hosts.some((host) => isSentTo(cookie, host)))
    .map(({ name, value, domain, path, httpOnly, secure, expirationDate, sameSite }) => ({
      ...{ name, value, domain, path, httpOnly, secure },
      expires: expirationDate ?? -1,
      sameSite: SAME_SITE[sameSite] ?? "Lax",
    }));
  return { cookies, origins: await storages(hosts) };
}

/** @param {chrome.cookies.Cookie} cookie @param {string} host */
function isSentTo({ domain, hostOnly }, host) {
  return hostOnly ? canonical(domain) === host : isWithin(host, canonical(domain));
}

/** @param {string[]} hosts */
async function storages(hosts) {
  /** @param {string} address */
  const wanted = (address) => hosts.includes(canonical(new URL(address).hostname));
  const open = await chrome.tabs.query({ url: ["http://*/*", "https://*/*"], discarded: false });
  const read = await Promise.all(open.filter(({ url }) => url && wanted(url)).map(storageOf));
  // A tab may have moved on since it was listed, so the origin is checked again.
  const byOrigin = new Map(read.flatMap((got) => (got && wanted(got[0]) ? [got] : [])));
  return [...byOrigin]
    .map(([origin, items]) => ({
      origin,
      localStorage: smallest(items, STORAGE_BYTES / byOrigin.size),
    }))
    .filter(({ localStorage }) => localStorage.length);
}

/**
 * @param {chrome.tabs.Tab} tab
 * @returns {Promise<[string, [string, string][]] | null | undefined>}
 */
function storageOf({ id = -1 }) {
  /** @returns {[string, [string, string][]]} */
  const func = () => [location.origin, Object.entries(localStorage)];
  const reading = chrome.scripting
    .executeScript({ target: { tabId: id }, func, injectImmediately: true })
    .then(([frame]) => frame?.result)
    .catch(() => null);
  return Promise.race([reading, new Promise((resolve) => setTimeout(resolve, ANSWER_MS, null))]);
}

/** @param {[string, string][]} items @param {number} budget in bytes */
function smallest(items, budget) {
  const kept = [];
  let bytes = 0;
  for (const [name, value] of items.sort((a, b) => a[1].length - b[1].length)) {
    const item = { name: name.toWellFormed(), value: value.toWellFormed() };
    bytes += new TextEncoder().encode(JSON.stringify(item)).length;
    if (bytes > budget) break;
    kept.push(item);
  }
  return kept;
}
