// Keeps what was typed or shown during a pause out of the actions that are reported after it.

import { clipped, queryAll } from "./dom.js";
import { EDITORS } from "./editors.js";
import { contentOf, familyOf } from "./names.js";
import { seenTexts, textsOf } from "./report.js";
import { describeView } from "./view.js";

/** @import { PageTarget } from "./target.js" */

/** Enough of a text to know it again where it has been clipped. */
const OPENING_LENGTH = 24;
const SHORTEST_OPENING = 3;

/** What each field held when watching last stopped. @type {WeakMap<Element, string>} */
let heldAtPause = new WeakMap();
/** Fields that hold text from a pause. */
export let filledUnwatched = new WeakSet();
/** The openings of the headings, messages and entries of a pause. @type {Set<string>} */
export const shownUnwatched = new Set();

function textFields() {
  return queryAll(`input,textarea,${EDITORS}`).filter((each) => familyOf(each) === "field");
}

export function notePause() {
  heldAtPause = new WeakMap(textFields().map((field) => [field, contentOf(field)]));
}

export function noteResume() {
  const filled = textFields().filter(
    (field) => contentOf(field).trim() && contentOf(field) !== heldAtPause.get(field),
  );
  for (const field of filled) filledUnwatched.add(field);
  const shown = [...textsOf(describeView())].filter((text) => !seenTexts.has(text));
  for (const text of [...shown, ...filled.map(contentOf)]) {
    const opening = clipped(text).slice(0, OPENING_LENGTH);
    if (opening.length >= SHORTEST_OPENING) shownUnwatched.add(opening);
  }
  heldAtPause = new WeakMap();
}

/** A demonstration starts from the page as it stands, whenever its text came. */
export function forgetPauses() {
  filledUnwatched = new WeakSet();
  shownUnwatched.clear();
}

/**
 * The target without the surrounding text that came during a pause.
 * @param {PageTarget} target
 */
export function withoutPausedText(target) {
  /** @param {string | undefined} text */
  const kept = (text = "") => ([...shownUnwatched].some((each) => text.includes(each)) ? "" : text);
  // A label that names its field is how a run finds it.
  const label = target.label === target.name ? target.label : kept(target.label);
  return { ...target, label, near: kept(target.near), section: kept(target.section) };
}
