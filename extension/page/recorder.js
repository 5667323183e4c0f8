// Listens only while Alloy is watching, and only to events that a person caused.

import { configureRedaction } from "../redaction/redact.js";
import { onChange, onFiles, onInvalid } from "./choices.js";
import { rootOf } from "./dom.js";
import {
  beginAction,
  entry,
  fieldOf,
  finishEntry,
  forgetEntries,
  noteOriginal,
  onTyping,
  sourceOf,
} from "./entries.js";
import { isGenuine } from "./genuine.js";
import { continuesEntry, onKey } from "./keys.js";
import { listening, setListening } from "./listening.js";
import { forgetPauses, notePause, noteResume } from "./pauses.js";
import {
  doubtful,
  forgetPress,
  notePointerEffects,
  onDrop,
  onKeyboardClick,
  onOtherClick,
  onPointerDown,
  onPointerOver,
  onPointerUp,
} from "./pointer.js";
import { forgetPrepared, prepareSoon } from "./prepared.js";
import {
  cancelLook,
  catchUp,
  look,
  lookSoon,
  report,
  setSeenTexts,
  stamp,
  textsOf,
  unanswered,
} from "./report.js";
import { onCopy } from "./selections.js";
import { secretKindOf } from "./typed-secrets.js";
import { describeView, forgetNotable } from "./view.js";
import { forgetVisits, reportSettled } from "./visits.js";
import { noteAppearances } from "./widgets.js";

/** Whether this page has been open while Alloy was not watching it. */
let wasUnwatched = false;

const pageChanges = new MutationObserver((changes) => {
  noteAppearances(changes);
  notePointerEffects(changes);
  lookSoon(changes);
});
const WATCHED_CHANGES = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: [
    "class",
    "style",
    "hidden",
    "open",
    "role",
    "aria-live",
    "aria-expanded",
    "aria-selected",
    "aria-valuenow",
  ],
};

/** @param {EventTarget} where @param {string} type @param {(event: any) => void} handle */
function listen(where, type, handle) {
  where.addEventListener(type, handle, { capture: true, passive: true, signal: listening?.signal });
}

/** @type {Record<string, (event: any) => void>} */
const TRUSTED_HANDLERS = {
  pointerover: onPointerOver,
  pointerdown: onPointerDown,
  pointerup: onPointerUp,
  click: onKeyboardClick,
  dblclick: onOtherClick,
  contextmenu: onOtherClick,
  drop: onDrop,
  copy: onCopy,
  paste: onTyping,
  beforeinput: onTyping,
  input: onTyping,
  focusin: onFocus,
  focusout: (event) => fieldOf(event) === entry?.field && finishEntry(),
  pagehide: finishPending,
};

/** Events that stay inside a shadow root, so each root needs listeners of its own. */
const ROOT_HANDLERS = {
  /** @param {Event} event */
  change: (event) => {
    onFiles(event);
    if (isGenuine(event)) onChange(event);
  },
  invalid: onInvalid,
  /** @param {Event} event */
  submit: (event) =>
    event.isTrusted && navigator.userActivation.isActive && report("submit", beginAction(), {}),
};

/**
 * The browser reports a page's own going back just as it does the user's.
 * @param {{navigationType: string, userInitiated: boolean, destination: {url: string}}} event
 */
function onNavigate({ navigationType, userInitiated, destination }) {
  if (navigationType === "traverse" && !userInitiated) {
    report("effect", stamp(), { followed: { url: destination.url } });
  }
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (continuesEntry(event) || !isGenuine(event)) return;
  // Space clicks as it comes up, which may be much later. No other key's release matters.
  const once = { capture: true, once: true, signal: listening?.signal };
  if (event.key === " ") addEventListener("keyup", isGenuine, once);
  onKey(event);
}

/** @param {FocusEvent} event */
function onFocus(event) {
  const source = sourceOf(event);
  if (!source) return;
  secretKindOf(source);
  if (source instanceof HTMLSelectElement) noteOriginal(source);
  watchRootOf(source);
  // A button that was clicked has the focus too, and no key is coming.
  if (source.matches(":focus-visible")) prepareSoon(source, () => (entry ? null : source));
}

/** @param {Element} element */
function watchRootOf(element) {
  const root = rootOf(element);
  if (!(root instanceof ShadowRoot)) return;
  for (const [type, handle] of Object.entries(ROOT_HANDLERS)) listen(root, type, handle);
  pageChanges.observe(root, WATCHED_CHANGES);
}

function finishPending() {
  doubtful?.();
  finishEntry();
  catchUp();
  reportSettled();
}

/** @param {boolean} watching */
function setWatching(watching) {
  if (watching === (listening !== null)) return;
  if (!watching) {
    notePause();
    listening?.abort();
    pageChanges.disconnect();
    cancelLook();
    setListening(null);
    forgetEntries();
    forgetPress();
    forgetPrepared();
    forgetVisits();
    forgetNotable();
    return;
  }
  setListening(new AbortController());
  for (const [type, handle] of Object.entries(TRUSTED_HANDLERS)) {
    listen(window, type, (event) => isGenuine(event) && handle(event));
  }
  for (const [type, handle] of Object.entries(ROOT_HANDLERS)) listen(window, type, handle);
  listen(window, "click", onFiles);
  if (window === window.top) listen(/** @type {any} */ (window).navigation, "navigate", onNavigate);
  listen(window, "keydown", onKeyDown);
  listen(window, "DOMContentLoaded", look);
  pageChanges.observe(document, WATCHED_CHANGES);
  if (document.readyState === "loading") return;
  if (wasUnwatched) setSeenTexts(textsOf(describeView()));
  look();
}

/** @param {any} state */
function obey(state) {
  if (state?.redaction) configureRedaction(state.redaction);
  const watching = state?.watching === true;
  if (state?.startsRecording) forgetPauses();
  else if (watching && wasUnwatched && !listening) noteResume();
  wasUnwatched ||= !watching;
  setWatching(watching);
}

chrome.runtime.onMessage.addListener((message, _sender, answer) => {
  if (message.type === "state") obey(message);
  else if (message.type !== "flush") return false;
  else if (listening) finishPending();
  Promise.all(unanswered).then(() => answer(true));
  return true;
});

chrome.runtime.sendMessage({ type: "hello" }).then(obey);
