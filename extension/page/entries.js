// Text, options, boxes, files and keys. An entry is reported once, with its final value.

import { redactText } from "../redaction/redact.js";
import { rootOf } from "./dom.js";
import { EDITORS, editBetween, editorBehind, isEditor } from "./editors.js";
import { BOXES, BUTTON_INPUTS, contentOf, familyOf, nameOf } from "./names.js";
import { filledUnwatched } from "./pauses.js";
import { catchUp, report, stamp } from "./report.js";
import { describeTarget } from "./target.js";
import { secretKindOf } from "./typed-secrets.js";
import { reportSettled, visit } from "./visits.js";

/** @import { PageTarget } from "./target.js" */

const ENTER_VERDICT_MS = 150;
const MAX_REMEMBERED = 60;
const STEERING_KEYS = /^(Arrow(Up|Down|Left|Right)|Home|End)$/;
const STYLING_KEYS = /^[biu]$/;
const STEERED = "[role=slider],[role=spinbutton],[role=listbox],[role=combobox]";

/**
 * @typedef {object} Entry
 * @property {Element} field
 * @property {number} at
 * @property {PageTarget} target
 * @property {{widget: string, popups: string[]}} place
 * @property {string} before What it held, unless the user has since replaced all of that.
 * @property {string} latest
 * @property {boolean} typed
 * @property {boolean} paragraphs
 * @property {{at: number, value: string} | null} enter A press of Enter that may have sent it.
 */

/** @type {Entry | null} */
export let entry = null;
/** @type {{field: Element, id: string, value: string}[]} */
let entered = [];
/** What each field held before the user's first change. @type {WeakMap<Element, string>} */
const originals = new WeakMap();
const changedFields = new WeakSet();
/** The file input whose picker a real click opened. @type {Element | null} */
let openedPicker = null;

/** @param {Event} event */
export function sourceOf(event) {
  return /** @type {Element} */ (event.composedPath().find((node) => node instanceof Element));
}

/** @param {Event} event */
export function fieldOf(event) {
  const source = sourceOf(event);
  const field =
    source?.closest(`input,textarea,${EDITORS}`) ?? (source && isEditor(source) ? source : null);
  return field && familyOf(field) === "field" ? field : null;
}

/** @param {Element} field */
export function noteOriginal(field) {
  if (!originals.has(field)) originals.set(field, contentOf(field));
}

/** Whether a change undoes an earlier one. @param {Element} field @param {string} value */
function isRestored(field, value) {
  const isBack = changedFields.has(field) && value === originals.get(field);
  if (value !== originals.get(field)) changedFields.add(field);
  return isBack;
}

/** Whether a field holds just what the user last typed into it. @param {Element} field */
export function isAsTyped(field) {
  if (entry?.field === field) return true;
  return entered.some((each) => each.field === field && each.value === contentOf(field));
}

