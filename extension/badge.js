// The toolbar button's badge and tooltip: the same states as the tray's icon.

import * as consent from "./consent.js";

const LOOKS = {
  off: { text: "", color: "#5f6368", says: "Alloy is off" },
  capturing: { text: "ON", color: "#1a7f37", says: "Alloy is capturing" },
  recording: { text: "REC", color: "#cf222e", says: "Alloy is recording" },
  running: { text: "RUN", color: "#0969da", says: "Alloy is running a workflow" },
  needs_you: { text: "!", color: "#9a6700", says: "Alloy needs you" },
  locked: { text: "LOCK", color: "#5f6368", says: "Alloy is locked: click to unlock it" },
  down: { text: "×", color: "#5f6368", says: "Alloy is not running: start it again" },
};

/** @typedef {keyof typeof LOOKS} State */

let lastTitle = "";

/** @param {State} state */
export async function show(state) {
  const { text, color, says } = LOOKS[state];
  // No other news may hide that pages are being watched.
  const hidesWatching = consent.watching() && state !== "capturing" && state !== "recording";
  const title = hidesWatching ? `${says}. Capture continues.` : says;
  if (title === lastTitle) return;
  lastTitle = title;
  await Promise.all([
    chrome.action.setBadgeText({ text: hidesWatching ? `•${text.slice(0, 3)}` : text }),
    chrome.action.setBadgeBackgroundColor({ color }),
    chrome.action.setTitle({ title }),
  ]);
}
