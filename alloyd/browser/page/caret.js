// Puts the caret, or a selection, where a step's typing should go.

import { oneLine, rootOf } from "../../../extension/page/dom.js";
import { editorBehind, editorText, isEditor } from "../../../extension/page/editors.js";
import { contentOf } from "../../../extension/page/names.js";
import { conceal } from "./fields.js";

/**
 * @typedef {object} Place
 * @property {boolean} appends False: the whole text is replaced.
 * @property {[string, string]} around The text before and after, in the demonstration.
 * @property {number | null} line
 * @property {string} replaces
 */

/** @param {string} text @param {string} piece @returns {number} -1 unless it is there just once */
function onlyIndexOf(text, piece) {
  const first = text.indexOf(piece);
  return first === text.lastIndexOf(piece) ? first : -1;
}

/** The stretch of a text that typing replaces. @param {string} text @param {Place} place */
function stretchIn(text, { appends, around: [before, after], line, replaces }) {
  if (!appends) return [0, text.length];
  const inContext = onlyIndexOf(text, before + replaces + after);
  if (replaces) {
    const start = inContext >= 0 ? inContext + before.length : onlyIndexOf(text, replaces);
    return start < 0 ? null : [start, start + replaces.length];
  }
  const lines = text.split("\n");
  const lineStart = lines.slice(0, line ?? 0).reduce((sum, each) => sum + each.length + 1, 0);
  const [afterLead, beforeRest] = [onlyIndexOf(text, before), onlyIndexOf(text, after)];
  let at = -1;
  if (!after) at = text.length;
  else if (!before) at = 0;
  else if (inContext >= 0) at = inContext + before.length;
  else if (afterLead >= 0) at = afterLead + before.length;
  else if (line !== null && line < lines.length)
    at = lineStart + (after.startsWith("\n") ? lines[line].length : 0);
  else if (beforeRest >= 0) at = beforeRest;
  return at < 0 ? null : [at, at];
}

/** @param {Element} editor @param {number[]} stretch */
function selectInEditor(editor, [start, end]) {
  const { places } = editorText(editor);
  /** @param {number} offset @returns {[Node, number]} */
  const point = (offset) => {
    const { node, start: from } = places.findLast((each) => each.start <= offset) ?? places[0];
    const parent = /** @type {Element} */ (node.parentNode);
    if (node instanceof Text) return [node, Math.min(offset - from, node.length)];
    return [parent, [...parent.childNodes].indexOf(/** @type {ChildNode} */ (node))];
  };
  getSelection()?.setBaseAndExtent(...point(start), ...point(end));
}

/** Whether nothing but empty blocks follows the caret. @param {Element} editor */
function isCaretAtEnd(editor) {
  const selection = getSelection();
  if (!selection?.isCollapsed || !selection.focusNode || !editor.contains(selection.focusNode))
    return false;
  const rest = new Range();
  rest.selectNodeContents(editor);
  rest.setStart(selection.focusNode, selection.focusOffset);
  return oneLine(rest.toString().replaceAll("\ufeff", "")) === "";
}

/**
 * Focuses a field and selects what typing should replace.
 * @param {Element} field @param {Place & {secret: boolean}} how
 * @returns {{keys: string[]} | "unfocused" | "unplaced"} `keys` are still to be pressed, in an editor.
 */
export function readyForKeys(field, how) {
  if (how.secret) conceal(field);
  const hadFocus = field.matches(":focus-within");
  if (!hadFocus) /** @type {HTMLElement} */ (field).focus();
  if (!field.matches(":focus-within") && rootOf(field).activeElement !== field) return "unfocused";
  const text = contentOf(field);
  const stretch = stretchIn(text, how);
  if (!stretch) return "unplaced";
  const [start, end] = stretch;
  if (!isEditor(field)) {
    const input = /** @type {HTMLInputElement} */ (field);
    if (!how.appends) input.select?.();
    else if (input.selectionStart === null) return { keys: [start ? "End" : "Home"] };
    else input.setSelectionRange(start, end);
    return { keys: [] };
  }
  // Moving the caret would drop a style that has just been switched on.
  if (!text || (start === text.length && hadFocus && isCaretAtEnd(field))) return { keys: [] };
  if (!how.appends) return { keys: ["ControlOrMeta+a"] };
  if (!editorBehind(field)) selectInEditor(field, stretch);
  const toEnd = /Mac/.test(navigator.platform) ? "Meta+ArrowDown" : "Control+End";
  if (start === text.length) return { keys: [toEnd] };
  if (!editorBehind(field)) return { keys: [] };
  const steps = (/** @type {string} */ key, /** @type {number} */ count) => Array(count).fill(key);
  return {
    keys: [
      "ControlOrMeta+a",
      "ArrowLeft",
      ...steps("ArrowRight", start),
      ...steps("Shift+ArrowRight", end - start),
    ],
  };
}
