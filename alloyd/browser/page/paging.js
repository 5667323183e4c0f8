// The way to the rest of a list.

import {
  closestOf,
  hasHand,
  isShown,
  isUndisplayed,
  lineOf,
  renderedChildren,
  textOf,
} from "../../../extension/page/dom.js";
import { BUTTONS, nameOf } from "../../../extension/page/names.js";
import { directionOf, PAGER } from "../../../extension/page/paging-words.js";
import { offered, setOffered } from "./candidates.js";
import { addressOf, leadsOn } from "./page-links.js";
import { ARROW, CONTROL_SIGNS, DISABLED, groupAround, SELECT_SIGNS } from "./paging-signs.js";
import { listed } from "./rows.js";
import { scrollerOf, scrollOn } from "./scrolling.js";

/** @import { Scene } from "./paging-signs.js" */

const CONTROLS = `a[href],${BUTTONS},[role=link],[onclick]`;
const OPENERS = "summary,thead *,[aria-haspopup]:not([aria-haspopup=false])";
const SENDS_FORM = "form[method=post i] :is(button:not([type=button]),[type=submit],[type=image])";
const CERTAINTIES = ["sure", "guess", "long shot"];

/**
 * All that may be pressed or chosen from outside the rows, whatever its tag.
 * @param {Element} part @param {Set<Element>} rows
 * @returns {Element[]}
 */
function controlsOutside(part, rows) {
  if (rows.has(part) || isUndisplayed(part)) return [];
  if (part.matches("select")) return [part];
  const inner = [...renderedChildren(part)].flatMap((each) =>
    each instanceof Element ? controlsOutside(each, rows) : [],
  );
  const isControl =
    part.matches(CONTROLS) ||
    (!inner.length && part.parentElement && hasHand(part) && !hasHand(part.parentElement)) ||
    (part.matches("div,span,a,li,p") &&
      !part.childElementCount &&
      !hasHand(part) &&
      directionOf(part.textContent) === "more");
  const isWrapper = inner.some((each) => each.matches(CONTROLS));
  return isControl && !isWrapper && isShown(part) ? [part] : inner;
}

/** Whether pressing it posts a form that says more than which page is wanted. @param {Element} control */
function sendsForm(control) {
  if (!control.matches(SENDS_FORM)) return false;
  const names = [control, ...(control.closest("form")?.querySelectorAll("[type=hidden]") ?? [])];
  const fields = control
    .closest("form")
    ?.querySelector("input:not([type=hidden],[type=submit]),textarea");
  const isPaging = names.some((each) =>
    /^(page|offset|cursor)$/i.test(`${each.getAttribute("name")}`),
  );
  return Boolean(fields) || !isPaging;
}

/** The parts around a list, inside out, short of one that holds another table. @param {Element} row */
export function surroundingsOf(row) {
  const isOther = (/** @type {Element} */ grid) =>
    !grid.contains(row) &&
    !row.contains(grid) &&
    isShown(grid) &&
    grid.querySelectorAll("tr:has(td + td),[role=row]").length > 2;
  const line = lineOf(row).slice(1);
  const shared = line.findIndex((part) =>
    [...part.querySelectorAll("table,[role=grid]")].some(isOther),
  );
  return shared < 0 ? line : line.slice(0, shared);
}

/** The scene around some rows. @param {Element[]} rows @param {number} page @returns {Scene} */
function sceneOf(rows, page) {
  const controls = controlsOutside(document.body, new Set(rows));
  return { rows, page, controls: controls.filter((each) => !each.matches(OPENERS)) };
}

