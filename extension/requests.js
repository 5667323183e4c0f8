// Requests that may change something, and downloads, as effects in the tab that caused them.

import * as carried from "./carried.js";
import * as consent from "./consent.js";
import * as downloads from "./downloads.js";
import { isGraphqlQuery } from "./graphql.js";
import * as prompts from "./prompts.js";
import * as tabs from "./tabs.js";

const READING = new Set(["GET", "HEAD", "OPTIONS"]);
/** @type {Record<string, string>} */
const KINDS = { main_frame: "page", sub_frame: "page", xmlhttprequest: "fetch", ping: "beacon" };
// Older than this, a request is a long poll, and not worth holding up a flush for.
const RECENT_SECONDS = 10;

/**
 * @typedef {object} Flight
 * @property {{tab: number, at: number, url: string}} cause
 * @property {[string, string][]} fields its body, kept only until then
 * @property {object | null} unreported the changing request, until its first answer
 */

/**
 * By request id, which stays the same through redirects.
 * @type {Map<string, Flight>}
 */
const flights = new Map();

export function busy() {
  const recent = Date.now() / 1000 - RECENT_SECONDS;
  return [...flights.values()].some(({ cause, unreported }) => unreported && cause.at > recent);
}

/** A slow change is still a change, so a flush reports it without its status. */
export function reportUnanswered() {
  for (const flight of flights.values()) report(flight, 0);
}

/** @param {chrome.webRequest.OnBeforeRequestDetails} details */
export function began({ requestId, tabId, initiator, method, url, type, timeStamp, requestBody }) {
  if (!consent.watching() || flights.has(requestId) || !consent.coversAddress(url)) return;
  // A frame of an excluded site can call any other.
  if (initiator?.startsWith("http") && !consent.coversAddress(initiator)) return;
  const kind = KINDS[type];
  const changing = !READING.has(method.toUpperCase());
  // A site's service worker makes requests for its pages, and belongs to no tab.
  const tab = tabId >= 0 ? tabId : tabs.latestAt(initiator);
  if (tab === undefined || !(changing || kind === "page")) return;

  const { origin, pathname } = new URL(url);
  const request = { method, url: origin + pathname, kind };
  const address = tabs.addressOf(tab) ?? "";
  const isFirstPage = type === "main_frame" && !consent.coversAddress(address);
  flights.set(requestId, {
    cause: { tab, at: timeStamp / 1000, url: isFirstPage ? request.url : address },
    fields: changing ? carried.fieldsOf(requestBody) : [],
    unreported: changing ? { ...request, query: isGraphqlQuery(requestBody) } : null,
  });
}

/** @param {chrome.webRequest.OnHeadersReceivedDetails} details */
export function answered(details) {
  prompts.answered(details);
  const { requestId, type, url, statusCode, responseHeaders = [] } = details;
  const flight = flights.get(requestId);
  if (!flight) return;
  report(flight, statusCode);
  if (KINDS[type] !== "page" || !consent.coversAddress(url)) return;
  const download = downloads.recognise(url, statusCode, responseHeaders);
  if (download) tabs.report({ kind: "effect", ...flight.cause, followed: { download } });
}

/** @param {{requestId: string, statusCode?: number} & Parameters<typeof prompts.ended>[0]} details */
export function ended(details) {
  prompts.ended(details);
  const { requestId, statusCode = 0 } = details;
  const flight = flights.get(requestId);
  if (flight) report(flight, statusCode);
  flights.delete(requestId);
}

/**
 * @param {Flight} flight
 * @param {number} status
 */
function report(flight, status) {
  if (!flight.unreported) return;
  const carries = carried.carriedIn(flight.cause.tab, flight.fields);
  const followed = { requests: [{ ...flight.unreported, status, carries }] };
  flight.fields = [];
  flight.unreported = null;
  tabs.report({ kind: "effect", ...flight.cause, followed });
}
