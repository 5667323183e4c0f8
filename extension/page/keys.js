// Keys that do more than type: Enter, Tab, Escape, Delete, arrows and shortcuts.

import { rootOf } from "./dom.js";
import { editorAround, editorBehind, isEditor } from "./editors.js";
import { beginAction, beginEntry, entry, fieldOf, finishEntry, sourceOf } from "./entries.js";
import { BUTTON_INPUTS, contentOf, INPUTS } from "./names.js";
import { report, stamp } from "./report.js";
import { reportHighlight } from "./selections.js";
import { describeTarget } from "./target.js";
import { visit } from "./visits.js";

const ENTER_VERDICT_MS = 150;
const STEERING_KEYS = /^(Arrow(Up|Down|Left|Right)|Home|End)$/;
/** Outside a field, they delete what is selected. */
const ERASING_KEYS = /^(Backspace|Delete)$/;
const STYLING_KEYS = /^[biu]$/;
const STEERED = "[role=slider],[role=spinbutton],[role=listbox],[role=combobox]";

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

/** Whether it is one more character of the entry, which its input events tell. @param {KeyboardEvent} event */
export function continuesEntry(event) {
  return (
    event.target === entry?.field && event.key?.length === 1 && !event.ctrlKey && !event.metaKey
  );
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  if (event.isComposing || !event.key) return;
  const isChord = event.ctrlKey || event.metaKey;
  const field = fieldOf(event);
  const source = sourceOf(event);
  if (event.key === "Tab") return finishEntry({ tabbed: !event.shiftKey });
  if (field && isChord && editorAround(field) && STYLING_KEYS.test(event.key)) {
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
  const isTyping = field !== null || source.matches(INPUTS);
  const edits = event.key.length === 1 || (isTyping && ERASING_KEYS.test(event.key));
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
  if (ERASING_KEYS.test(key) || key === "F2") return !source.matches(STEERED);
  if (source.matches("select,[aria-activedescendant],[aria-controls],[aria-owns]")) return false;
  if (source.matches("input:not([role=spinbutton],[role=slider])"))
    return (
      /^Arrow(Up|Down)$/.test(key) && source.matches(":is([type=text],[type=search],:not([type]))")
    );
  return STEERING_KEYS.test(key) && source.matches(STEERED);
}