/** The control that brings more rows: the surest, and of those the nearest. @param {Scene} scene */
function wayOn(scene) {
  const anchor = scene.rows.at(-1) ?? document.body;
  const line = lineOf(anchor);
  const distance = (/** @type {Element} */ control) => {
    const theirs = new Set(lineOf(control));
    return line.findIndex((part) => theirs.has(part));
  };
  // A control that is nearer to another table than to this list belongs to that table.
  const reach = surroundingsOf(anchor).length;
  const isOurs = (/** @type {Element} */ control) => {
    if (distance(control) <= reach) return true;
    const before = [...document.querySelectorAll("table,[role=grid]"), anchor].filter(
      (each) => each.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING,
    );
    return (
      before.every(
        (each) =>
          !(anchor.compareDocumentPosition(each) & 4) || anchor.contains(each) || !isShown(each),
      ) && before.includes(anchor)
    );
  };
  const found = [...CONTROL_SIGNS, ...SELECT_SIGNS].flatMap((sign) => {
    const [certainty, test] = sign;
    const fitting = scene.controls
      .filter((each) => each.matches("select") === SELECT_SIGNS.includes(sign))
      .filter((each) => test(each, scene) && isOurs(each))
      .map((control) => ({ control, certainty, isBarred: sendsForm(control) }));
    // Of two unknown links the first leads back. More than two are a choice of lists.
    return certainty !== "long shot" ? fitting : fitting.length > 2 ? [] : fitting.slice(-1);
  });
  const [best] = found
    .filter((way) => !way.isBarred || way.certainty === "sure" || way.control.closest(PAGER))
    .sort(
      (one, other) =>
        Number(one.isBarred) - Number(other.isBarred) ||
        CERTAINTIES.indexOf(one.certainty) - CERTAINTIES.indexOf(other.certainty) ||
        distance(one.control) - distance(other.control),
    );
  // A disabled "next" says that this is the last page, whatever else looks like a way on.
  const isOff =
    best &&
    lineOf(best.control)
      .slice(0, 2)
      .some((each) => each.matches(DISABLED));
  return isOff ? undefined : best;
}

/**
 * Describes the way to the rows after those last read, and offers its control as candidate 0.
 * For a list of pages, candidate 1 is the button that sends the choice, if there is one.
 * @param {number} page The number of the page that shows, by the count of turns.
 */
export function nextRows(page) {
  const way = wayOn(sceneOf(listed, page));
  if (!way) {
    const link = document.querySelector("link[rel~=next]");
    const address = link && addressOf(link);
    return leadsOn(address, listed.length) ? { certainty: "sure", address: address?.href } : null;
  }
  const { control, certainty, isBarred } = way;
  const isSelect = control instanceof HTMLSelectElement;
  const sender = isSelect && control.form?.querySelector("button:not([type=button]),[type=submit]");
  setOffered(sender && !sendsForm(sender) ? [control, sender] : [control]);
  const option = isSelect ? control.selectedIndex + 1 : null;
  return { certainty, name: nameOf(control), is_barred: isBarred, option };
}

/** The same for a search among the offered elements. @returns {boolean} whether there is a way on */
export function nextPage() {
  const rows = offered.flatMap((each) => closestOf(each, "tr,[role=row],article") ?? []);
  const scene = sceneOf(
    rows.filter((row) => !row.querySelector(PAGER)),
    1,
  );
  // A search does not hold back requests, so it presses nothing that may send a change.
  scene.controls = scene.controls.filter((each) => !each.matches(`select,${SENDS_FORM}`));
  const way = wayOn(scene);
  const isPager = (/** @type {Element} */ each) =>
    each.matches(`a[href],:is(${PAGER}) *`) ||
    (/\d/.test(textOf(groupAround(each, scene))) && !/\p{L}/u.test(textOf(each))) ||
    ARROW.test(textOf(each));
  const isSafe = way?.certainty === "sure" || (way?.certainty === "guess" && isPager(way.control));
  setOffered(isSafe ? [way.control] : []);
  return isSafe;
}

/** Scrolls to the top, or else past the rows last read. @param {boolean} toTop @returns {boolean} whether it moved */
export function scrollRows(toTop) {
  const last = listed.at(-1);
  const scroller = last && scrollerOf(last);
  if (!scroller) return false;
  if (toTop) return scrollOn(scroller, true);
  const before = last.getBoundingClientRect().top;
  last.scrollIntoView({ block: "start", behavior: "instant" });
  return before - last.getBoundingClientRect().top >= 1 || scrollOn(scroller, false);
}
