// Listens only while Alloy is watching, and only to events that a person caused.

/** @type {AbortController | null} */
let listening = null;
/** Whether this page has been open while Alloy was not watching it. */
let wasUnwatched = false;

const pageChanges = new MutationObserver((changes) => {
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
  keydown: onKey,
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
  /** @param {Event} event */
  submit: (event) =>
    event.isTrusted && navigator.userActivation.isActive && report("submit", beginAction(), {}),
};

/** @param {FocusEvent} event */
function onFocus(event) {
  const source = sourceOf(event);
  if (!source) return;
  secretKindOf(source);
  watchRootOf(source);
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
}

/** Enough of a text to know it again where it has been clipped. */
const OPENING_LENGTH = 24;
const SHORTEST_OPENING = 3;

/** What each field held when watching last stopped. @type {WeakMap<Element, string>} */
let heldAtPause = new WeakMap();
/** Fields that hold text from a pause. */
let filledUnwatched = new WeakSet();
/** The openings of the headings, messages and entries of a pause. @type {Set<string>} */
const shownUnwatched = new Set();

function textFields() {
  return queryAll(`input,textarea,${EDITORS}`).filter((each) => familyOf(each) === "field");
}

function notePause() {
  heldAtPause = new WeakMap(textFields().map((field) => [field, contentOf(field)]));
}

function noteResume() {
  const filled = textFields().filter(
    (field) => contentOf(field).trim() && contentOf(field) !== heldAtPause.get(field),
  );
  for (const field of filled) filledUnwatched.add(field);
  const shown = [...textsOf(describeView())].filter((text) => !seenTexts.has(text));
  for (const text of [...shown, ...filled.map(contentOf)]) {
    const opening = clipped(text).slice(0, OPENING_LENGTH);
    if (opening.length >= SHORTEST_OPENING) shownUnwatched.add(opening);
  }
  heldAtPause = new WeakMap();
}

/** A demonstration starts from the page as it stands, whenever its text came. */
function forgetPauses() {
  filledUnwatched = new WeakSet();
  shownUnwatched.clear();
}

/**
 * The target without the surrounding text that came during a pause.
 * @param {PageTarget} target
 */
function withoutPausedText(target) {
  /** @param {string | undefined} text */
  const kept = (text = "") => ([...shownUnwatched].some((each) => text.includes(each)) ? "" : text);
  // A label that names its field is how a run finds it.
  const label = target.label === target.name ? target.label : kept(target.label);
  return { ...target, label, near: kept(target.near), section: kept(target.section) };
}

/** @param {boolean} watching */
function setWatching(watching) {
  if (watching === (listening !== null)) return;
  if (!watching) {
    notePause();
    listening?.abort();
    pageChanges.disconnect();
    clearTimeout(lookTimer);
    lookTimer = 0;
    listening = entry = press = doubtful = notable = null;
    entered = [];
    return;
  }
  listening = new AbortController();
  for (const [type, handle] of Object.entries(TRUSTED_HANDLERS)) {
    listen(window, type, (event) => isGenuine(event) && handle(event));
  }
  for (const [type, handle] of Object.entries(ROOT_HANDLERS)) listen(window, type, handle);
  listen(window, "click", onFiles);
  listen(window, "keyup", isGenuine);
  listen(window, "DOMContentLoaded", look);
  pageChanges.observe(document, WATCHED_CHANGES);
  if (document.readyState === "loading") return;
  if (wasUnwatched) seenTexts = textsOf(describeView());
  look();
}

/** @param {any} state */
function obey(state) {
  if (state?.redaction) globalThis.alloyRedaction?.configure(state.redaction);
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
