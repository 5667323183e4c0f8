// Remembers what a page's secret fields have held, so that it is hidden wherever the page repeats it.

import { oneLine } from "./dom.js";
import { listening } from "./listening.js";
import { contentOf, familyOf, nameOf } from "./names.js";
import { judgeField } from "./sensitive.js";
import { shownSecrets } from "./shown.js";
import { boxesWith } from "./split-fields.js";

/** @import { SecretKind } from "../redaction/rules.js" */

export const SHORTEST_ECHO = 3;
const MAX_SECRET_FIELDS = 40;

/** Each secret field that had the focus, and its last content. @type {Map<Element, {kind: SecretKind, value: string}>} */
const secretFields = new Map();
/** What those fields held on earlier visits. @type {Map<string, SecretKind>} */
const earlierSecrets = new Map();
/** The address, title and field names from before a secret was typed. */
let ownWords = "";

/** @param {Element} field @returns {SecretKind | null} */
export function secretKindOf(field) {
  const known = secretFields.get(field);
  if (known) {
    rememberSecret(known.value, known.kind);
    return known.kind;
  }
  if (familyOf(field) !== "field") return null;
  try {
    const kind = judgeField(field);
    if (kind) trackSecretField(field, kind);
    return kind;
  } catch {
    // A rule that fails must not let the value through.
    return "key";
  }
}

/** A page may empty the field before the entry ends, so its content is noted as it is typed. @param {Element} field @param {SecretKind} kind */
function trackSecretField(field, kind) {
  const state = { kind, value: contentOf(field) };
  if (secretFields.size >= MAX_SECRET_FIELDS) secretFields.delete([...secretFields.keys()][0]);
  secretFields.set(field, state);
  const markup = `${field.id} ${field.getAttribute("name")} ${nameOf(field)}`;
  ownWords = `${location.host}${location.pathname} ${document.title} ${markup} ${ownWords}`.slice(
    0,
    4000,
  );
  const boxes = boxesWith(field);
  const whole = boxes.length >= 3 ? boxes : [field];
  field.addEventListener(
    "input",
    () => {
      if (listening) state.value = whole.map(contentOf).join("") || state.value;
    },
    { capture: true, passive: true },
  );
}

/** @param {string} value @param {SecretKind} kind */
function rememberSecret(value, kind) {
  if (earlierSecrets.size >= MAX_SECRET_FIELDS)
    earlierSecrets.delete([...earlierSecrets.keys()][0]);
  earlierSecrets.set(value, kind);
}

/** Every form in which the page might show a secret that was typed or printed on it. */
export function typedSecrets() {
  /** @type {Map<string, SecretKind>} */
  const forms = new Map(shownSecrets());
  const current = [...secretFields.values()].map(
    ({ value, kind }) => /** @type {const} */ ([value, kind]),
  );
  for (const [value, kind] of [...earlierSecrets, ...current]) {
    if (value.trim().length < SHORTEST_ECHO || isPagesOwnWord(value)) continue;
    const encoded = new URLSearchParams({ "": value }).toString().slice(1);
    const shown = [
      oneLine(value),
      value.replace(/[\s-]/g, ""),
      encoded,
      encodeURIComponent(value.toWellFormed()),
    ];
    for (const form of shown) if (form.length >= SHORTEST_ECHO) forms.set(form, kind);
  }
  return forms;
}

/** Blanking a password such as "admin" where the site had it anyway would only give it away. @param {string} value */
function isPagesOwnWord(value) {
  return /^[a-z]+$/i.test(value) && ownWords.includes(value);
}
