// Finds the secrets in a text. The daemon's twin is alloyd/redaction/values.py.

import { CHECK_BY_RULE, isIban, luhn } from "./checks.js";
import { namedKind, says, wordsOf } from "./fields.js";
import {
  ibanLengths,
  nearby,
  numbers,
  phraseWords,
  RULES,
  shapes,
  topics,
  values,
} from "./rules.js";

/** @import { SecretKind } from "./rules.js" */

const { limits } = RULES;

/** @type {RegExp[]} */
let patterns = [];
const MAX_CLEAN = 2000;
const MAX_CLEAN_LENGTH = 300;
/** Texts in which no rule finds a secret, whatever their context. Most recur in the next action. @type {Set<string>} */
const clean = new Set();
/** Names of secret fields by tab, as a GET form puts them in the next address. @type {Map<string, SecretKind>} */
export const secretNames = new Map();

/** @typedef {{start: number, end: number, kind: SecretKind}} SecretSpan */
/**
 * Where a text came from: its tab, and the secrets that the page's fields have held.
 * @typedef {{tab?: number, typed?: Map<string, SecretKind>}} Context
 */

/** @param {string[]} sources The user's own expressions for text to redact. */
export function setPatterns(sources) {
  patterns = sources.map((each) => new RegExp(each.replace(shapes.padding, ""), "g"));
  clean.clear();
}

/** @param {RegExp} rule @param {string} text */
const has = (rule, text) => text.search(rule) >= 0;
/** @param {string} text */
export const compact = (text) => text.replace(/[ \t\n+.-]/g, "").toUpperCase();
/** @param {RegExpExecArray} match @param {SecretKind} kind @returns {SecretSpan} of its last group */
const spanOf = (match, kind) => {
  const end = match.index + match[0].length;
  return { start: end - match[match.length - 1].length, end, kind };
};

/** @param {string} piece */
export function decoded(piece) {
  if (piece === "%C2%A0") return " ";
  if (piece[0] === "%") return String.fromCharCode(Number.parseInt(piece.slice(-2), 16));
  if (piece >= "\uff10") return piece.normalize("NFKC");
  return piece >= "\u2010" && piece <= "\u2013" ? "-" : " ";
}

/** @param {string} text @param {Record<string, RegExp>} rules */
function* matchesOf(text, rules) {
  for (const [name, rule] of Object.entries(rules)) {
    const kind = /** @type {SecretKind} */ (name.split("_")[0]);
    for (const match of text.matchAll(rule)) {
      if (CHECK_BY_RULE[name]?.(compact(match[0])) ?? true) yield spanOf(match, kind);
    }
  }
}

/** @param {string} text @returns {Generator<SecretSpan>} */
function* cards(text) {
  for (const run of text.matchAll(shapes.digits)) {
    const groups = [...(run[1] ?? "").matchAll(/\d+/g)];
    for (const [first, opening] of groups.entries()) {
      const parts = [];
      for (const group of groups.slice(first, first + limits.card_groups)) {
        parts.push(group[0]);
        const digits = parts.join("");
        if (!has(shapes.issuer, digits) || !has(shapes.grouping, parts.join(" "))) continue;
        const end = run.index + group.index + group[0].length;
        if (luhn(digits)) yield { start: run.index + opening.index, end, kind: "card" };
      }
    }
  }
}

/** @param {string} text @returns {Generator<SecretSpan>} */
function* ibans(text) {
  for (const match of text.matchAll(shapes.iban)) {
    const length = ibanLengths.get(match[0].slice(0, 2).toUpperCase()) ?? 0;
    const whole = match[0] + match[1];
    const code = compact(whole).slice(0, length);
    if (!length || code.length < length || !isIban(code)) continue;
    const end = match.index + [...whole.matchAll(/\w/g)][length - 1].index + 1;
    if (!/[a-z\d]/i.test(text.charAt(end))) yield { start: match.index, end, kind: "identifier" };
  }
}

/** Secrets known only by the words near them. @param {string} text @returns {Generator<SecretSpan>} */
function* byTopics(text) {
  for (const [name, topic] of Object.entries(topics)) {
    const places = [...text.matchAll(topic)].map((match) => match.index);
    if (!places.length) continue;
    const kind = /** @type {SecretKind} */ (name.split("_")[0]);
    const [least, most] =
      kind === "key" ? [-limits.key_reach, limits.key_reach] : [1, limits.reach];
    for (const match of text.matchAll(nearby[name])) {
      const isNear = places.some((at) => at + least <= match.index && match.index <= at + most);
      if (isNear) yield spanOf(match, kind);
    }
  }
}

