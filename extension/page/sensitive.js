// Decides, in the page, which fields hold secrets.
// The daemon judges again from the fingerprint: alloyd/redaction/fields.py.

import { kindByTopic, namedKind, says, wordsOf } from "../redaction/fields.js";
import { RULES } from "../redaction/rules.js";
import { lineOf, rootOf, textOf } from "./dom.js";
import { labelElementOf, labelOf, nameOf, textBeside } from "./names.js";
import { inputsIn, isPartOfCard, splitKindOf } from "./split-fields.js";
import { sectionOf } from "./target.js";

/** @import { SecretKind } from "../redaction/rules.js" */

const HINTED_KINDS = /** @type {SecretKind[]} */ (RULES.hinted_kinds);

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

/** The kind of secret that the field holds, if any. @param {Element} field @returns {SecretKind | null} */
export function judgeField(field) {
  /** @param {string} name */
  const attribute = (name) => field.getAttribute(name) ?? "";
  const [type, autocomplete] = [
    attribute("type").toLowerCase(),
    attribute("autocomplete").toLowerCase(),
  ];
  if (/cc-(number|csc)/.test(autocomplete)) return "card";
  const own = ["placeholder", "name", "id", "title", "data-testid", "formcontrolname"].map(
    attribute,
  );
  const clues = [nameOf(field), ...own].filter(Boolean).map(wordsOf);
  const named = clues.map(namedKind).find(Boolean);
  if (autocomplete.includes("one-time-code")) return named === "card" ? "card" : "code";
  const split = splitKindOf(field, clues);
  if (isMasked(field) || autocomplete.includes("current-password"))
    return named ?? split ?? "password";
  if (RULES.never_secret_types.includes(type)) return null;
  if (isPartOfCard(field)) return "card";
  const byTopic = kindFromTopic(field);
  if (byTopic === "key") return byTopic;
  return split ?? kindFromWords(field, clues, autocomplete.includes("new-password")) ?? byTopic;
}

/** For a word of a recovery phrase or a security answer. @param {Element} field */
function kindFromTopic(field) {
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

/** @param {Element} field */
function isMasked(field) {
  noteRevealed(typeChanges.takeRecords());
  if (field.matches("input[type=password]") || oncePasswords.has(field)) return true;
  return /disc|circle|square/.test(
    getComputedStyle(field).getPropertyValue("-webkit-text-security"),
  );
}

/** @param {Element} field @param {string[]} clues @param {boolean} newPassword @returns {SecretKind | null} */
function kindFromWords(field, clues, newPassword) {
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
  for (const phrase of [...clues, beside].filter(
    (each) => each.split(" ").length <= RULES.limits.short_phrase_words,
  )) {
    const kind = HINTED_KINDS.find((each) => says(`weak_${each}`, phrase));
    if (kind) return kind;
  }
  return field instanceof HTMLInputElement ? kindFromSurroundings(field, beside) : null;
}

/** For a field whose own words say nothing. @param {HTMLInputElement} field @param {string} beside @returns {SecretKind | null} */
function kindFromSurroundings(field, beside) {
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
