// Messages between the worker and the scripts in page/: their actions, and whether to watch.

import * as carried from "./carried.js";
import * as consent from "./consent.js";
import * as dialogs from "./dialogs.js";
import * as outbox from "./outbox.js";
import * as runs from "./runs.js";
import { withoutCredentials } from "./tabs.js";

// A frame that shows a dialog answers only once the dialog is closed.
const ANSWER_MS = 2000;

const STUDIO = /^http:\/\/(127\.0\.0\.1|localhost):\d+\/alloy-studio\//;

/** @typedef {{tab: chrome.tabs.Tab, tabId: number, documentId: string, covered: boolean}} Frame */

/**
 * @param {{type: "hello"} | {type: "actions", actions: outbox.Action[]}
 *   | {type: "dialog", at: unknown, told: unknown}} message
 * @param {chrome.runtime.MessageSender} sender
 */
export async function answer(message, sender) {
  const { tab, documentId } = sender;
  if (tab?.id === undefined || !documentId || !coversSender(tab, sender)) return stateOf(false);
  if (message.type === "hello") return answerHello(tab, documentId, sender.frameId === 0);
  if (message.type === "dialog") await noteDialog(message, tab);
  else {
    const actions = message.actions
      .filter((action) => typeof action?.id === "string" && consent.coversTime(action.at))
      .map((action) => withTab(action, tab, sender.frameId === 0));
    for (const action of actions) carried.remember(action);
    await outbox.add(actions);
  }
  return true;
}

/** @param {chrome.tabs.Tab} tab @param {string} documentId @param {boolean} isTop */
async function answerHello(tab, documentId, isTop) {
  /** @param {Frame} frame */
  const isIt = (frame) => frame.documentId === documentId && frame.covered;
  const state = stateOf(consent.watching() && (isTop || (await framesOf(tab)).some(isIt)));
  if (state.watching) dialogs.watch(Number(tab.id), documentId);
  return state;
}

/**
 * @param {{at: unknown, told: unknown}} message from the page's world, so nothing in it is trusted
 * @param {chrome.tabs.Tab} tab
 */
async function noteDialog({ at, told }, tab) {
  const dialog = dialogs.described(told);
  if (!dialog || !consent.watching()) return;
  const now = Date.now() / 1000;
  const opened = typeof at === "number" && at <= now && consent.coversTime(at) ? at : now;
  const effect = { id: crypto.randomUUID(), at: opened, kind: "effect" };
  await outbox.add([withTab({ ...effect, followed: { dialogs: [dialog] } }, tab, false)]);
}

/** Tells every frame whether it is watched. */
export async function announceToAll() {
  await askEveryFrame(sendState);
}

/**
 * A page that was prerendered, or kept for the back button, has missed the announcements.
 * @param {{tabId: number, frameId: number}} arrival
 */
export async function announceToTab({ tabId, frameId }) {
  if (frameId !== 0 || !consent.everWatched()) return;
  const tab = await chrome.tabs.get(tabId).catch(() => null);
  if (tab) await Promise.allSettled((await framesOf(tab)).map(sendState));
}

/** @param {Frame} frame */
async function sendState(frame) {
  const state = stateOf(frame.covered);
  await ask(frame, { type: "state", ...state });
  if (state.watching) await dialogs.watch(frame.tabId, frame.documentId);
}

/** Has every frame send what it is holding back. */
export async function flush() {
  await askEveryFrame((frame) => ask(frame, { type: "flush" }));
}

/** Chrome adds the scripts only to documents that load after the extension did. */
export async function injectIntoOpenTabs() {
  const { injected } = await chrome.storage.session.get("injected");
  if (injected) return;
  await chrome.storage.session.set({ injected: true });
  const files = chrome.runtime.getManifest().content_scripts?.[0]?.js ?? [];
  // The manifest keeps content scripts out of the studio, which holds a credential.
  const others = (await frames()).filter(({ tab }) => !STUDIO.test(tab.url ?? ""));
  const injections = others.map(async (frame) => {
    const target = { tabId: frame.tabId, documentIds: [frame.documentId] };
    await sendState(frame).catch(() => chrome.scripting.executeScript({ target, files }));
  });
  await Promise.race([Promise.allSettled(injections), timeout()]);
}

