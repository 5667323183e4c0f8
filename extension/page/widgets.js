// A field as the user sees it: its input, the buttons and chips around that, and its popup.

import { lineOf, oneLine, piecesOf, textOf } from "./dom.js";
import { EDITORS } from "./editors.js";
import { BUTTONS, CONTROLS, contentOf, familyOf, VALUE_HOLDERS } from "./names.js";

const WIDGET_BOUNDS = `html,body,form,main,fieldset,section,table,tr,td,dialog,[role=dialog],
  [role=row],[role=gridcell]`;
const POPUPS = "[role=listbox],[role=menu],[role=dialog],[role=alertdialog],dialog,[popover]";
const MAX_WIDGET_PIXELS = 96;
const MAX_SEGMENT_PIXELS = 90;
const NUMBER = /^\D{0,3}?-?\d[\d.,]*\s?\D{0,3}$/;

/** When each node was last added, and last had an attribute changed. */
const addedAt = /** @type {WeakMap<Node, number>} */ (new WeakMap());
const restyledAt = /** @type {WeakMap<Node, number>} */ (new WeakMap());

/** Lets `popupAround` tell what has appeared. @param {MutationRecord[]} changes */
export function noteAppearances(changes) {
  const now = performance.now();
  for (const { type, target, addedNodes, attributeName } of changes) {
    if (type === "attributes") (attributeName === "hidden" ? addedAt : restyledAt).set(target, now);
    for (const node of addedNodes) addedAt.set(node, now);
  }
}

/**
 * The outermost part around an element that has opened since `anchor` was used, if any.
 * @param {Element} element @param {Element} anchor @param {number} since
 */
export function popupAround(element, anchor, since) {
  const shared = new Set(lineOf(anchor));
  /** @param {WeakMap<Node, number>} times @param {Node | null} node */
  const isRecent = (times, node) => node !== null && (times.get(node) ?? -1) >= since;
  const isRestyled = (/** @type {Element} */ part) =>
    lineOf(part)
      .slice(0, 3)
      .some((each) => isRecent(restyledAt, each));
  return lineOf(element)
    .filter((part) => !shared.has(part))
    .findLast(
      (part) =>
        part.matches(`${POPUPS},[role=option]`) ||
        (isRecent(addedAt, part) && (!isBeside(part, anchor) || isFloating(part))) ||
        (isRestyled(part) && isFloating(part) && !isBeside(part, anchor)),
    );
}

/** @param {Element} element */
export function isFloating(element) {
  return ["absolute", "fixed"].includes(getComputedStyle(element).position);
}

/** Whether a part is no taller than a line on which the anchor stands, as a chip is. @param {Element} part @param {Element} anchor */
function isBeside(part, anchor) {
  const [ours, theirs] = [anchor.getBoundingClientRect(), part.getBoundingClientRect()];
  return theirs.height > 0 && theirs.top >= ours.top - 12 && theirs.bottom <= ours.bottom + 12;
}

/**
 * The boxes or segments that hold one value between them, such as a date's or a code's.
 * @param {Element} field
 * @returns {{group: Element, segments: Element[]} | null}
 */
export function segmentsAround(field) {
  const isSegment = (/** @type {Element} */ each) =>
    each.matches("[role=spinbutton],input") &&
    familyOf(each) !== "box" &&
    each.clientWidth < MAX_SEGMENT_PIXELS;
  for (const group of lineOf(field).slice(0, 5)) {
    if (group.matches("html,body,table,tr")) break;
    const segments = holdersIn(group);
    if (segments.length < 2) continue;
    const isDivided = piecesOf(group, 20).every(
      ({ text, holder }) =>
        holder.closest(`[role=spinbutton],${BUTTONS},legend`) || !/\p{L}/u.test(text),
    );
    const isOne = segments.length <= 12 && segments.every(isSegment) && isDivided;
    return isOne ? { group, segments } : null;
  }
  return null;
}

