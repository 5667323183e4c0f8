// The rows of a list, and the control that brings more of them.

import {
  closestOf,
  isShown,
  lineOf,
  piecesOf,
  queryAll,
  textOf,
} from "../../../extension/page/dom.js";
import { BUTTONS, nameOf } from "../../../extension/page/names.js";
import { cellsOf, columnOf, MAX_CELLS, MENUS } from "../../../extension/page/records.js";
import { isWithinReach, setOffered } from "./candidates.js";

const MAX_LISTED = 5000;
const ONWARD =
  /^(next( page)?|older( posts)?|(load|show|see|view) more\b.*|more results|weiter|nächste( seite)?|mehr laden|suivante?|siguiente)?\s*[›→>»]?$/i;
const PAGER = "[class*=pagina i],[class*=pager i],[aria-label*=pagina i]";

/** @param {string} path */
function outlineOf(path) {
  return path
    .replace(/\[\d+\]/g, "")
    .split("/")
    .slice(-3)
    .join("/");
}

/**
 * One entry for each row that has an element like the demonstrated one.
 * @param {{tag: string, path: string, column: string, shape: string, classes: string[]}} like
 */
export function rows({ tag, path, column, shape, classes }) {
  const rowTag = CSS.escape(shape.split(".")[0] || "li");
  const tagsOf = (/** @type {Element} */ each) =>
    lineOf(each)
      .slice(0, 3)
      .reverse()
      .map((level) => level.localName)
      .join("/");
  /** @param {Element} each */
  const isAlike = (each) =>
    column
      ? columnOf(each) === column
      : tagsOf(each) === outlineOf(path) &&
        classes.slice(0, 1).every((name) => each.classList.contains(name));
  const alikes = queryAll(CSS.escape(tag)).filter(
    (each) => isAlike(each) && isWithinReach(each) && !closestOf(each, `${MENUS},${PAGER}`),
  );
  /** @type {Map<Element, Element>} */
  const byRow = new Map();
  for (const each of alikes.slice(0, MAX_LISTED)) {
    const row =
      closestOf(
        each,
        shape.endsWith(".") || /^(tr|li)\./.test(shape) || !shape
          ? rowTag
          : `${rowTag}.${CSS.escape(shape.slice(shape.indexOf(".") + 1))}`,
      ) ?? each;
    if (!byRow.has(row)) byRow.set(row, each);
  }
  return [...byRow].map(([row, element]) => ({
    name: nameOf(element),
    parts: piecesOf(element, 6).map((piece) => piece.text),
    cells: cellsOf(row)
      .slice(0, MAX_CELLS)
      .map(({ text, holder }) => ({ text, column: columnOf(holder) })),
  }));
}

/** The number after the current one, in a pager that has no "next". @param {Element[]} controls */
function nextNumber(controls) {
  const marked = `:is(${PAGER}) :is([aria-current],.active,.current,.selected,[class*=this-page])`;
  const current = queryAll(marked)
    .map(textOf)
    .find((text) => /^\d+$/.test(text));
  return controls.find(
    (each) => each.closest(PAGER) && textOf(each) === String(Number(current) + 1),
  );
}

/** Offers "next page" or "load more" as candidate 0. @returns {boolean} whether there is one */
export function nextPage() {
  const controls = queryAll(`a[href],${BUTTONS},[role=link]`).filter(
    (each) =>
      isShown(each) &&
      !closestOf(each, ":disabled,[aria-disabled=true],.disabled,td") &&
      !each.matches("form[method=post i] :is(button:not([type=button]),[type=submit])"),
  );
  const worded = controls.filter((each) => nameOf(each) && ONWARD.test(nameOf(each)));
  const onward =
    controls.find((each) => each.matches("[rel~=next]")) ??
    worded.find((each) => /\p{L}/u.test(nameOf(each))) ??
    nextNumber(controls) ??
    worded.find((each) => each.closest(PAGER));
  setOffered(onward ? [onward] : []);
  return onward !== undefined;
}
