// What kind of thing an element is, and what a person would call it.

import {
  clipped,
  closestOf,
  isUndisplayed,
  lineOf,
  oneLine,
  piecesOf,
  rootOf,
  textOf,
} from "./dom.js";
import { EDITORS, editorText, isEditor } from "./editors.js";

export const BUTTON_INPUTS = "input:is([type=button],[type=submit],[type=reset],[type=image])";
export const BOXES =
  "input:is([type=checkbox],[type=radio]),[role=checkbox],[role=radio],[role=switch],[role=menuitemcheckbox]";
export const BUTTONS = `button,summary,[role=button],${BUTTON_INPUTS}`;
export const CONTROLS = `a,${BUTTONS},[onclick],[aria-haspopup],[aria-expanded],[role=link],[role=tab],
  [role=option],[role=menuitem],[role=menuitemradio],[role=treeitem],[role=combobox],[role=slider]`;
export const VALUE_HOLDERS = `input:not([type=hidden],[type=file],[type=button],[type=submit],[type=reset],
  [type=image]),textarea,select,[role=combobox],[role=slider],[role=spinbutton]`;
const MAX_LABEL_LENGTH = 80;
export const INPUTS = `input:not([type=hidden]),textarea,select,${EDITORS},${BOXES}`;

/** @typedef {"field" | "list" | "box" | "file" | "control" | "text" | "area"} Family */

/** @param {Element} element @returns {Family} */
export function familyOf(element) {
  if (element.matches(BOXES)) return "box";
  if (element.matches("select")) return "list";
  if (element.matches("input[type=file]")) return "file";
  if (element.matches(BUTTON_INPUTS)) return "control";
  if (element.matches(INPUTS) || isEditor(element)) return "field";
  return element.matches(CONTROLS) ? "control" : "text";
}

/** @param {Element} element */
export function roleOf(element) {
  const stated = element.getAttribute("role");
  if (stated) return stated;
  if (element.matches(BUTTONS)) return "button";
  if (element.matches("a")) return "link";
  if (element.matches("select")) return "combobox";
  if (element instanceof HTMLInputElement) {
    if (element.matches(BOXES)) return element.type;
    if (element.type === "search") return "searchbox";
  }
  return familyOf(element) === "field" ? "textbox" : "";
}

/** @param {Element} element @returns {HTMLLabelElement | undefined} */
export function labelElementOf(element) {
  return /** @type {HTMLInputElement} */ (element).labels?.[0];
}

/** A label that wraps its field may also wrap a hint, an error or suggestions, after it. @param {HTMLLabelElement} label */
function labelText(label) {
  const { control } = label;
  const all = piecesOf(label);
  const unlinked = all.filter(({ holder }) => !holder.closest("a"));
  const pieces = unlinked.length ? unlinked : all;
  const leading = pieces.filter(
    ({ holder }) =>
      holder === label ||
      !control ||
      holder.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  return clipped((leading.length ? leading : pieces).map(({ text }) => text).join(" "));
}

/** @param {Element} element */
export function statedName(element) {
  const sources = (element.getAttribute("aria-labelledby") ?? "")
    .split(/\s+/)
    .flatMap((id) => (id && rootOf(element).getElementById(id)) || []);
  return clipped(sources.map(textOf).join(" ") || element.getAttribute("aria-label"));
}

/** @param {Element} element */
export function nameOf(element) {
  const stated = statedName(element);
  if (stated) return stated;
  if (element === document.body && isEditor(element)) {
    return clipped(frameElement?.ariaLabel || frameElement?.getAttribute("title"));
  }
  if (element instanceof HTMLInputElement && element.matches(BUTTON_INPUTS)) {
    return clipped(element.value || element.alt || element.type);
  }
  const label = labelElementOf(element);
  const own = element.matches("input,textarea,select")
    ? label && labelText(label)
    : textOf(element);
  const image = element.matches("img") ? element : element.querySelector("img[alt]");
  return clipped(
    own ||
      element.getAttribute("placeholder") ||
      element.getAttribute("aria-placeholder") ||
      element.getAttribute("data-original-title") ||
      element.getAttribute("title") ||
      image?.getAttribute("alt") ||
      element.querySelector("svg title")?.textContent ||
      (element.matches(BOXES) ? textBeside(element, "nextSibling", 2) : ""),
  );
}

/**
 * The nearest text on one side, looking no more than `levels` ancestors up.
 * @param {Element} element @param {"previousSibling" | "nextSibling"} side @param {number} levels
 */
export function textBeside(element, side, levels, wordsOnly = false) {
  for (const level of lineOf(element).slice(0, levels)) {
    let node = level[side];
    for (let tries = 8; node && tries; node = node[side], tries--) {
      if (node instanceof Text && oneLine(node.data)) return clipped(node.data);
      if (!(node instanceof Element) || node.matches(BUTTONS)) continue;
      if (level.checkVisibility() && isUndisplayed(node)) continue;
      const text = wordsOnly ? plainWordsOf(node) : textOf(node);
      if (text) return text;
    }
  }
  return "";
}

/** A part's text without its links, buttons and bare numbers, which label no field. @param {Element} part */
function plainWordsOf(part) {
  const pieces = piecesOf(part).filter(
    ({ text, holder }) =>
      /\p{L}/u.test(text) &&
      !lineOf(holder.closest(`a,${BUTTONS},[role=tab]`) ?? document.body).includes(part),
  );
  return clipped(pieces.map(({ text }) => text).join(" "));
}

/** The text that introduces an element. @param {Element} element */
export function labelOf(element) {
  const label = labelElementOf(element);
  if (label) return labelText(label);
  const isInput =
    element.matches(`${INPUTS},${VALUE_HOLDERS},[role=group],[aria-haspopup=listbox]`) &&
    !element.matches(BUTTON_INPUTS);
  const beside = textBeside(element, "previousSibling", isInput ? 8 : 2, isInput);
  return beside.length > MAX_LABEL_LENGTH ? "" : beside;
}

/** What a field holds, as the user sees it. @param {Element} element */
export function contentOf(element) {
  if (isEditor(element)) return editorText(element).text;
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => oneLine(option.label)).join("\n");
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return element.value;
  }
  // biome-ignore lint/performance/useDomNodeTextContent: line breaks and hidden parts matter here
  const text = element instanceof HTMLElement ? element.innerText : (element.textContent ?? "");
  return text
    .replace(/[\u200b\ufeff]/g, "")
    .replaceAll("\u00a0", " ")
    .replace(/\n+$/, "");
}

/** @param {Element} element */
export function isTicked(element) {
  return element.matches(":checked,[aria-checked=true]");
}

/** What the list, menu or set of buttons that an element is a choice in is called. @param {Element} element */
export function groupOf(element) {
  const group = closestOf(
    element,
    "[role=radiogroup],[role=listbox],[role=tree],[role=menu],[role=group]:not([role=tree] *),fieldset,ul:not([role=tree] *),ol",
  );
  if (!group || element.matches(`select,textarea,input:not(${BOXES})`)) return "";
  const legend = group.querySelector(":scope > legend");
  const opener =
    group.parentElement?.matches("li,[role=menuitem]") && piecesOf(group.parentElement, 1)[0];
  const beside = () => textBeside(group, "previousSibling", 1);
  const name = statedName(group) || (legend && textOf(legend)) || (opener ? opener.text : beside());
  return name.length > MAX_LABEL_LENGTH ? "" : name;
}