/** The shown fields in a part, without those inside another or in a popup. @param {Element} part */
export function holdersIn(part) {
  const isUsable = (/** @type {Element} */ each) =>
    each.checkVisibility({ visibilityProperty: true }) &&
    !each.matches("[aria-hidden=true],[tabindex='-1']:is(select,input):not([role])") &&
    !isInside(each.closest(POPUPS), part);
  const found = [...part.querySelectorAll(VALUE_HOLDERS)].slice(0, 30).filter(isUsable);
  return found.filter((each) => !found.some((inner) => isInside(inner, each)));
}

/** @param {Element | null} element @param {Element} part */
function isInside(element, part) {
  return element !== null && element !== part && lineOf(element).includes(part);
}

/**
 * The widget that an element belongs to: the small part of the page around at most one field.
 * @param {Element} element
 * @returns {{box: Element, field: Element}} `field` is the element itself where there is no input.
 */
export function widgetOf(element) {
  const divided = segmentsAround(element);
  let field = divided?.group ?? (element.matches(`${VALUE_HOLDERS},${EDITORS}`) ? element : null);
  // A button with words of its own is not part of the field beside it.
  if (!field && element.matches(`a,${BUTTONS}`) && /\p{L}{2}/u.test(textOf(element))) {
    return { box: element, field: element };
  }
  const tallest = Math.max(MAX_WIDGET_PIXELS, element.clientHeight * 1.5);
  let box = field ?? element;
  let counter = null;
  for (const level of lineOf(box).slice(0, 8)) {
    if (level.matches(WIDGET_BOUNDS) || level.getBoundingClientRect().height > tallest) break;
    const others = holdersIn(level).filter(
      (each) => !field || !(field.contains(each) || each.contains(field)),
    );
    if (others.length > (field ? 0 : 1)) break;
    field ??= others[0] ?? null;
    box = level;
    if (!field && numberIn(level)) counter ??= level;
  }
  if (field) return { box, field };
  const whole = counter ?? (element.matches(CONTROLS) ? element : box);
  return { box: whole, field: counter ?? element };
}

/** The number that a counter or a slider with no input shows. @param {Element} part */
function numberIn(part) {
  const numbers = piecesOf(part, 6).filter(({ text }) => /\d/.test(text));
  return numbers.length === 1 && NUMBER.test(numbers[0].text) ? numbers[0].text : "";
}

/** @param {Element} field */
function valueShownBy(field) {
  if (field.matches(`input,textarea,select,${EDITORS}`)) return contentOf(field);
  const stated = field.getAttribute("aria-valuenow");
  if (stated) return Number.isFinite(Number(stated)) ? String(Number(stated)) : stated;
  if (!segmentsAround(field)) return field.matches(CONTROLS) ? "" : numberIn(field);
  let text = "";
  const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node instanceof HTMLInputElement && holdersIn(field).includes(node)) text += node.value;
    if (node instanceof Text && node.parentElement?.checkVisibility({ visibilityProperty: true })) {
      if (!node.parentElement.closest(`${BUTTONS},legend`)) text += node.data;
    }
  }
  return oneLine(text.replace(/[\u200e\u200f\u2066-\u2069]/g, ""));
}

/**
 * What a widget shows: its input's value, and its other texts, such as chips or the chosen option.
 * @param {{box: Element, field: Element}} widget
 */
export function readWidget({ box, field }) {
  const isOwn = (/** @type {Element} */ holder) => {
    if (holder === box) return true;
    const line = lineOf(holder);
    const inside = line.slice(0, line.indexOf(box));
    const hangs = holder.getBoundingClientRect().top >= box.getBoundingClientRect().bottom;
    return !hangs && !inside.some((each) => each.matches(`${POPUPS},[aria-live],[role=status]`));
  };
  const pieces = box.isConnected ? piecesOf(box, 40).filter(({ holder }) => isOwn(holder)) : [];
  return { value: valueShownBy(field), texts: pieces.map(({ text }) => text) };
}
