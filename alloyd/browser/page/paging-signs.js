// The signs that a control brings the next rows of a list.

import { lineOf, textOf } from "../../../extension/page/dom.js";
import { nameOf } from "../../../extension/page/names.js";
import { directionOf, PAGE, PAGER, wordingOf } from "../../../extension/page/paging-words.js";
import { iconOf } from "../../../extension/page/target.js";
import { addressOf, leadsOn } from "./page-links.js";

/**
 * @typedef {object} Scene
 * @property {Element[]} rows
 * @property {Element[]} controls All that may be pressed outside the rows.
 * @property {number} page The number of the page that shows, by the count of turns.
 */
/** A guess may be something else, and a long shot often is. @typedef {"sure" | "guess" | "long shot"} Certainty */

export const DISABLED = ":disabled,[aria-disabled=true],.disabled,[class*=-disabled]";
export const ARROW =
  /^([›>→❯▶►▸⟩〉➔➜⇨]|chevron.right|navigate.next|arrow.(forward|right)|keyboard.arrow.right)$/;
const MARKED_NEXT =
  /next|forward|(load|show)[-_ ]?more|(chevron|arrow|angle|caret)[-_ ]?right|right[-_ ]?arrow/i;
const MARKED_OTHERWISE =
  /last|double|angles|chevrons|carousel|slick|swiper|slide|month|year|prev|step|wizard/i;
const FOOT_PIXELS = 150;
const PAGE_WORD = new RegExp(PAGE, "i");

/** @param {Element} control */
function marksOf(control) {
  const marks = ["class", "id", "data-testid", "data-action", "onclick"].flatMap((name) =>
    [control, control.closest("li")].map((each) => each?.getAttribute(name)),
  );
  return `${marks.join(" ")} ${iconOf(control)} ${control.querySelector("svg")?.classList}`;
}

/** @param {Element} part @param {Scene} scene */
function controlsIn(part, { controls }) {
  return controls.filter((each) => part.contains(each));
}

/** The smallest part around a control that holds another control, or some text. @param {Element} control @param {Scene} scene */
export function groupAround(control, scene) {
  const holdsMore = (/** @type {Element} */ part) =>
    controlsIn(part, scene).length > 1 || textOf(part) !== textOf(control);
  return lineOf(control).slice(1, 4).find(holdsMore) ?? control;
}

/** Whether it is the number after the one that stands out in a row of page numbers. @param {Element} control @param {Scene} scene */
function isNextNumber(control, scene) {
  const number = Number(textOf(control).match(/^\d+$/)?.[0]);
  if (!(number > 1)) return false;
  const group = groupAround(control, scene);
  const numbered = controlsIn(group, scene).filter((e) => /^\d+$/.test(textOf(e)));
  const before = numbered.find((each) => textOf(each) === `${number - 1}`);
  if (!before) {
    // The current page is often plain text. A gap, as in "1 2 … 9", leaves no such text.
    const walker = document.createTreeWalker(group, NodeFilter.SHOW_TEXT);
    const alone = new RegExp(`^\\W*(page )?${number - 1}\\W*$`, "i");
    while (walker.nextNode()) if (alone.test(walker.currentNode.textContent ?? "")) return true;
    return false;
  }
  const marked =
    "[aria-current]:not([aria-current=false]),[class*=active i],[class*=current i],[class*=selected i],:disabled";
  const isMarked = (/** @type {Element} */ each) =>
    each.matches(marked) || (each.parentElement !== group && !!each.parentElement?.matches(marked));
  if (numbered.some(isMarked) && !numbered.every(isMarked)) return isMarked(before);
  const lookOf = (/** @type {Element} */ each) => {
    const { fontWeight, color, backgroundColor } = getComputedStyle(each);
    return `${fontWeight} ${color} ${backgroundColor} ${each.childElementCount}`;
  };
  const isHere = (/** @type {Element} */ each) => "href" in each && each.href === location.href;
  if (numbered.some(isHere)) return isHere(before) && !isHere(control);
  // With nothing to mark a page, the count of turns tells which it is.
  const odd = numbered.filter((e) => numbered.filter((o) => lookOf(o) === lookOf(e)).length === 1);
  return odd.length === 1 ? odd[0] === before : number === scene.page + 1;
}

/** Whether it stands where "next" does among wordless controls: ‹ › or « ‹ › ». @param {Element} control @param {Scene} scene */
function standsAsNext(control, scene) {
  const group = groupAround(control, scene);
  const icons = controlsIn(group, scene).filter((each) => !nameOf(each));
  const isBeside = control.matches(`:is(${PAGER}) *`) || /\d/.test(textOf(group));
  const sizes = icons.map((each) => each.querySelector("path,polyline"));
  const areArrows = sizes.every((each) => {
    const box = each instanceof SVGGraphicsElement && each.getBBox();
    return box && box.height > box.width * 1.3;
  });
  const isUnmarked = !/prev|left|back|trash|delete|remove|close/i.test(marksOf(control));
  return (
    (isBeside || areArrows) &&
    isUnmarked &&
    icons.length <= 4 &&
    icons[icons.length >> 1] === control
  );
}

