// Reading fields and text for a run, and hiding secrets from its pictures.

import { columnOf } from "../../../extension/page/columns.js";
import {
  allRoots,
  closestOf,
  isShown,
  lineOf,
  oneLine,
  queryAll,
  textOf,
} from "../../../extension/page/dom.js";
import { EDITORS, editorBehind } from "../../../extension/page/editors.js";
import {
  BOXES,
  contentOf,
  familyOf,
  isTicked,
  labelElementOf,
} from "../../../extension/page/names.js";
import { selectorOf } from "../../../extension/page/records.js";
import { secretKindOf } from "../../../extension/page/typed-secrets.js";
import { messageElements, NOTABLE } from "../../../extension/page/view.js";
import { folded, offered, setOffered } from "./candidates.js";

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

/** @param {ParentNode[]} roots */
export function concealSecrets(roots) {
  for (const field of queryAll("input:not([type=hidden],[type=password]),textarea,select", roots)) {
    if (judgedFields.has(field) || !contentOf(field) || familyOf(field) === "box") continue;
    judgedFields.add(field);
    if (secretKindOf(field)) conceal(field);
  }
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
export function optionLabels(list) {
  return [...list.options].map((option) => (option.disabled ? null : oneLine(option.label)));
}

/** What to click to reach a field: a code editor, and not its hidden input. @param {Element} field */
export function editorFace(field) {
  return editorBehind(field) ?? field;
}

/** How often each text stands on the page, outside its fields and messages. @param {string[]} texts */
export function occurrences(texts) {
  const count = (/** @type {string} */ within) =>
    texts.map((text) => folded(within).split(folded(text)).length - 1);
  const apart = [
    ...queryAll(`${EDITORS},select`).filter(isShown),
    ...messageElements(queryAll(NOTABLE)),
  ];
  const excluded = count(
    apart.map((each) => (each.matches("select") ? each.textContent : contentOf(each))).join("\n"),
  );
  return count(pageText()).map((total, at) => total - excluded[at]);
}

/**
 * Offers the other rows' boxes that are ticked, if this one selects its row.
 * A column of boxes with a heading of its own holds data, which is left alone.
 * @param {Element} box @param {Element[]} meant
 */
export function othersSelected(box, meant) {
  const list = closestOf(box, "table,[role=grid],[role=table]");
  const header = list?.querySelector(`:is(thead,th,[role=columnheader]) :is(${BOXES})`);
  const isAbove = (/** @type {Element} */ each) =>
    Math.abs(each.getBoundingClientRect().x - box.getBoundingClientRect().x) < 12;
  const selects =
    list &&
    header &&
    isAbove(header) &&
    !/\p{L}/u.test(columnOf(box).replace(/select|all|rows/gi, ""));
  const boxes = selects ? [...list.querySelectorAll(BOXES)] : [];
  setOffered(
    boxes.filter(
      (each) => each !== header && isAbove(each) && isTicked(each) && !meant.includes(each),
    ),
  );
  return offered.length;
}

/** Whether a clicked item shows as selected; null if it does not say. @param {Element} item */
export function isSelected(item) {
  const stating = item.isConnected ? closestOf(item, "[aria-selected]") : null;
  return stating?.matches("[aria-selected=true]") ?? null;
}

/**
 * Offers where to let go of a card in a column: on its last card, or in its empty middle.
 * @param {Element} area @param {Element} card
 */
export function dropSpot(area, card) {
  const peers = [...area.querySelectorAll(selectorOf(card))].filter(
    (each) => each !== card && isShown(each) && lineOf(each).length === lineOf(card).length,
  );
  const size = (/** @type {Element} */ each) => each.clientWidth * each.clientHeight;
  const empty = [...area.querySelectorAll(":is(div,ul,ol):not(:has(*))")].filter(
    (each) => !textOf(each) && each.clientWidth > 60,
  );
  return peers.at(-1) ?? empty.toSorted((one, other) => size(other) - size(one))[0] ?? area;
}
