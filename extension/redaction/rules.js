// The rules of rules/secrets.json, compiled. The daemon's twin is alloyd/redaction/rules.py.

import phrases from "../rules/phrase-words.json";
import secrets from "../rules/secrets.json";

/** @typedef {"password" | "card" | "code" | "identifier" | "key"} SecretKind */
/** @typedef {Record<string, string | string[]>} Section */

export const RULES = secrets;

/** @param {string | string[]} rule @returns {string} */
function expanded(rule) {
  const parts = /** @type {Section} */ (RULES.parts);
  const lines = [rule].flat().filter((line) => !line.startsWith("// "));
  return lines.join("").replace(/«(\w+)»/g, (_, name) => `(?:${expanded(parts[name])})`);
}

/** @param {Section} section @returns {Record<string, RegExp>} */
function compiled({ "//": _note, ...section }, ignoresCase = false) {
  const rules = Object.entries(section).map(([name, rule]) => [
    name,
    new RegExp(expanded(rule), ignoresCase || name.endsWith("Cue") ? "gi" : "g"),
  ]);
  return Object.fromEntries(rules);
}

export const values = compiled(RULES.values);
export const numbers = compiled(RULES.numbers);
export const shapes = compiled(RULES.shapes);
export const words = compiled(RULES.words);
export const topics = compiled(RULES.topics, true);
export const nearby = compiled(RULES.nearby);
export const phraseWords = new Set(phrases.words.join(" ").split(" "));
export const ibanLengths = new Map(
  Object.entries(RULES.iban_countries_by_length).flatMap(([length, countries]) =>
    countries.split(" ").map((country) => [country, Number(length)]),
  ),
);
