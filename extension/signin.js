// This browser's sign-in to some hosts, as `StorageState` in alloyd/domain/logins.py.

import { canonical, isWithin } from "./consent.js";
import { readStorage } from "./page/storage.js";

// The answer must fit one message to the daemon.
const STORAGE_BYTES = 512 * 1024;
const ANSWER_MS = 2000;
/** @type {Record<string, string>} */
const SAME_SITE = { strict: "Strict", no_restriction: "None" };

/** @param {string[]} hosts */
export async function gather(hosts) {
  // An empty key asks for the cookies of every partition, beside those of none.
  const cookies = (await chrome.cookies.getAll({ partitionKey: {} }))
    .filter((cookie) => hosts.some((host) => belongsTo(cookie, host)))
    .map(({ name, value, domain, path, httpOnly, secure, ...more }) => ({
      ...{ name, value, domain, path, httpOnly, secure },
      expires: more.expirationDate ?? -1,
      sameSite: SAME_SITE[more.sameSite] ?? "Lax",
      partitionKey: more.partitionKey?.topLevelSite,
      _crHasCrossSiteAncestor: more.partitionKey?.hasCrossSiteAncestor,
    }));
  return { cookies, origins: await storages(hosts) };
}

/** The daemon's `Cookie.belongs_to`. @param {chrome.cookies.Cookie} cookie @param {string} host */
function belongsTo({ domain, hostOnly, partitionKey }, host) {
  const isSent = hostOnly ? canonical(domain) === host : isWithin(host, canonical(domain));
  const under = partitionKey?.topLevelSite;
  if (!under) return isSent;
  const site = URL.canParse(under) ? canonical(new URL(under).hostname) : "";
  return isWithin(host, site) && (isSent || !isWithin(domain, site));
}

/** @param {string[]} hosts */
async function storages(hosts) {
  /** @param {string} address */
  const wanted = (address) => hosts.includes(canonical(new URL(address).hostname));
  const open = await chrome.tabs.query({ url: ["http://*/*", "https://*/*"], discarded: false });
  const tabs = open
    .filter(({ url }) => url && wanted(url))
    .sort((one, other) => (one.lastAccessed ?? 0) - (other.lastAccessed ?? 0));
  const origins = new Set(tabs.map(({ url = "" }) => new URL(url).origin));
  const read = await Promise.all(tabs.map((tab) => storageOf(tab, STORAGE_BYTES / origins.size)));
  /** @type {Map<string, Awaited<ReturnType<typeof readStorage>>>} */
  const byOrigin = new Map();
  // A tab may have moved on since it was listed, so the origin is checked again.
  for (const got of read.flatMap((each) => (each && origins.has(each.origin) ? [each] : []))) {
    // Session storage is a tab's own: that of the tab used last stands, if it has any.
    if (got.sessionStorage.length || !byOrigin.has(got.origin)) byOrigin.set(got.origin, got);
  }
  return [...byOrigin.values()].filter(
    (got) => got.localStorage.length || got.sessionStorage.length || got.databases?.length,
  );
}

/** @param {chrome.tabs.Tab} tab @param {number} budget */
function storageOf({ id = -1 }, budget) {
  const target = { tabId: id };
  const reading = chrome.scripting
    .executeScript({ target, func: readStorage, args: [budget], injectImmediately: true })
    .then(([frame]) => frame?.result)
    .catch(() => null);
  /** @type {Promise<null>} */
  const late = new Promise((resolve) => setTimeout(resolve, ANSWER_MS, null));
  return Promise.race([reading, late]);
}
