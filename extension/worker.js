// Joins the pages, the browser's own events and the daemon. Chrome stops this worker when it is
// idle, and wakes it only for listeners that are added in its first turn.

import * as browsing from "./browsing.js";
import * as consent from "./consent.js";
import * as link from "./link.js";
import * as outbox from "./outbox.js";
import * as pages from "./pages.js";
import * as requests from "./requests.js";
import * as tabs from "./tabs.js";

const PATIENCE_MS = 2000;
const POLL_MS = 25;

const ready = Promise.all([consent.restore(), outbox.restore(), tabs.restore()]);

/**
 * Holds events back, in their order, until the state from before the last sleep is loaded.
 * @template T
 * @param {(details: T) => void} handle
 * @returns {(details: T) => undefined}
 */
const whenReady = (handle) => (details) => void ready.then(() => handle(details));

/** Resolves once everything that the user has done so far is in the outbox. */
async function gather() {
  await pages.flush();
  const deadline = Date.now() + PATIENCE_MS;
  while ((requests.busy() || browsing.busy()) && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  requests.reportUnanswered();
}

/** @param {boolean} watching */
async function setWatching(watching) {
  const changed = await consent.set(watching);
  if (!changed) return;
  if (watching) await tabs.survey();
  else await gather();
  await pages.announce();
  if (!consent.watching()) await tabs.forgetAll();
}

/** @param {link.Order} order */
async function obey(order) {
  if (order.type === "state") await setWatching(order.watching);
  else await gather();
  await outbox.delivered();
}

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  ready.then(() => pages.answer(message, sender)).then(respond, () => respond(null));
  return true;
});

const navigation = chrome.webNavigation;
navigation.onBeforeNavigate.addListener(whenReady(browsing.began));
navigation.onCommitted.addListener(whenReady(browsing.committed));
navigation.onErrorOccurred.addListener(whenReady(browsing.failed));
navigation.onHistoryStateUpdated.addListener(whenReady(browsing.movedWithinPage));
navigation.onReferenceFragmentUpdated.addListener(whenReady(browsing.movedWithinPage));
navigation.onCreatedNavigationTarget.addListener(whenReady(browsing.openedTab));
chrome.tabs.onRemoved.addListener(whenReady(browsing.closedTab));

/** @type {chrome.webRequest.RequestFilter} */
const filter = {
  urls: ["http://*/*", "https://*/*"],
  types: ["main_frame", "sub_frame", "xmlhttprequest", "ping"],
};
const traffic = chrome.webRequest;
traffic.onBeforeRequest.addListener(whenReady(requests.began), filter, ["requestBody"]);
traffic.onHeadersReceived.addListener(whenReady(requests.answered), filter, ["responseHeaders"]);
traffic.onCompleted.addListener(whenReady(requests.ended), filter);
traffic.onErrorOccurred.addListener(whenReady(requests.ended), filter);

// Waking is all that these two are for: a worker that starts, connects.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });

ready.then(() => {
  link.open({ obey, abandoned: () => setWatching(false) });
  return pages.adoptOpenTabs();
});