/** @param {Element} field */
function beginEntry(field) {
  if (entry?.field !== field) {
    finishEntry();
    catchUp();
    reportSettled();
    noteOriginal(field);
    const before = contentOf(field);
    if (!before.trim()) filledUnwatched.delete(field);
    entry = {
      field,
      at: stamp(),
      target: describeTarget(field),
      place: visit(field),
      before,
      latest: before,
      typed: false,
      paragraphs: false,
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
  if (event.type === "input" && "value" in field) current.latest = contentOf(field);
  const isEmptied = event.type === "input" && !editorBehind(field) && !contentOf(field).trim();
  if (isEmptied || (event.type !== "input" && isAllSelected(field))) current.before = "";
}

/** @param {Element} field */
function isAllSelected(field) {
  if (isEditor(field)) {
    const selected = getSelection()?.toString().replace(/\s/g, "") ?? "";
    return selected !== "" && selected.length >= contentOf(field).replace(/\s/g, "").length;
  }
  const { selectionStart, selectionEnd, value } = /** @type {HTMLInputElement} */ (field);
  // An e-mail or number field keeps its selection to itself.
  if (selectionStart === null) return getSelection()?.toString() === value;
  return selectionStart === 0 && selectionEnd === value.length;
}

/**
 * The user's own change, where they kept what the field held. Null where they replaced it.
 * @param {Element} field @param {string} before @param {string} after
 */
function changeWithin(field, before, after) {
  if (!/\p{L}/u.test(before) || before === after || field.matches("[role=combobox],[list]"))
    return null;
  // Once cut into pieces, a secret could no longer be recognised.
  const edit = editBetween(redactText(before), redactText(after));
  if (/[⟦⟧]/.test(edit.value + edit.replaces)) return null;
  const kept = before.replace(edit.replaces, "").trim();
  const isOneLine = field instanceof HTMLInputElement;
  const keepsMost = kept.length > before.length / 3 && (!isOneLine || /\s/.test(kept));
  if (edit.replaces ? !keepsMost : isOneLine && edit.around.every(Boolean) && !/\s/.test(kept))
    return null;
  const hidden = filledUnwatched.has(field) && { around: ["", ""] };
  return hidden && (edit.replaces || edit.around[1])
    ? null
    : { ...edit, ...hidden, appended: true };
}

/** @param {{tabbed?: boolean}} how */
export function finishEntry(how = {}) {
  if (!entry) return;
  const { field, at, target, place, before, latest, typed, enter, paragraphs } = entry;
  entry = null;
  const now = field.isConnected ? contentOf(field) : "";
  const sent = enter && now.length <= enter.value.length && !paragraphs ? enter : null;
  const value = sent?.value ?? (now || ("value" in field && !editorBehind(field) ? latest : ""));
  if (typed || value !== latest) {
    const secret = secretKindOf(field);
    const change = secret ? null : changeWithin(field, before, value);
    const shown = secret ? { secret } : { value, restores: isRestored(field, value), ...change };
    const id =
      !secret && !change && filledUnwatched.has(field)
        ? report("unrecordable", at, { target, value: "a field that was filled in during a pause" })
        : report("enter", at, { target, ...place, ...shown, ...how, paragraphs });
    entered = entered.filter((each) => each.field !== field).slice(-MAX_REMEMBERED);
    if (!secret) entered.push({ field, id, value });
  }
  if (sent) report("key", sent.at, { target, ...place, value: "Enter" });
}

/** Reports the words that are selected in an editor, as they are about to get a style. */
export function reportHighlight() {
  const selection = getSelection();
  const editor = selection?.anchorNode?.parentElement?.closest(EDITORS);
  const value = selection?.toString().trim();
  if (editor && value && !secretKindOf(editor)) {
    report("highlight", stamp(), { target: describeTarget(editor), value });
  }
}

/** Ends what is pending, and returns the time of the action that now begins. */
export function beginAction() {
  finishEntry();
  catchUp();
  reportSettled();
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
  const [secret, held] = [secretKindOf(list), contentOf(list)];
  const chosen = secret
    ? { secret }
    : { options: held.split("\n"), restores: isRestored(list, held) };
  report("choose", at, { target: describeTarget(list), ...visit(list), ...chosen });
}

/** @param {Event} event */
export function onChange(event) {
  const source = sourceOf(event);
  if (source instanceof HTMLSelectElement) reportChoice(source);
}

/** A box has its new state during the click, before the page can replace it. @param {MouseEvent} event */
export function onBoxClick(event) {
  const box = sourceOf(event);
  if (!(box instanceof HTMLInputElement && box.matches(BOXES))) return;
  const at = beginAction();
  const fields = { target: describeTarget(box), ...visit(box), checked: box.checked };
  report("tick", at, { ...fields, modifiers: event.shiftKey ? ["Shift"] : [] });
}

/** The browser's own refusal to send a form. @param {Event} event */
export function onInvalid(event) {
  const field = sourceOf(event);
  const isSending = document.activeElement?.matches("[type=submit],button:not([type])") || !entry;
  if (!isSending || !navigator.userActivation.isActive) return;
  const messages = [{ text: `${nameOf(field)} is not valid`, tone: "bad" }];
  report("effect", stamp(), { followed: { messages } });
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
  const shift = event.shiftKey && (event.ctrlKey || event.metaKey) && "Shift";
  return [...held, shift, event.key].filter(Boolean).join("+");
}

/** In a text area Enter makes a new line, unless the page takes it to mean "send". @param {Element} field */
function awaitEnterVerdict(field) {
  const current = beginEntry(field);
  const enter = { at: stamp(), value: contentOf(field) };
  current.enter = enter;
  setTimeout(() => {
    if (entry !== current) return;
    const now = contentOf(field);
    const wasSent = isEditor(field) ? !now.trim() : now.length <= enter.value.length;
    if (current.enter === enter && wasSent) return finishEntry();
    if (current.enter === enter) current.enter = null;
    current.paragraphs ||= isEditor(field) && now.startsWith(enter.value.slice(0, 1));
  }, ENTER_VERDICT_MS);
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (event.isComposing || !event.key) return;
  const isChord = event.ctrlKey || event.metaKey;
  const field = fieldOf(event);
  const source = sourceOf(event);
  if (event.key === "Tab") return finishEntry({ tabbed: !event.shiftKey });
  if (field && isChord && field.matches(EDITORS) && STYLING_KEYS.test(event.key)) {
    beginAction();
    reportHighlight();
    report("key", stamp(), {
      target: describeTarget(field),
      ...visit(field),
      value: chordOf(event),
    });
    return;
  }
  if (field && isChord && event.key === "a" && editorBehind(field)) beginEntry(field).before = "";
  const edits = event.key.length === 1 || event.key === "Backspace" || event.key === "Delete";
  if (edits && !(isChord && event.key === "s")) {
    if (field && !isChord) beginEntry(field);
    return;
  }
  const highlighted = rootOf(source).getElementById(
    source.getAttribute("aria-activedescendant") ?? "",
  );
  if (event.key === "Enter" && highlighted) {
    report("click", beginAction(), { target: describeTarget(highlighted), ...visit(highlighted) });
  } else if (event.key === "Enter" && !isChord && field && !(field instanceof HTMLInputElement)) {
    if (!event.shiftKey) awaitEnterVerdict(field);
  } else if (isMeaningful(event, source, isChord)) {
    report("key", beginAction(), {
      target: describeTarget(source),
      ...visit(source),
      value: chordOf(event),
    });
  }
}

/** @param {KeyboardEvent} event @param {Element} source @param {boolean} isChord */
function isMeaningful({ key }, source, isChord) {
  if (key === "Enter")
    return isChord || !source.matches(`a[href],button,summary,select,${BUTTON_INPUTS}`);
  if (key === "Escape" || key === "s") return true;
  if (source.matches("select,[aria-activedescendant],[aria-controls],[aria-owns]")) return false;
  if (source.matches("input:not([role=spinbutton],[role=slider])"))
    return (
      /^Arrow(Up|Down)$/.test(key) && source.matches(":is([type=text],[type=search],:not([type]))")
    );
  return STEERING_KEYS.test(key) && source.matches(STEERED);
}

export function forgetEntries() {
  entry = null;
  entered = [];
}
