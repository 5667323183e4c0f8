// Text, options, boxes, files and keys. An entry is reported once, with its final value.

import { rootOf } from "./dom.js";
import { BOXES, BUTTON_INPUTS, contentOf, EDITORS, familyOf, isTicked } from "./names.js";
import { filledUnwatched } from "./pauses.js";
import { catchUp, report, stamp } from "./report.js";
import { describeTarget } from "./target.js";
import { secretKindOf } from "./typed-secrets.js";

/** @import { PageTarget } from "./target.js" */

const ENTER_VERDICT_MS = 150;
const MAX_REMEMBERED = 60;
const STEERING_KEYS = /^(Arrow(Up|Down|Left|Right)|Home|End)$/;
const STEERED = "[role=slider],[role=spinbutton],[role=listbox],[role=combobox]";

/**
 * @typedef {object} Entry
 * @property {Element} field
 * @property {number} at
 * @property {PageTarget} target
 * @property {string} before What it held, for as long as all typing came after that.
 * @property {string} latest
 * @property {boolean} typed
 * @property {{at: number, value: string} | null} enter A press of Enter that may have sent it.
 */

/** @type {Entry | null} */
export let entry = null;
/** @type {{field: Element, id: string, value: string}[]} */
let entered = [];
/** The file input whose picker a real click opened. @type {Element | null} */
let openedPicker = null;

/** @param {Event} event */
export function sourceOf(event) {
  return /** @type {Element} */ (event.composedPath().find((node) => node instanceof Element));
}

/** @param {Event} event */
export function fieldOf(event) {
  const field = sourceOf(event)?.closest(`input,textarea,${EDITORS}`);
  return field && familyOf(field) === "field" ? field : null;
}

/** @param {Element} field */
function beginEntry(field) {
  if (entry?.field !== field) {
    finishEntry();
    catchUp();
    const before = contentOf(field);
    if (!before.trim()) filledUnwatched.delete(field);
    entry = {
      field,
      at: stamp(),
      target: describeTarget(field),
      before,
      latest: before,
      typed: false,
      enter: null,
    };
  }
  return entry;
}

/** Editors that cancel `beforeinput` fire no `input`, so both count as typing. @param {Event} event */
export function onTyping(event) {
  const field = fieldOf(event);
  // Enter in a one-line field announces a line break that never comes.
  const isEnter = event instanceof InputEvent && event.inputType === "insertLineBreak";
  if (!field || (isEnter && field instanceof HTMLInputElement)) return;
  const current = beginEntry(field);
  current.typed = true;
  current.enter = null;
  if (event instanceof InputEvent && event.type === "input" && filledUnwatched.has(field)) {
    const isReplaced = contentOf(field).trim() === (event.data ?? "").trim();
    if (isReplaced) filledUnwatched.delete(field);
  }
  if (event.type === "input" && "value" in field) {
    current.latest = contentOf(field);
    if (!current.latest.startsWith(current.before)) current.before = "";
  } else if (event.type !== "input" && replacesSelection(field)) {
    current.before = "";
  }
}

/** @param {Element} field */
function replacesSelection(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    return field.selectionStart !== field.selectionEnd;
  }
  return getSelection()?.isCollapsed === false;
}

export function finishEntry() {
  if (!entry) return;
  const { field, at, target, before, latest, typed, enter } = entry;
  entry = null;
  const now = field.isConnected ? contentOf(field) : "";
  const sent = enter && now.length <= enter.value.length ? enter : null;
  const value = sent?.value ?? (now || ("value" in field ? latest : ""));
  if (typed || value !== latest) {
    const secret = secretKindOf(field);
    const isPartlyUnseen = !secret && filledUnwatched.has(field);
    const mayAppend = isPartlyUnseen || !(field instanceof HTMLInputElement);
    const appended =
      mayAppend && before.trim() !== "" && value.startsWith(before) && value !== before;
    const shown = secret
      ? { secret }
      : { value: appended ? value.slice(before.length) : value, appended };
    const id =
      isPartlyUnseen && !appended
        ? report("unrecordable", at, { target, value: "a field that was filled in during a pause" })
        : report("enter", at, { target, ...shown });
    entered = entered.filter((each) => each.field !== field).slice(-MAX_REMEMBERED);
    if (!secret) entered.push({ field, id, value });
  }
  if (sent) report("key", sent.at, { target, value: "Enter" });
}

