// The elements that a step might mean. This only shortens the list: choice.py decides.

import { describeArea } from "../../../extension/page/areas.js";
import {
  closestOf,
  isShown,
  lineOf,
  oneLine,
  parentOf,
  queryAll,
} from "../../../extension/page/dom.js";
import { editorBehind } from "../../../extension/page/editors.js";
import {
  BOXES,
  CONTROLS,
  familyOf,
  INPUTS,
  labelElementOf,
  VALUE_HOLDERS,
} from "../../../extension/page/names.js";
import { shapeOf } from "../../../extension/page/records.js";
import { describeElement, pathOf } from "../../../extension/page/target.js";

/** @import { Family } from "../../../extension/page/names.js" */

const MAX_CANDIDATES = 40;
const MAX_CLUE_LENGTH = 300;
const CLUE_ATTRIBUTES = /^(id|name|class|href|title|alt|placeholder|value|aria-label|data-.*)$/;

/**
 * @typedef {object} Clues
 * @property {Family} family
 * @property {string} tag
 * @property {string} path
 * @property {string[][]} [selectors] Those of an imported step.
 * @property {string} shape That of the record around it.
 * @property {boolean} sets The step sets a widget, whatever element that is made of.
 * @property {string} name
 * @property {string[]} beside Texts of its row or its label.
 * @property {string[]} words Those of its wording and its attributes.
 */

/** @type {Element[]} */
export let offered = [];

/** @param {string | null | undefined} text */
export function folded(text) {
  return oneLine(text).normalize("NFKC").toLowerCase();
}

/** The innermost elements whose text holds this. @param {string} text @param {Element[]} all */
function holdersOf(text, all) {
  const wanted = folded(text);
  // A redacted piece is known only by its hash, so any short text may be it.
  const holds = (/** @type {string} */ own) =>
    wanted.includes("⟦") ? /\d.*\d/.test(own) : folded(own).includes(wanted);
  return all.filter((each) => {
    if (!wanted || each.childElementCount > 8 || each.matches("script,style")) return false;
    const hasOwnText = [...each.childNodes].some(
      (node) => node instanceof Text && node.data.trim(),
    );
    const own = hasOwnText ? (each.textContent ?? "") : "";
    return own !== "" && own.length < MAX_CLUE_LENGTH + wanted.length && holds(own);
  });
}

/** @param {Clues} clues @param {Element[]} all @param {Element[]} named */
function poolFor({ family, tag, selectors, shape, sets }, all, named) {
  if (selectors?.length) {
    const meant = named.map((each) => closestOf(each, CONTROLS) ?? each);
    return [...all.filter((each) => each.matches(`${CONTROLS},${INPUTS}`)), ...meant];
  }
  if (family === "area")
    return all.filter((each) => shapeOf(each) === shape && each.childElementCount < 500);
  if (sets)
    return all.filter((each) =>
      each.matches(`${VALUE_HOLDERS},[aria-haspopup],${CSS.escape(tag)}`),
    );
  if (family !== "control" && family !== "text") {
    return all.filter(
      (each) => each.matches(`${INPUTS},body,[role=textbox]`) && familyOf(each) === family,
    );
  }
  const selector = family === "text" ? `${CONTROLS},${CSS.escape(tag)}` : CONTROLS;
  const meant = named.map((each) => closestOf(each, CONTROLS) ?? each);
  return [...new Set([...all.filter((each) => each.matches(selector)), ...meant])];
}

/** @param {Element} element */
export function wordsOn(element) {
  const own = element.childElementCount > 8 ? "" : element.textContent?.slice(0, MAX_CLUE_LENGTH);
  const given = [...element.attributes].filter(({ name }) => CLUE_ATTRIBUTES.test(name));
  const label = labelElementOf(element)?.textContent;
  const text = [own, label, ...given.map(({ value }) => value.slice(0, MAX_CLUE_LENGTH))].join(" ");
  return new Set(folded(text).match(/[\p{L}\p{N}]+/gu));
}

/** How few levels up an element meets one of those. @param {Element[]} holders */
function closenessTo(holders) {
  const marked = new Set(holders.flatMap(lineOf));
  const exact = (/** @type {Element[]} */ line) => line.findIndex((each) => marked.has(each));
  return (/** @type {Element[]} */ line) => (marked.size ? 1 / (1 + exact(line)) : 0);
}

/** @param {string} text @param {Element[]} all */
function nearness(text, all) {
  const holders = holdersOf(text, all);
  const whole = holders.filter((each) => folded(each.textContent) === folded(text));
  const [toAny, toWhole] = [closenessTo(holders), closenessTo(whole)];
  return { holders, of: (/** @type {Element[]} */ line) => toAny(line) + toWhole(line) };
}

