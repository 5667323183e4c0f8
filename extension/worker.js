// The extension's service worker: passes what pages and the browser report on to the daemon.
// Chrome stops it when idle, and wakes it only for listeners that are added in its first turn.

import * as badge from "./badge.js";
import * as browsing from "./browsing.js";
import * as carried from "./carried.js";
import * as consent from "./consent.js";
import * as downloads from "./downloads.js";
import * as link from "./link.js";
import * as outbox from "./outbox.js";
import * as pages from "./pages.js";
import * as requests from "./requests.js";
import * as runs from "./runs.js";
import * as signin from "./signin.js";
import * as tabs from "./tabs.js";
import * as update from "./update.js";

const SETTLE_MS = 2000;
const POLL_MS = 25;

const ready = Promise.all([consent.restore(), outbox.restore(), runs.restore(), tabs.restore()]);

/**
 * Holds events back, in their order, until the state from before the last sleep is loaded.
 * @template T
 * @param {(details: T) => void} handle
 * @returns {(details: T) => undefined}
 */
const whenReady = (handle) => (details) => void ready.then(() => handle(details));

/** Waits a little for the answers to what the user has just done. */
async function settle() {
  const deadline = Date.now() + SETTLE_MS;
  while ((requests.busy() || browsing.busy()) && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  requests.reportUnanswered();
}

/** @type {Promise<unknown>} */
let lastChange = ready;

/**
 * One change at a time, so that none is called done while an earlier one is still reaching tabs.
 * @param {{watching: boolean, shown: badge.State, rules?: consent.Rules}} state
 */
function change({ watching, shown, rules }) {
  const changing = lastChange.then(async () => {
    const changed = await consent.set(watching, rules);
    await badge.show(shown);
    if (!changed) return;
    await (watching ? tabs.noteOpenTabs() : pages.flush());
    await pages.announceToAll();
    if (watching) return;
    await settle();
    carried.forgetAll();
    await tabs.forgetAll();
  });
  lastChange = changing.catch(() => {});
  return changing;
}

/**
 * What the daemon can ask for, by the order's `type`.
 * @type {Record<string, (order: any) => Promise<unknown>>}
 */
const ORDERS = {
  async state(order) {
    // A reload empties session storage and cuts off the pages' scripts, so they hand in all first.
    const reloads = update.due !== null && !order.in_recording;
    const changing = change(reloads ? { ...order, watching: false } : order);
    const thisChange = lastChange;
    await changing;
    await outbox.delivered();
    if (reloads && lastChange === thisChange) await update.reload();
  },
  async flush() {
    await pages.flush();
    await settle();
    await outbox.delivered();
  },
  sign_in: ({ hosts }) => signin.gather(hosts),
};

/** @type {link.Handlers} */
const handlers = {
  onOrder: async (order) => ORDERS[order.type](order),
  async onDisconnected(shown, abandoned) {
    await lastChange;
    if (abandoned && consent.watching()) await change({ watching: false, shown });
    else await badge.show(shown);
  },
};

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  ready.then(() => pages.answer(message, sender)).then(respond, () => respond(null));
  return true;
});

const navigation = chrome.webNavigation;
navigation.onBeforeNavigate.addListener(whenReady(runs.noteNavigation));
navigation.onCreatedNavigationTarget.addListener(whenReady(runs.noteOpening));
navigation.onBeforeNavigate.addListener(whenReady(browsing.began));
navigation.onCommitted.addListener(whenReady(browsing.committed));
navigation.onErrorOccurred.addListener(whenReady(browsing.failed));
navigation.onHistoryStateUpdated.addListener(whenReady(browsing.movedWithinPage));
navigation.onReferenceFragmentUpdated.addListener(whenReady(browsing.movedWithinPage));
navigation.onCreatedNavigationTarget.addListener(whenReady(browsing.openedTab));
navigation.onCommitted.addListener(whenReady(pages.announceToTab));
chrome.downloads.onCreated.addListener(whenReady(downloads.created));
chrome.downloads.onChanged.addListener(whenReady(downloads.changed));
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

chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });

// Waking is all that these two are for: a worker that starts, connects.
chrome.runtime.onStartup.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => {});
chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });

// In this order, a page that was open before learns that it has not been watched until now.
ready.then(pages.injectIntoOpenTabs).finally(() => link.open(handlers));
