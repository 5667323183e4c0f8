// Typed text. An entry is reported once, with its final value.

import { redactText } from "../redaction/redact.js";
import { editBetween, editorAround, editorBehind, isEditor } from "./editors.js";
import { contentOf, familyOf } from "./names.js";
import { filledUnwatched } from "./pauses.js";
import { targetNow } from "./prepared.js";
import { catchUp, report, stamp } from "./report.js";
import { secretKindOf } from "./typed-secrets.js";
import { reportSettled, visit } from "./visits.js";

/** @import { PageTarget } from "./target.js" */

const MAX_REMEMBERED = 60;

/**
 * @typedef {object} Entry
 * @property {Element} field
 * @property {number} at
 * @property {PageTarget} target
 * @property {{widget: string, popups: string[]}} place
 * @property {string} before What it held, unless the user has since replaced all of that.
 * @property {string} latest
 * @property {boolean} isPlain It is an input or text area whose value is what the user sees.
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

/** @param {Event} event */
export function sourceOf(event) {
  const { target } = event;
  if (target instanceof Element && !target.shadowRoot) return target;
  return /** @type {Element} */ (event.composedPath().find((node) => node instanceof Element));
}

/** @param {Event} event */
export function fieldOf(event) {
  const source = sourceOf(event);
  if (entry && source === entry.field) return source;
  const field = source && (source.closest("input,textarea") ?? editorAround(source) ?? source);
  return field && familyOf(field) === "field" ? field : null;
}

/** @param {Element} field */
export function noteOriginal(field) {
  if (!originals.has(field)) originals.set(field, contentOf(field));
}

/** Whether a change undoes an earlier one. @param {Element} field @param {string} value */
export function isRestored(field, value) {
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
export function beginEntry(field) {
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
      target: targetNow(field),
      place: visit(field),
      before,
      latest: before,
      isPlain: "value" in field && !isEditor(field),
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
  const { type, inputType = "" } = /** @type {InputEvent} */ (event);
  // Enter in a one-line field announces a line break that never comes.
  const isEnter = inputType === "insertLineBreak" && field instanceof HTMLInputElement;
  if (!field || isEnter || inputType.startsWith("format")) return;
  const current = beginEntry(field);
  current.typed = true;
  current.enter = null;
  if (type !== "input") {
    if (current.before && isAllSelected(field)) current.before = "";
    return;
  }
  if (filledUnwatched.has(field) && event instanceof InputEvent) {
    const isReplaced = contentOf(field).trim() === (event.data ?? "").trim();
    if (isReplaced) filledUnwatched.delete(field);
  }
  if ("value" in field) current.latest = current.isPlain ? `${field.value}` : contentOf(field);
  if (current.before && !editorBehind(field) && !contentOf(field).trim()) current.before = "";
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

export function forgetEntries() {
  entry = null;
  entered = [];
}
