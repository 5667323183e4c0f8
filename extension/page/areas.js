// Where something was dropped: a column or list of its own, not the card that lay under the pointer.

import { columnOf } from "./columns.js";
import { closestOf, lineOf, piecesOf } from "./dom.js";
import { statedName } from "./names.js";
import { ROWS, shapeOf } from "./records.js";
import { describeElement, HEADINGS } from "./target.js";

/** What a person calls a column: its label, its table heading or its first words. @param {Element} area */
function areaName(area) {
  const heading = area.querySelector(HEADINGS);
  const worded = piecesOf(heading ?? area, 6).find(({ text }) => /\p{L}/u.test(text));
  const name = statedName(area) || (area.matches("td") && columnOf(area)) || worded?.text || "";
  return name.replace(/\s*\(\d+(\/\d+)?\)$/, "");
}

/** @param {Element} area */
export function describeArea(area) {
  const described = { ...describeElement(area), family: "area", name: areaName(area) };
  return { ...described, parts: [], near: "", label: "", section: "", within: null, alike: 1 };
}

/**
 * The column around `under` that is built like the one which the dragged element left.
 * @param {Element[]} origin The dragged element and its ancestors, before the drag.
 * @param {Element} under
 */
export function areaAround(origin, under) {
  const line = lineOf(under);
  const shared = line.findIndex((each) => origin.includes(each));
  const [theirs, ours] = [line[shared - 1], origin[origin.indexOf(line[shared]) - 1]];
  if (!theirs || !ours || shapeOf(theirs) !== shapeOf(ours)) return null;
  const cell = closestOf(under, "td");
  const area =
    theirs.matches("tr") && cell && !ours.matches(":scope:has(> td > :is(a,span))") ? cell : theirs;
  // An item of the same list is no larger than what was dragged; a column is.
  const isItem = theirs.matches(ROWS)
    ? area === theirs && !theirs.querySelector(ROWS)
    : piecesOf(ours, 30).length <= piecesOf(origin[0], 30).length &&
      ours.clientHeight < origin[0].clientHeight * 2;
  return isItem ? null : area;
}