/** @param {Element} element */
export function isWithinReach(element) {
  const label = labelElementOf(element);
  if (element.matches("input[type=file]") || (element.matches(BOXES) && label && isShown(label))) {
    return true;
  }
  // A widget's own input may be drawn away, while the widget shows.
  const isBehind =
    element.matches("input[role=combobox],input[type=range],textarea") && element.checkVisibility();
  const face =
    editorBehind(element) ?? (isBehind && !isShown(element) ? parentOf(element) : null) ?? element;
  const { right, width } = face.getBoundingClientRect();
  return (
    isShown(face) && (right + scrollX > 0 || isBehind) && (width > 1 || element.matches(INPUTS))
  );
}

/** @param {string} selector @param {Document | Element} scope @returns {Element[]} */
function selectedIn(selector, scope) {
  const root = (scope instanceof Element && scope.shadowRoot) || scope;
  if (selector.startsWith("pierce/")) {
    const isInside = (/** @type {Element} */ each) =>
      !(scope instanceof Element) || lineOf(each).includes(scope, 1);
    return queryAll(selector.slice("pierce/".length)).filter(isInside);
  }
  if (!selector.startsWith("xpath/")) return [...root.querySelectorAll(selector)];
  const path = selector.slice("xpath/".length);
  const found = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at));
  return nodes.filter((each) => each instanceof Element);
}

/** The one element that a chain of selectors leads to, or the control around it. @param {string[]} chain */
function pointedAt(chain) {
  try {
    let found = selectedIn(chain[0] ?? "", document);
    for (const part of chain.slice(1)) found = found.flatMap((each) => selectedIn(part, each));
    const [only, other] = found.length > 1 ? found.filter(isShown) : found;
    if (!only || other) return null;
    return only.matches(INPUTS) ? only : (closestOf(only, CONTROLS) ?? only);
  } catch {
    return null; // Wording is no CSS: choice.py compares it.
  }
}

/** @param {Clues} clues */
export function candidates(clues) {
  const all = queryAll("body, body *, :host *");
  const name = nearness(clues.name, all);
  const beside = clues.beside.map((text) => nearness(text, all));
  const pointed = (clues.selectors ?? []).map(pointedAt);
  const selected = pointed.filter((each) => each !== null);
  const pool = [...new Set([...poolFor(clues, all, name.holders), ...selected])];
  /** @param {Element} element */
  const promise = (element) => {
    const line = lineOf(element);
    const own = wordsOn(element);
    const shared = clues.words.filter((word) => own.has(word)).length / (clues.words.length || 1);
    const placed = element.localName === clues.tag && shared > 0.5 && pathOf(line) === clues.path;
    const near = beside.reduce((sum, each) => sum + each.of(line), 0);
    return (
      4 * shared + 2 * name.of(line) + 8 * near + Number(placed) + Number(element.checkVisibility())
    );
  };
  const promises = new Map(
    pool.map((each) => [each, pool.length > MAX_CANDIDATES ? promise(each) : 0]),
  );
  const ranked = pool.toSorted(
    (one, other) => Number(promises.get(other)) - Number(promises.get(one)),
  );
  const kept = new Set([...ranked.slice(0, MAX_CANDIDATES), ...atPath(clues, pool), ...selected]);
  offered = pool.filter((each) => kept.has(each));
  const known = new Map();
  return offered.map((element, index) => ({
    ...(clues.family === "area"
      ? describeArea(element)
      : describeElement(element, known, clues.shape)),
    selectors: (clues.selectors ?? []).filter((_, at) => pointed[at] === element),
    index,
    shown: isWithinReach(element),
    enabled: !element.matches(":disabled,[aria-disabled=true]"),
    expanded: element.matches(
      "[aria-expanded=true],[role=tab][aria-selected=true],details[open] > summary",
    ),
    last_used: element === lastUsed,
  }));
}

/** A value that is read, or a search result, shares no words with the one shown. @param {Clues} clues @param {Element[]} pool */
function atPath({ path }, pool) {
  try {
    const found = document.evaluate(path, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE);
    return pool.filter((each) => each === found.singleNodeValue);
  } catch {
    return []; // An imported step may have no path.
  }
}

/** @type {Element | undefined} */
export let lastUsed;

/** @param {number} index */
export function take(index) {
  lastUsed = offered[index];
  return lastUsed;
}

/** @param {Element[]} elements */
export function setOffered(elements) {
  offered = elements;
}
