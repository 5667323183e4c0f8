// Recognises a secret that is spread over a row of boxes, such as a code or a card number.

import { namedKind, says, wordsOf } from "../redaction/fields.js";
import { columnOf } from "./columns.js";
import { lineOf } from "./dom.js";
import { labelOf, nameOf } from "./names.js";
import { sectionOf } from "./target.js";

/** @import { SecretKind } from "../redaction/rules.js" */

/** Whether it holds one group of a card number that is spread over a row of boxes. @param {Element} field */
export function isPartOfCard(field) {
  if (!(field instanceof HTMLInputElement) || !/^\d{4,6}$/.test(field.value)) return false;
  const { top } = field.getBoundingClientRect();
  const groups = lineOf(field).slice(1, 6).map(inputsIn);
  const inputs = groups.find((group) => group.length > 2) ?? [];
  const row = inputs.filter((box) => Math.abs(box.getBoundingClientRect().top - top) < 5);
  const boxes = row.length > 2 ? row : inputs.filter((box) => box.size === field.size);
  if (boxes.length < 3 || !boxes.includes(field) || columnOf(field)) return false;
  const own = wordsOf(`${nameOf(field)} ${field.name}`);
  if (says("ordinary", own) || says("counted", own)) return false;
  // A card number starts with its issuer's digits.
  const first = boxes.find((box) => /^(?:[3-6]\d|2[2-7])\d\d$/.test(box.value));
  if (!first) return false;
  const heading = wordsOf(`${nameOf(first)} ${labelOf(first)}`);
  if (says("ordinary", heading)) return false;
  const said = `${heading} ${wordsOf(`${first.name} ${sectionOf(lineOf(first))}`)}`;
  if (["card", "weak_card", "card_brand"].some((rule) => says(rule, said))) return true;
  const quarters = boxes.filter((box) => box.size === 4 || box.maxLength === 4);
  return quarters.length === 4 && quarters.slice(1).every((box) => !nameOf(box));
}

/** @param {Element} part @returns {HTMLInputElement[]} */
export function inputsIn(part) {
  const typedIn = "input:not([type=hidden],[type=checkbox],[type=radio],[type=submit])";
  // A large part of the page is nobody's wrapper, and is not worth searching.
  if (part.childElementCount > 30) return Array(30).fill(part);
  return /** @type {HTMLInputElement[]} */ ([...part.querySelectorAll(typedIn)]);
}

/** The boxes, of a character or four each, over which one value is spread. @param {Element} field */
export function boxesWith(field) {
  if (!(field instanceof HTMLInputElement)) return [];
  /** @param {HTMLInputElement} box */
  const size = (box) => {
    if (box.maxLength > 0 && box.maxLength <= 4) return box.maxLength;
    const { width, height } = box.getBoundingClientRect();
    return width > 0 && width <= Math.min(72, height * 1.6) ? 1 : 0;
  };
  const own = size(field);
  if (!own) return [];
  const groups = lineOf(field).slice(1, 5).map(inputsIn);
  const boxes = groups.find((group) => group.length > 1) ?? [];
  return boxes.length <= 12 ? boxes.filter((box) => size(box) === own) : [];
}

/** @param {Element} field @param {string[]} clues @returns {SecretKind | null} */
export function splitKindOf(field, clues) {
  const boxes = boxesWith(field);
  if (boxes.length < 3) return null;
  // Only the first box stands beside the label.
  const heading = wordsOf(labelOf(boxes[0]));
  const named = [...clues, heading].map(namedKind).find(Boolean);
  if (named) return named;
  if (boxes[0].maxLength === 4) return says("weak_card", heading) ? "card" : null;
  if (boxes[0].maxLength === 3 || clues.some((clue) => says("counted", clue))) return null;
  const isLimited = boxes[0].maxLength === 1 || boxes[0].maxLength === 2;
  const isOrdinary = field.closest("td") || clues.some((clue) => says("ordinary", clue));
  return isLimited || (boxes.length > 3 && !isOrdinary) ? "code" : null;
}
