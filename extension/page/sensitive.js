// Decides, in the page, which fields hold secrets.
// The daemon judges again from the fingerprint: alloyd/redaction/fields.py.

import { kindByTopic, namedKind, says, wordsOf } from "../redaction/rules.js";
import { lineOf, rootOf, textOf } from "./dom.js";
import { labelElementOf, labelOf, nameOf, textBeside } from "./names.js";
import { columnOf } from "./records.js";
import { sectionOf } from "./target.js";

/** @import { SecretKind } from "../redaction/rules.js" */

const NEVER_SECRET_TYPES = /^(email|search|url|date|time|month|range|color)$/;
/** @type {SecretKind[]} */
const HINTED_KINDS = ["card", "code", "key", "password"];

/** A "show password" button changes a field's type, and it stays a password. @type {WeakSet<Node>} */
const oncePasswords = new WeakSet();

// Also while capture is off, as it may be turned on after the reveal. No value is read.
const typeChanges = new MutationObserver(noteRevealed);
typeChanges.observe(document, {
  subtree: true,
  attributeFilter: ["type"],
  attributeOldValue: true,
});

/** @param {MutationRecord[]} changes */
function noteRevealed(changes) {
  for (const { target, oldValue } of changes) {
    if (oldValue?.toLowerCase() === "password") oncePasswords.add(target);
  }
}

/** @param {Element} field @returns {SecretKind | null} */
export function judgeField(field) {
  /** @param {string} name */
  const said = (name) => field.getAttribute(name) ?? "";
  const [type, autocomplete] = [said("type").toLowerCase(), said("autocomplete").toLowerCase()];
  if (/cc-(number|csc)/.test(autocomplete)) return "card";
  const own = ["placeholder", "name", "id", "title", "data-testid", "formcontrolname"].map(said);
  const clues = [nameOf(field), ...own].filter(Boolean).map(wordsOf);
  const named = clues.map(namedKind).find(Boolean);
  if (autocomplete.includes("one-time-code")) return named === "card" ? "card" : "code";
  const split = splitKindOf(field, clues);
  if (isMasked(field) || autocomplete.includes("current-password"))
    return named ?? split ?? "password";
  if (NEVER_SECRET_TYPES.test(type)) return null;
  if (isPartOfCard(field)) return "card";
  const byTopic = topicalKindOf(field);
  if (byTopic === "key") return byTopic;
  return split ?? wordedKindOf(field, clues, autocomplete.includes("new-password")) ?? byTopic;
}

/** For a word of a recovery phrase or a security answer. @param {Element} field */
function topicalKindOf(field) {
  const line = lineOf(field);
  const before = line.slice(0, 7).map((level) => textBeside(level, "previousSibling", 1));
  const title = rootOf(field).querySelector("h1");
  const around = [...before, document.title, title ? textOf(title) : "", introductionOf(line)];
  return kindByTopic(nameOf(field), labelOf(field), sectionOf(line), around);
}

/** The opening text of the nearest part that holds several fields. @param {Element[]} line */
function introductionOf(line) {
  const group = line.slice(1, 6).find((level) => inputsIn(level).length > 1);
  return group ? textOf(group) : "";
}

/** Whether it holds one group of a card number that is spread over a row of boxes. @param {Element} field */
function isPartOfCard(field) {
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

/** @param {Element} field */
function isMasked(field) {
  noteRevealed(typeChanges.takeRecords());
  if (field.matches("input[type=password]") || oncePasswords.has(field)) return true;
  return /disc|circle|square/.test(
    getComputedStyle(field).getPropertyValue("-webkit-text-security"),
  );
}

/** @param {Element} field @param {string[]} clues @param {boolean} newPassword @returns {SecretKind | null} */
function wordedKindOf(field, clues, newPassword) {
  // An id often carries its form's name, so what the user reads comes first.
  for (const clue of clues) {
    const kind = namedKind(clue);
    if (kind) return kind;
    if (says("ordinary", clue) && !says("weak_code", clue)) return null;
  }
  // Sites also use this token to switch autofill off, so it counts only after the words.
  if (newPassword) return "password";
  const beside = wordsOf(labelOf(field));
  const named = namedKind(beside);
  if (named) return named;
  if (says("ordinary", beside) && !says("asking", beside)) return null;
  for (const phrase of [...clues, beside].filter((each) => each.split(" ").length <= 4)) {
    const kind = HINTED_KINDS.find((each) => says(`weak_${each}`, phrase));
    if (kind) return kind;
  }
  return field instanceof HTMLInputElement ? surroundedKindOf(field, beside) : null;
}

/** For a field whose own words say nothing. @param {HTMLInputElement} field @param {string} beside @returns {SecretKind | null} */
function surroundedKindOf(field, beside) {
  if (/^([\dx•*·]{4}[ -]+){3}[\dx•*·]{4}$/i.test(field.placeholder)) return "card";
  if (/^[•●*·]{6,}$/.test(field.placeholder)) return "password";
  const wrappers = lineOf(field)
    .slice(0, 5)
    .filter((each) => !each.matches("body,html") && inputsIn(each).length <= 1);
  for (const wrapper of wrappers.slice(0, 3)) {
    const toggle = wrapper.querySelector("button,[role=button]");
    const marks = `${wrapper.id} ${wrapper.getAttribute("class") ?? ""}`;
    const kind = namedKind(wordsOf(marks)) ?? (toggle && namedKind(wordsOf(nameOf(toggle))));
    if (kind && !labelElementOf(field)) return kind;
  }
  if (labelElementOf(field) && !/\bcode\b/.test(beside)) return null;
  const around = wordsOf(textOf(wrappers.at(-1) ?? field));
  return says("asking", around) || says("asking", beside) || namedKind(around) === "code"
    ? "code"
    : null;
}

/** @param {Element} part @returns {HTMLInputElement[]} */
function inputsIn(part) {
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
function splitKindOf(field, clues) {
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
