// Takes secrets out of an action, in the page and again in the worker. The daemon's
// redaction/redactor.py does the same, and tests hold the two to the same results.

import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { namedKind, wordsOf } from "./fields.js";
import { RULES, shapes } from "./rules.js";
import { compact, decoded, secretNames, secretsIn, setPatterns } from "./values.js";

/** @import { SecretKind } from "./rules.js" */
/** @import { Context } from "./values.js" */

/** Fields whose text is the extension's own. */
const STRUCTURE = new Set(RULES.structure_fields);
/** Fields that are the site's code, where a typed secret appears only by chance. */
const MARKUP = /^(tag|role|classes|shape|type|autocomplete)$/;
/** Fields whose pieces stand side by side on the page, so that one number may run across them. */
const SPLIT_TEXT = /^(parts|cells|added|removed)$/;
const MAX_NAMES = 100;

// Until the daemon's key arrives, markers match nothing and give nothing away.
let key = bytesToHex(randomBytes(32));

/** @param {{key: string, patterns?: string[]}} settings */
export function configureRedaction(settings) {
  key = settings.key;
  setPatterns(settings.patterns ?? []);
}

/**
 * The action with a marker in place of each secret.
 * @param {any} action @param {Map<string, SecretKind>} [typed] Secrets that the page has held.
 */
export function redactAction(action, typed) {
  noteSecretName(action);
  const context = { tab: action.tab, typed };
  const kept = withoutSecretValue(action, context);
  const isRead = kept.kind === "effect" || kept.kind === "select";
  const redacted = redactFields(kept, isRead ? context : withoutShortSecrets(context, 4, "key"));
  return kept.kind === "enter" && kept.value ? { ...redacted, value: kept.value } : redacted;
}

/**
 * HMAC-SHA-256 in hex. `crypto.subtle` is asynchronous, and missing on http pages.
 * @param {string} keyHex @param {string} text
 */
export function digest(keyHex, text) {
  return bytesToHex(hmac(sha256, hexToBytes(keyHex), utf8ToBytes(text)));
}

/** @param {string} piece @param {SecretKind} kind */
function markerOf(piece, kind) {
  // A password or code names no record, and its hash would let a key holder test guesses.
  const plain =
    kind === "password" || kind === "code" ? "" : piece.replace(shapes.disguised, decoded);
  const body = kind === "key" ? plain : compact(plain);
  return `⟦${kind}:${digest(key, `${kind}:${body}`).slice(0, 8)}⟧`;
}

/** Redacts pieces that stand side by side. @param {string[]} pieces @param {string} glue @param {Context} context */
function redactJoined(pieces, glue, context) {
  const whole = pieces.join(glue);
  const spans = secretsIn(whole, context);
  let offset = 0;
  return pieces.map((piece) => {
    const limit = offset + piece.length;
    let [done, kept] = [offset, ""];
    for (const { start, end, kind } of spans) {
      if (!piece || start >= limit || end <= offset) continue;
      kept += whole.slice(done, start) + markerOf(whole.slice(start, end), kind);
      done = end;
    }
    offset = limit + glue.length;
    return kept + whole.slice(done, limit);
  });
}

/** @param {string} given @param {Context} context @returns {string} */
export function redactText(given, context = {}) {
  if (!secretsIn(given, context).length) return given;
  const [redacted] = redactJoined([given], "", context);
  return redacted === given ? given : redactText(redacted, context);
}

/** @param {any} value @param {Context} context @param {boolean} isAttributes Its keys come from the page. @returns {any} */
function redactFields(value, context, isAttributes = false) {
  if (typeof value === "string") return value && redactText(value, context);
  if (Array.isArray(value)) return value.map((each) => redactFields(each, context));
  if (!value || typeof value !== "object") return value;
  const fields = Object.entries(value).map(([name, each]) => {
    if (!isAttributes && STRUCTURE.has(name)) return [name, each];
    const asked = name === "answer" && each && namedKind(wordsOf(value.text ?? ""));
    if (asked) return [name, markerOf("", asked)];
    const joined = !isAttributes && SPLIT_TEXT.test(name) ? redactJoined(each, " ", context) : each;
    return [name, redactFields(joined, MARKUP.test(name) ? {} : context, name === "attributes")];
  });
  return Object.fromEntries(fields);
}

/**
 * The context without its short secrets. A card's code of 123 is no reason to hide "123 Main Street".
 * @param {Context} context @param {number} shortest @param {SecretKind} [always] A kind kept at any length.
 */
function withoutShortSecrets({ tab, typed = new Map() }, shortest, always) {
  const kept = [...typed].filter(([secret, kind]) => secret.length >= shortest || kind === always);
  return { tab, typed: new Map(kept) };
}

/** The action without its value, if that is a secret. @param {any} action @param {Context} context */
function withoutSecretValue(action, context) {
  const { value, options, around, appended, replaces, restores, ...rest } = action;
  const isEntry = action.kind === "enter" && value;
  const secret =
    action.secret ?? (isEntry ? secretsIn(value, withoutShortSecrets(context, 6))[0]?.kind : null);
  if (secret) return { ...rest, secret };
  if (action.kind !== "select" || !value || !around) return action;
  const [before, middle, after] = redactJoined([around[0], value, around[1]], "", context);
  return { ...action, value: middle, around: [before, after] };
}

/** @param {any} action */
function noteSecretName({ secret, tab, target }) {
  const name = target?.attributes?.name;
  if (!name || (secret !== "password" && secret !== "code")) return;
  if (secretNames.size >= MAX_NAMES) secretNames.delete([...secretNames.keys()][0]);
  secretNames.set(`${tab} ${wordsOf(name)}`, secret);
}
