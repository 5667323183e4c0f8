// Reports downloads, in the tab that they came from.
// Chrome's downloads API does not say which tab a file came from, so the answer to a navigation is
// judged here. Any other file, such as one that a page made itself, is placed by its origin.

import * as consent from "./consent.js";
import * as tabs from "./tabs.js";

const SAVED_TYPES =
  /^(text\/(csv|tab-separated-values|calendar|vcard)|application\/(octet-stream|zip|gzip|x-(tar|gzip|zip|7z)|msword|vnd\.(ms-|openxmlformats|oasis)))/i;

/** Addresses of files that are reported already. @type {Set<string>} */
const recognised = new Set();
/** Files that have no name yet. @type {Map<number, {tab: number, at: number, url?: string}>} */
const unnamed = new Map();

/** @param {chrome.downloads.DownloadItem} item */
export function created({ id, url, finalUrl, referrer, filename, incognito, startTime }) {
  if (recognised.delete(finalUrl) || incognito || !consent.watching()) return;
  const source = url.startsWith("blob:") ? url : referrer || url;
  const tab = URL.canParse(source) ? tabs.latestAt(new URL(source).origin) : undefined;
  if (tab === undefined || (finalUrl.startsWith("http") && !consent.coversAddress(finalUrl)))
    return;
  unnamed.set(id, { tab, at: Date.parse(startTime) / 1000, url: tabs.addressOf(tab) });
  changed({ id, filename: { current: filename } });
}

/** @param {chrome.downloads.DownloadDelta} delta */
export function changed({ id, filename, error }) {
  const cause = unnamed.get(id);
  const download = filename?.current?.split(/[/\\]/).pop();
  if (download || error) unnamed.delete(id);
  if (cause && download) tabs.report({ kind: "effect", ...cause, followed: { download } });
}

/**
 * The name of the file, if a browser saves this answer to a navigation instead of showing it.
 * @param {string} url
 * @param {number} status
 * @param {{name: string, value?: string}[]} headers
 */
export function recognise(url, status, headers) {
  /** @param {string} wanted */
  const header = (wanted) => headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";
  const disposition = header("content-disposition");
  const saved = /^\s*attachment/i.test(disposition) || SAVED_TYPES.test(header("content-type"));
  if (!saved || status >= 300 || status === 204) return null;
  recognised.add(url);

  const encoded = /filename\*\s*=\s*[\w-]+'[\w-]*'([^;\s]+)/i.exec(disposition)?.[1];
  const [, quoted, bare] = /filename\s*=\s*(?:"([^"]*)"|([^;]*))/i.exec(disposition) ?? [];
  const name = decoded(encoded) || quoted || bare?.trim() || decoded(new URL(url).pathname);
  return name.split(/[/\\]/).pop() || "download";
}

function decoded(text = "") {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
