// What kind of secret a field's words name. The daemon's twin is alloyd/redaction/fields.py.

import { RULES, topics, words } from "./rules.js";

/** @import { SecretKind } from "./rules.js" */

const NAMED_KINDS = /** @type {SecretKind[]} */ (RULES.named_kinds);

/** Whether one of the `words` rules matches. @param {string} rule @param {string} text */
export const says = (rule, text) => text.search(words[rule]) >= 0;

/** The text in lower case, without accents, and with one space between words. @param {string} text */
export function wordsOf(text) {
  return text
    .slice(0, 200)
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ")
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[^\da-z\xc0-\u200f\u2028-\uffff]+/g, " ")
    .normalize("NFC")
    .trim();
}

/**
 * The kind of secret that the words name, if any. A phrase is about its last noun ("password
 * hint"), a sentence about its first.
 * @param {string} text
 */
export function namedKind(text) {
  if (says("question", text)) return "password";
  const isPhrase = text.split(" ").length <= RULES.limits.short_phrase_words;
  const named = NAMED_KINDS.find((kind) => {
    if (!says(kind, text)) return false;
    const around = text.split(words[kind]);
    const rest = isPhrase ? around.at(-1) : kind === "password" && around[0];
    return !says("ordinary", rest || "");
  });
  return named ?? null;
}

/**
 * What a field holds, when only the text around it tells.
 * @param {string} name Its own. @param {string} label @param {string} heading @param {string[]} around
 * @returns {SecretKind | null}
 */
export function kindByTopic(name, label, heading, around) {
  const texts = [label, heading, ...around];
  const called = wordsOf(name || label);
  const isPhrase = (/** @type {string} */ text) => text.search(topics.key_phrase) >= 0;
  const isPart = says("phrase_part", called) || isPhrase(name || label);
  if (isPart && !says("ordinary", called) && [name, ...texts].some(isPhrase)) return "key";
  const isQuestion = (/** @type {string} */ text) =>
    says("questions", wordsOf(text)) || says("question", wordsOf(text));
  if (says("answer", called) && texts.some(isQuestion)) return "password";
  const asks = says("asks", called) || /[?？]/.test(name || label);
  return asks && isQuestion(heading) ? "password" : null;
}