/** @param {string} text @returns {Generator<SecretSpan>} */
function* phrases(text) {
  for (const run of text.matchAll(shapes.word_run)) {
    let [count, start] = [0, 0];
    for (const word of run[0].matchAll(/[A-Za-z]+/g)) {
      count = phraseWords.has(word[0].toLowerCase()) ? count + 1 : 0;
      if (count === 1) start = run.index + word.index;
      const end = run.index + word.index + word[0].length;
      if (count >= limits.recovery_phrase_words) yield { start, end, kind: "key" };
    }
  }
}

/** @param {string} text @returns {Generator<SecretSpan>} */
function* linkTokens(text) {
  for (const link of text.matchAll(shapes.linkCue)) {
    for (const token of (link[1] ?? "").matchAll(shapes.link_token)) {
      const start = link.index + link[0].length + token.index;
      if (token[1]) yield { start, end: start + token[1].length, kind: "key" };
    }
  }
}

/**
 * What a parameter of an address holds, and whether its name alone settles that.
 * @param {string} name @param {Context} context @returns {[SecretKind | null, boolean]}
 */
function parameterKind(name, { tab }) {
  const words = wordsOf(name.replace(/%5[BD]/gi, " "));
  const kind = namedKind(words) ?? secretNames.get(`${tab} ${words}`);
  if (kind || says("parameter", words)) return [kind ?? "key", true];
  if (words === "pass" || words === "pin") return ["password", true];
  if (says("weak_parameter", words)) return [words.endsWith("code") ? "code" : "key", false];
  return [null, false];
}

/** @param {string} text @param {Context} context @returns {Generator<SecretSpan>} */
function* parameters(text, context) {
  let end = 0;
  for (const match of text.matchAll(shapes.parameter)) {
    if (match.index < end) continue;
    const [kind, certain] = parameterKind(match[1], context);
    if (!kind) continue;
    const start = match.index + match[0].length;
    end = start + text.slice(start).search(shapes.parameter_end);
    if (certain || !has(shapes.harmless, text.slice(start, end))) yield { start, end, kind };
  }
}

/** A short secret counts only as a word of its own. @param {string} text @param {Context} context */
function* echoes(text, { typed }) {
  for (const [secret, kind] of typed ?? []) {
    for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + 1)) {
      const end = start + secret.length;
      const apart = !/[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(end));
      if (apart || secret.length >= 8) yield { start, end, kind };
    }
  }
}

/** @param {string} text @param {Context} context @returns {Generator<SecretSpan>} */
function* spansIn(text, context) {
  if (has(shapes.suspect, text)) {
    if (has(shapes.numeric, text))
      yield* [...ibans(text), ...cards(text), ...matchesOf(text, numbers)];
    yield* matchesOf(text, values);
    if (text.includes("=")) yield* parameters(text, context);
  }
  yield* [...byTopics(text), ...phrases(text), ...linkTokens(text)];
  for (const { 0: piece, index } of patterns.flatMap((each) => [...text.matchAll(each)])) {
    if (piece.trim()) yield { start: index, end: index + piece.length, kind: "identifier" };
  }
  yield* echoes(text, context);
}

/** Looks at the text as it stands, and with percent-encoding undone. @param {string} text @param {Context} context */
function* spansInAnyEncoding(text, context) {
  yield* spansIn(text, context);
  const places = [];
  let done = 0;
  for (const match of text.matchAll(shapes.disguised)) {
    while (done <= match.index) places.push(done++);
    done = match.index + match[0].length;
  }
  if (!done) return;
  while (done <= text.length) places.push(done++);
  for (const { start, end, kind } of spansIn(text.replace(shapes.disguised, decoded), context)) {
    yield { start: places[start], end: places[end], kind };
  }
}

/**
 * The secrets in a text, in order, with none overlapping another or a marker.
 * @param {string} text @param {Context} context */
export function secretsIn(text, context = {}) {
  if (clean.has(text) && echoes(text, context).next().done) return [];
  const found = search(text, context);
  // A parameter's name, or a typed secret in disguise, can come to count later.
  const isSettled = !found.length && !text.includes("=") && !has(shapes.disguised, text);
  if (isSettled && text.length <= MAX_CLEAN_LENGTH) {
    if (clean.size >= MAX_CLEAN) clean.clear();
    clean.add(text);
  }
  return found;
}

/** @param {string} text @param {Context} context */
function search(text, context) {
  /** @type {SecretSpan[]} */
  const found = [];
  let offset = 0;
  for (const marker of [...text.matchAll(shapes.marker), null]) {
    const part = text.slice(offset, marker?.index);
    try {
      for (const { start, end, kind } of spansInAnyEncoding(part, context)) {
        found.push({ start: offset + start, end: offset + end, kind });
      }
    } catch {
      // A rule that fails must not let the value through.
      if (part) found.push({ start: offset, end: offset + part.length, kind: "key" });
    }
    if (marker) offset = marker.index + marker[0].length;
  }
  /** @type {SecretSpan[]} */
  const merged = [];
  for (const span of found.sort((one, other) => one.start - other.start || other.end - one.end)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}