/** Ends what is pending, and returns the time of the action that now begins. */
export function beginAction() {
  finishEntry();
  catchUp();
  const changed = entered.filter(
    ({ field, value }) => !field.isConnected || contentOf(field) !== value,
  );
  if (changed.length) {
    entered = entered.filter((each) => !changed.includes(each));
    report("effect", stamp(), { followed: { rewritten: changed.map(({ id }) => id) } });
  }
  return stamp();
}

/** @param {Element} list */
function reportChoice(list) {
  const at = beginAction();
  const secret = secretKindOf(list);
  const chosen = secret ? { secret } : { options: contentOf(list).split("\n") };
  report("choose", at, { target: describeTarget(list), ...chosen });
}

/** @param {Event} event */
export function onChange(event) {
  const source = sourceOf(event);
  if (source instanceof HTMLSelectElement) reportChoice(source);
  else if (source.matches(BOXES)) {
    report("tick", beginAction(), { target: describeTarget(source), checked: isTicked(source) });
  }
}

/** A picker driven by assistive software fires untrusted events, so the click vouches for them. @param {Event} event */
export function onFiles(event) {
  const source = sourceOf(event);
  if (!(source instanceof HTMLInputElement) || source.type !== "file") return;
  if (event.type === "click") {
    if (navigator.userActivation.isActive) openedPicker = source;
  } else if ((event.isTrusted || source === openedPicker) && source.files?.length) {
    openedPicker = null;
    const options = [...source.files].map((file) => file.name);
    report("upload", beginAction(), { target: describeTarget(source), options });
  }
}

/** @param {KeyboardEvent} event */
function chordOf(event) {
  const held = [(event.ctrlKey || event.metaKey) && "ControlOrMeta", event.altKey && "Alt"];
  return [...held.filter(Boolean), event.key].join("+");
}

/** In a text area Enter makes a new line, unless the page takes it to mean "send". @param {Element} field */
function awaitEnterVerdict(field) {
  const current = beginEntry(field);
  const enter = { at: stamp(), value: contentOf(field) };
  current.enter = enter;
  setTimeout(() => {
    if (entry?.enter !== enter) return;
    if (contentOf(field).length <= enter.value.length && !field.matches(EDITORS)) finishEntry();
    else if (!contentOf(field).trim()) finishEntry();
    else entry.enter = null;
  }, ENTER_VERDICT_MS);
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (event.isComposing || !event.key) return;
  const isChord = event.ctrlKey || event.metaKey;
  const field = fieldOf(event);
  if (event.key.length === 1 && !(isChord && event.key === "s")) {
    if (field && !isChord) beginEntry(field);
    return;
  }
  const source = sourceOf(event);
  const highlighted = rootOf(source).getElementById(
    source.getAttribute("aria-activedescendant") ?? "",
  );
  if (event.key === "Enter" && highlighted) {
    report("click", beginAction(), { target: describeTarget(highlighted) });
  } else if (event.key === "Enter" && !isChord && field && !(field instanceof HTMLInputElement)) {
    if (!event.shiftKey) awaitEnterVerdict(field);
  } else if (isMeaningful(event, source, isChord)) {
    report("key", beginAction(), { target: describeTarget(source), value: chordOf(event) });
  }
}

/** @param {KeyboardEvent} event @param {Element} source @param {boolean} isChord */
function isMeaningful({ key }, source, isChord) {
  if (key === "Enter")
    return isChord || !source.matches(`a[href],button,summary,select,${BUTTON_INPUTS}`);
  if (key === "Escape" || key === "s") return true;
  if (source.matches("select,[aria-activedescendant],[aria-controls],[aria-owns]")) return false;
  if (source.matches("input"))
    return (
      /^Arrow(Up|Down)$/.test(key) && source.matches(":is([type=text],[type=search],:not([type]))")
    );
  return STEERING_KEYS.test(key) && source.matches(STEERED);
}

export function forgetEntries() {
  entry = null;
  entered = [];
}
