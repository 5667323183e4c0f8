// What kind of thing an element is, and what a person would call it.

import { clipped, isUndisplayed, lineOf, oneLine, rootOf, textOf } from "./dom.js";

export const BUTTON_INPUTS = "input:is([type=button],[type=submit],[type=reset],[type=image])";
export const BOXES =
  "input:is([type=checkbox],[type=radio]),[role=checkbox],[role=radio],[role=switch],[role=menuitemcheckbox]";
export const EDITORS = '[contenteditable]:not([contenteditable="false"])';
export const BUTTONS = `button,summary,[role=button],${BUTTON_INPUTS}`;
export const CONTROLS = `a,${BUTTONS},[onclick],[aria-haspopup],[aria-expanded],[role=link],[role=tab],
  [role=option],[role=menuitem],[role=menuitemradio],[role=treeitem],[role=combobox],[role=slider]`;
const MAX_LABEL_LENGTH = 80;
export const INPUTS = `input:not([type=hidden]),textarea,select,${EDITORS},${BOXES}`;

/** @typedef {"field" | "list" | "box" | "file" | "control" | "text"} Family */

/** @param {Element} element @returns {Family} */
export function familyOf(element) {
  if (element.matches(BOXES)) return "box";
  if (element.matches("select")) return "list";
  if (element.matches("input[type=file]")) return "file";
  if (element.matches(BUTTON_INPUTS)) return "control";
  if (element.matches(INPUTS)) return "field";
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
  if (element instanceof HTMLInputElement && element.matches(BUTTON_INPUTS)) {
    return clipped(element.value || element.alt || element.type);
  }
  const label = labelElementOf(element);
  const own = element.matches("input,textarea,select") ? label && textOf(label) : textOf(element);
  const image = element.matches("img") ? element : element.querySelector("img[alt]");
  return clipped(
    own ||
      element.getAttribute("placeholder") ||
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
export function textBeside(element, side, levels) {
  for (const level of lineOf(element).slice(0, levels)) {
    let node = level[side];
    for (let tries = 8; node && tries; node = node[side], tries--) {
      if (node instanceof Text && oneLine(node.data)) return clipped(node.data);
      if (!(node instanceof Element) || node.matches(BUTTONS)) continue;
      if (level.checkVisibility() && isUndisplayed(node)) continue;
      const text = textOf(node);
      if (text) return text;
    }
  }
  return "";
}

/** The text that introduces an element. @param {Element} element */
export function labelOf(element) {
  const label = labelElementOf(element);
  if (label) return textOf(label);
  const isInput = element.matches(`${INPUTS},[role=combobox]`) && !element.matches(BUTTON_INPUTS);
  const beside = textBeside(element, "previousSibling", isInput ? 8 : 2);
  return beside.length > MAX_LABEL_LENGTH ? "" : beside;
}

/** What a field holds, as the user sees it. @param {Element} element */
export function contentOf(element) {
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
