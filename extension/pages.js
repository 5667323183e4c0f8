// The worker's side of the conversation with the scripts in page/.

import * as consent from "./consent.js";
import * as dialogs from "./dialogs.js";
import * as outbox from "./outbox.js";
import { withoutCredentials } from "./tabs.js";

// A frame that shows a dialog answers only once the dialog is closed.
const ANSWER_MS = 2000;

/** @typedef {{tab: chrome.tabs.Tab, tabId: number, documentId: string, url: string}} Frame */

/**
 * @param {{type: "hello"} | {type: "actions", actions: outbox.Action[]}
 *   | {type: "dialog", at: unknown, told: unknown}} message
 * @param {chrome.runtime.MessageSender} sender
 */
export async function answer(message, sender) {
  const { tab } = sender;
  const covered = tab !== undefined && covers(tab, sender.url);
  if (covered && message.type === "actions") {
    const actions = message.actions
      .filter((action) => typeof action?.id === "string" && consent.coversTime(action.at))
      .map((action) => placed(action, tab, sender.frameId === 0));
    await outbox.add(actions);
  }
  const watching = covered && consent.watching();
  if (watching && message.type === "dialog") await noteDialog(message, tab);
  if (watching && message.type === "hello" && tab.id !== undefined && sender.documentId) {
    dialogs.watch(tab.id, sender.documentId);
  }
  return { watching };
}

/**
 * @param {{at: unknown, told: unknown}} message from the page's world, so nothing in it is trusted
 * @param {chrome.tabs.Tab} tab
 */
async function noteDialog({ at, told }, tab) {
  const dialog = dialogs.described(told);
  if (!dialog) return;
  const now = Date.now() / 1000;
  const opened = typeof at === "number" && at <= now && consent.coversTime(at) ? at : now;
  const effect = { id: crypto.randomUUID(), at: opened, kind: "effect" };
  await outbox.add([placed({ ...effect, followed: { dialogs: [dialog] } }, tab, false)]);
}

/** Tells every frame whether it is watched. */
export async function announce() {
  await askEveryFrame(async (frame) => {
    const state = stateOf(frame);
    await ask(frame, state);
    if (state.watching) await dialogs.watch(frame.tabId, frame.documentId);
  });
}

/** Has every frame send what it is holding back. */
export async function flush() {
  await askEveryFrame((frame) => ask(frame, { type: "flush" }));
}

/** Chrome adds the scripts only to documents that load after the extension did. */
export async function adoptOpenTabs() {
  const { adopted } = await chrome.storage.session.get("adopted");
  if (adopted) return;
  await chrome.storage.session.set({ adopted: true });
  const files = chrome.runtime.getManifest().content_scripts?.[0]?.js ?? [];
  const adoptions = (await frames()).map(async (frame) => {
    const target = { tabId: frame.tabId, documentIds: [frame.documentId] };
    await ask(frame, stateOf(frame)).catch(() => chrome.scripting.executeScript({ target, files }));
  });
  await Promise.allSettled(adoptions);
}

/**
 * A blank frame or pop-up is written by the page that made it, and has the scripts only if that
 * page does.
 * @param {chrome.tabs.Tab} tab
 * @param {string | undefined} frameUrl
 */
function covers(tab, frameUrl) {
  const allowed = (url = "") => url.startsWith("about:") || consent.coversAddress(url);
  return !tab.incognito && allowed(frameUrl) && allowed(tab.url || "about:blank");
}

/**
 * @param {outbox.Action} action
 * @param {chrome.tabs.Tab} tab
 * @param {boolean} isTop
 */
function placed(action, tab, isTop) {
  const { url, title = "" } = isTop && action.url ? action : tab;
  return { ...action, tab: tab.id, url: withoutCredentials(String(url || "about:blank")), title };
}

/** @param {Frame} frame */
function stateOf({ tab, url }) {
  return { type: "state", watching: consent.watching() && covers(tab, url) };
}

/**
 * A message to a whole tab resolves with its first answer, so each frame is asked by itself.
 * @param {(frame: Frame) => Promise<unknown>} converse
 */
async function askEveryFrame(converse) {
  const answers = (await frames()).map((frame) => {
    const answered = converse(frame).catch(() => null);
    return frame.tab.frozen ? null : answered;
  });
  const timeout = new Promise((resolve) => setTimeout(resolve, ANSWER_MS));
  await Promise.race([Promise.all(answers), timeout]);
}

/**
 * @param {Frame} frame
 * @param {object} message
 */
function ask({ tabId, documentId }, message) {
  return chrome.tabs.sendMessage(tabId, message, { documentId });
}

/** @returns {Promise<Frame[]>} */
async function frames() {
  const lists = (await chrome.tabs.query({ discarded: false })).map(async (tab) => {
    const tabId = tab.id;
    if (tabId === undefined) return [];
    const found = await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null);
    return (found ?? []).map(({ documentId, url }) => ({ tab, tabId, documentId, url }));
  });
  return (await Promise.all(lists)).flat();
}
