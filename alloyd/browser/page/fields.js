// Reading fields and text for a run, and hiding secrets from its pictures.

import { allRoots, isShown, oneLine, queryAll, rootOf } from "../../../extension/page/dom.js";
import { contentOf, familyOf, isTicked, labelElementOf } from "../../../extension/page/names.js";
import { secretKindOf } from "../../../extension/page/typed-secrets.js";

const MAX_PAGE_TEXT_LENGTH = 20000;
/** @type {WeakSet<Element>} */
const judgedFields = new WeakSet();

/** @param {Element} field */
export function conceal(field) {
  /** @type {HTMLElement} */ (field).style.setProperty(
    "-webkit-text-security",
    "disc",
    "important",
  );
}

/** @param {(Document | ShadowRoot)[]} roots */
export function concealSecrets(roots) {
  for (const field of queryAll("input:not([type=hidden],[type=password]),textarea,select", roots)) {
    if (judgedFields.has(field) || !contentOf(field) || familyOf(field) === "box") continue;
    judgedFields.add(field);
    if (secretKindOf(field)) conceal(field);
  }
}

/**
 * Puts the caret where typing should go.
 * @param {Element} field @param {{appends: boolean, secret: boolean}} how
 * @returns {boolean} whether keys will now reach it, and nothing else
 */
export function readyForKeys(field, { appends, secret }) {
  if (secret) conceal(field);
  /** @type {HTMLElement} */ (field).focus();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    if (appends) field.setSelectionRange(field.value.length, field.value.length);
    else field.select();
  }
  return rootOf(field).activeElement === field;
}

/** What a step left in an element, or null if the page has dropped it. @param {Element} element */
export function held(element) {
  if (!element.isConnected) return null;
  return familyOf(element) === "box" ? String(isTicked(element)) : contentOf(element);
}

/** What to click, since a styled box is often out of sight behind its label. @param {Element} box */
export function faceOf(box) {
  const label = labelElementOf(box);
  const isPlain = isShown(box) && getComputedStyle(box).opacity !== "0" && box.clientWidth > 2;
  return label && isShown(label) && !isPlain ? label : box;
}

export function mainText() {
  const main = ["main,[role=main]", "article", "body"]
    .flatMap((each) => queryAll(each))
    .find(isShown);
  return main ? contentOf(main).slice(0, MAX_PAGE_TEXT_LENGTH) : "";
}

export function pageText() {
  const shadowed = allRoots().flatMap((root) => (root === document ? [] : [...root.children]));
  return [document.body, ...shadowed.filter(isShown)].map(contentOf).join("\n");
}

/** @param {HTMLSelectElement} list */
export function optionsOf(list) {
  return [...list.options].map((option) => (option.disabled ? null : oneLine(option.label)));
}
