// Reports navigation, which a page cannot do itself. A move that the user asked the browser for
// is an action; any other is an effect of whatever they last did in that tab.

import * as consent from "./consent.js";
import * as tabs from "./tabs.js";

const ASKED_FOR = new Set([
  "typed",
  "generated",
  "keyword",
  "keyword_generated",
  "auto_bookmark",
  "reload",
]);
// Older than this, a navigation is not worth holding up a flush for.
const RECENT_SECONDS = 5;

/** @typedef {{tabId: number, frameId: number, url: string, timeStamp: number}} Navigation */
/** @typedef {Navigation & {transitionType: string, transitionQualifiers: string[]}} Arrival */
/** @typedef {{url: string, at: number}} Departure */

/** @type {Map<number, Departure>} */
const underWay = new Map();

export function busy() {
  return [...underWay.values()].some(({ at }) => Date.now() / 1000 - at < RECENT_SECONDS);
}

/** @param {Navigation} navigation */
export function began(navigation) {
  if (navigation.frameId !== 0 || !consent.watching()) return;
  underWay.set(navigation.tabId, departureOf(navigation));
}

/** @param {Navigation} navigation */
export function failed({ tabId, frameId, url }) {
  // A navigation that is replaced fails after its successor has begun.
  if (frameId === 0 && underWay.get(tabId)?.url === url) underWay.delete(tabId);
}

/** @param {Arrival} arrival */
export function committed(arrival) {
  if (arrival.frameId !== 0) return;
  const departure = underWay.get(arrival.tabId) ?? departureOf(arrival);
  underWay.delete(arrival.tabId);
  arrived(arrival, departure);
}

/** @param {Arrival} arrival */
export function movedWithinPage(arrival) {
  if (arrival.frameId !== 0 || arrival.url === tabs.addressOf(arrival.tabId)) return;
  arrived(arrival, departureOf(arrival));
}

/** @param {{sourceTabId: number, tabId: number, timeStamp: number}} opening */
export function openedTab({ sourceTabId: tab, tabId, timeStamp }) {
  const followed = { opened_tab: tabId };
  tabs.report({ kind: "effect", tab, at: timeStamp / 1000, url: tabs.addressOf(tab), followed });
}

/** @param {number} tab */
export function closedTab(tab) {
  underWay.delete(tab);
  tabs.forget(tab);
}

/**
 * @param {Arrival} arrival
 * @param {Departure} departure
 */
function arrived(arrival, { url: requested, at }) {
  const tab = arrival.tabId;
  const before = tabs.addressOf(tab);
  if (consent.watching()) tabs.moved(tab, arrival.url);
  if (!consent.coversAddress(arrival.url)) return;

  const landed = tabs.withoutCredentials(arrival.url);
  const followed = { url: landed };
  const kind = kindOf(arrival);
  if (kind === "navigate") {
    const value = consent.coversAddress(requested) ? tabs.withoutCredentials(requested) : landed;
    tabs.report({ kind, tab, at, url: value, value, followed });
    return;
  }
  const url = consent.coversAddress(before) ? before : landed;
  tabs.report({ kind, tab, at, url, followed, ...(kind === "back" && { value: landed }) });
}

/** @param {Arrival} arrival */
function kindOf({ transitionType, transitionQualifiers }) {
  if (transitionQualifiers.includes("forward_back")) return "back";
  if (transitionQualifiers.includes("client_redirect")) return "effect";
  const asked = ASKED_FOR.has(transitionType) || transitionQualifiers.includes("from_address_bar");
  return asked ? "navigate" : "effect";
}

/** @param {Navigation} navigation */
function departureOf({ url, timeStamp }) {
  return { url, at: timeStamp / 1000 };
}
