// Covers text for a picture. A highlight changes no element, so the page cannot react to it.

import { pageWords } from "../../../extension/page/shown.js";
import { conceal } from "./fields.js";

const covered = new Highlight();
const coverStyle = new CSSStyleSheet();
coverStyle.replaceSync(
  "::highlight(alloy-secret) { color: transparent; background-color: #444; text-shadow: none }",
);
/** By picture, as several may be under way. @type {Map<number, Range[]>} */
const covers = new Map();

/** Whether it is displayed within a screen's height of the window. @param {Node} node */
function isNearView(node) {
  const range = new Range();
  range.selectNode(node);
  const { top, bottom, width } = range.getBoundingClientRect();
  return width > 0 && bottom > -innerHeight && top < 2 * innerHeight;
}

/** @param {boolean} nearViewOnly */
export function shownText(nearViewOnly) {
  return pageWords(nearViewOnly ? isNearView : undefined).text.toWellFormed();
}

/** @param {{id: number, pieces: string[]}} given */
export function cover({ id, pieces }) {
  const { text, words } = pageWords(isNearView);
  const whole = text.toWellFormed();
  const secret = new Uint8Array(text.length);
  for (const piece of pieces.filter(Boolean)) {
    for (let at = whole.indexOf(piece); at >= 0; at = whole.indexOf(piece, at + 1)) {
      secret.fill(1, at, at + piece.length);
    }
  }
  const ranges = [];
  for (const { node, offset, start, end } of words) {
    if (!secret.subarray(start, end).includes(1)) continue;
    if (node instanceof Element) {
      conceal(node);
      continue;
    }
    const range = new Range();
    range.setStart(node, offset);
    range.setEnd(node, offset + end - start);
    ranges.push(range);
    covered.add(range);
    const sheets = /** @type {Document | ShadowRoot} */ (node.getRootNode()).adoptedStyleSheets;
    if (!sheets.includes(coverStyle)) sheets.push(coverStyle);
  }
  covers.set(id, ranges);
  CSS.highlights.set("alloy-secret", covered);
}

/** @param {number} id @returns {boolean} whether the page left the covered text in place */
export function uncover(id) {
  const ranges = covers.get(id);
  covers.delete(id);
  for (const range of ranges ?? []) covered.delete(range);
  return ranges?.every((range) => !range.collapsed) ?? false;
}
