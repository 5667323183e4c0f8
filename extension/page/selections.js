// Text that the user selects: on the page to copy it, or in an editor to style it.

import { redactText } from "../redaction/redact.js";
import { clipped, oneLine } from "./dom.js";
import { editorAround } from "./editors.js";
import { beginAction, fieldOf } from "./entries.js";
import { contentOf } from "./names.js";
import { report, stamp } from "./report.js";
import { describeTarget } from "./target.js";
import { secretKindOf } from "./typed-secrets.js";

const MAX_SELECTION_LENGTH = 20000;
let lastSelection = "";

/** @returns {boolean} whether new text is selected */
export function reportSelection() {
  const selection = getSelection();
  const value = selection?.toString().trim().slice(0, MAX_SELECTION_LENGTH) ?? "";
  const isNew = value !== "" && value !== lastSelection;
  lastSelection = value;
  if (!isNew || !selection?.rangeCount) return false;
  const range = selection.getRangeAt(0);
  // A triple click ends at the start of the next block, which the user did not mean.
  const start = range.startContainer;
  const node = oneLine(start.textContent).includes(oneLine(value))
    ? start
    : range.commonAncestorContainer;
  const holder = node instanceof Element ? node : node.parentElement;
  if (!holder || editorAround(holder)) return false;
  const [before = "", ...after] = oneLine(contentOf(holder)).split(oneLine(value));
  const around = after.length
    ? [before.split(" ").slice(-3).join(" "), clipped(after[0], 40)]
    : ["", ""];
  report("select", stamp(), { target: describeTarget(holder), value, around });
  return true;
}

/** @param {ClipboardEvent} event */
export function onCopy(event) {
  const field = fieldOf(event);
  if (!field) reportSelection();
  else if (!secretKindOf(field) && contentOf(field)) {
    report("select", beginAction(), { target: describeTarget(field), value: contentOf(field) });
  }
}

/** Reports the words that are selected in an editor, as they are about to get a style. */
export function reportHighlight() {
  const selection = getSelection();
  const holder = selection?.anchorNode?.parentElement;
  const editor = holder && editorAround(holder);
  const value = selection?.toString().trim();
  // A piece of a secret could not be recognised by itself.
  if (editor && value && !secretKindOf(editor) && redactText(contentOf(editor)).includes(value)) {
    report("highlight", stamp(), { target: describeTarget(editor), value });
  }
}