/**
 * @param {chrome.tabs.Tab} tab
 * @param {chrome.runtime.MessageSender} sender
 */
function coversSender(tab, { url = "", origin, frameId, documentLifecycle }) {
  if (tab.incognito || runs.owns(tab.id) || documentLifecycle === "prerender") return false;
  // A blank frame or pop-up has the origin of the page that wrote it.
  const own = consent.coversAddress(isBlank(url) ? origin : url);
  return own && (frameId === 0 || isBlank(tab.url) || consent.coversAddress(tab.url));
}

/** @param {string | undefined} url */
function isBlank(url) {
  return !url || url.startsWith("about:");
}

/**
 * @param {outbox.Action} action
 * @param {chrome.tabs.Tab} tab
 * @param {boolean} isTop
 */
function withTab(action, tab, isTop) {
  const { url, title = "" } = isTop && action.url ? action : tab;
  return { ...action, tab: tab.id, url: withoutCredentials(String(url || "about:blank")), title };
}

/** @param {boolean} covered */
function stateOf(covered) {
  const watching = covered && consent.watching();
  if (!watching) return { watching };
  return { watching, redaction: consent.redaction(), startsRecording: consent.startsRecording() };
}

/**
 * A message to a whole tab resolves with its first answer, so each frame is asked by itself.
 * @param {(frame: Frame) => Promise<unknown>} request
 */
async function askEveryFrame(request) {
  const answers = (await frames()).map((frame) => {
    const answered = request(frame).catch(() => null);
    return frame.tab.frozen ? null : answered;
  });
  await Promise.race([Promise.all(answers), timeout()]);
}

/**
 * @param {Frame} frame
 * @param {object} message
 */
function ask({ tabId, documentId }, message) {
  return chrome.tabs.sendMessage(tabId, message, { documentId });
}

async function frames() {
  const open = await chrome.tabs.query({ discarded: false });
  return (await Promise.all(open.map(framesOf))).flat();
}

/**
 * A frame is covered only if every frame around it is too.
 * @param {chrome.tabs.Tab} tab
 * @returns {Promise<Frame[]>}
 */
async function framesOf(tab) {
  const tabId = tab.id;
  if (tabId === undefined || tab.incognito || runs.owns(tabId)) return [];
  const all = (await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null)) ?? [];
  const found = all.filter((frame) => frame.documentLifecycle === "active");
  const byId = new Map(found.map((frame) => [frame.frameId, frame]));
  const top = byId.get(0);
  const writer = top && isBlank(top.url) ? await originOf(tabId) : undefined;
  /** @param {(typeof found)[number] | undefined} frame @returns {boolean} */
  function covers(frame) {
    if (!frame) return false;
    if (frame === top) return consent.coversAddress(writer ?? frame.url);
    const allowed = isBlank(frame.url) || consent.coversAddress(frame.url);
    return allowed && covers(byId.get(frame.parentFrameId));
  }
  return found.map((frame) => ({
    tab,
    tabId,
    documentId: frame.documentId,
    covered: covers(frame),
  }));
}

/** Only a blank pop-up itself knows which site wrote it. @param {number} tabId */
function originOf(tabId) {
  const asking = chrome.scripting
    .executeScript({ target: { tabId }, func: () => window.origin, injectImmediately: true })
    .then(([frame]) => frame?.result)
    .catch(() => undefined);
  return Promise.race([asking, timeout()]);
}

/** @returns {Promise<undefined>} */
function timeout() {
  return new Promise((resolve) => setTimeout(resolve, ANSWER_MS));
}