/** @param {Element} control */
function textsOf(control) {
  return [nameOf(control), textOf(control), control.getAttribute("title")];
}

/** @param {Element} control @param {string} direction */
function says(control, direction) {
  return textsOf(control).some((text) => directionOf(text) === direction);
}

/** @param {Element} control */
function isBackward(control) {
  const isMarked = control.matches("[rel~=prev]") || /prev/i.test(marksOf(control));
  return isMarked || says(control, "previous") || /^[‹«<←]/.test(textOf(control));
}

/** @param {Element} control @param {Scene} scene */
function isBelow(control, { rows }) {
  return rows.at(-1)?.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING;
}

/** Whether it is right under the list, and not in the page's footer. @param {Element} control @param {Scene} scene */
function isAtFoot(control, scene) {
  const bottom = scene.rows.at(-1)?.getBoundingClientRect().bottom ?? 0;
  return isBelow(control, scene) && control.getBoundingClientRect().top - bottom < FOOT_PIXELS;
}

/** Whether its options count up from 1, as pages or as ranges of rows, and one is left. @param {HTMLSelectElement} select */
function hasLaterPage(select) {
  const numbers = [...select.options].map(({ label }) => label.match(/\d+/g)?.map(Number) ?? []);
  const counts = numbers.every(
    ([first], at) => first === at + 1 || first === Number(numbers[at - 1]?.[1]) + 1,
  );
  return counts && select.selectedIndex < numbers.length - 1;
}

/** Whether it is the second of two controls beside a page's number, as "next" is in any language. @param {Element} control @param {Scene} scene */
function endsPager(control, scene) {
  const group = groupAround(control, scene);
  const [back, onward, other] = controlsIn(group, scene);
  const isAtStart = back?.matches(DISABLED) || scene.page > 1;
  const isPager = group.closest(PAGER) || new RegExp(`\\b${scene.page}\\b`).test(textOf(group));
  return onward === control && !other && Boolean(isAtStart && isPager);
}

/** @param {Element} control */
const isWordless = (control) => !/[\p{L}\p{N}]/u.test(nameOf(control));
/** @param {Element} control */
const isMarkedNext = (control) =>
  MARKED_NEXT.test(marksOf(control)) && !MARKED_OTHERWISE.test(marksOf(control));

/** Strongest first. @type {[Certainty, (control: Element, scene: Scene) => boolean][]} */
export const CONTROL_SIGNS = [
  ["sure", (each) => each.matches("[rel~=next]")],
  ["sure", (each) => says(each, "next")],
  ["sure", isNextNumber],
  ["sure", (each) => says(each, "more")],
  [
    "sure",
    (each, { rows }) => leadsOn(addressOf(each), rows.length) === "sure" && !isBackward(each),
  ],
  ["guess", (each) => ARROW.test(textOf(each))],
  ["guess", (each) => isWordless(each) && isMarkedNext(each)],
  [
    "guess",
    (each, scene) =>
      /^(»|>>)$/.test(textOf(each)) &&
      !/[›>→]/.test(textOf(groupAround(each, scene)).replace(">>", "")),
  ],
  ["guess", (each) => textsOf(each).map(wordingOf).includes("more") && !each.matches("nav *")],
  ["guess", (each, scene) => !nameOf(each) && standsAsNext(each, scene)],
  ["guess", (each, scene) => isAtFoot(each, scene) && isMarkedNext(each)],
  ["guess", endsPager],
  // Elsewhere, "Forward" is what is done with a message.
  ["guess", (each) => /forward/i.test(nameOf(each)) && each.closest(PAGER) !== null],
  [
    "long shot",
    (each, scene) =>
      isAtFoot(each, scene) &&
      !isBackward(each) &&
      (addressOf(each)
        ? leadsOn(addressOf(each), scene.rows.length) === "maybe"
        : each.matches(`:is(${PAGER}) :not([href])`) && /\p{L}.*[›»→>]$/u.test(textOf(each))),
  ],
];

/** The same for a list of pages to choose from. @type {typeof CONTROL_SIGNS} */
export const SELECT_SIGNS = [
  [
    "sure",
    (each) =>
      each instanceof HTMLSelectElement &&
      hasLaterPage(each) &&
      (each.closest(PAGER) !== null ||
        PAGE_WORD.test(`${each.outerHTML} ${each.parentElement && textOf(each.parentElement)}`)),
  ],
  [
    "long shot",
    (each, scene) =>
      each instanceof HTMLSelectElement &&
      hasLaterPage(each) &&
      isAtFoot(each, scene) &&
      !/\p{L}/u.test(nameOf(each)),
  ],
];
