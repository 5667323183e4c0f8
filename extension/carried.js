// Which fields of a request hold what the user has just entered or clicked.
// The body is looked at here, and only those fields' names leave this module.

import { bodyText } from "./graphql.js";

const MAX_FIELDS = 2000;
const MAX_REMEMBERED = 80;
const MAX_TABS = 50;
const ORDERS = /** @type {const} */ (["ymd", "mdy", "dmy"]);

/** @typedef {{source: string, text: string, isShown: boolean}} Given `isShown`: the page's text, not the user's. */

/** By tab. @type {Map<number, Given[]>} */
const remembered = new Map();

/** @param {any} action One that a page has reported, and redacted. */
export function remember({ id, tab, kind, value, options, target, destination, followed }) {
  const entered = [[id, kind === "enter" ? value : options?.join("\n")]];
  for (const state of followed?.settled ?? []) entered.push([state.widget, state.value]);
  const isOnThing = ["click", "tick", "drag"].includes(kind);
  const named = isOnThing ? [target?.name, target?.within?.key, destination?.name] : [];
  const given = [
    ...entered.map(([source, text]) => ({ source, text, isShown: false })),
    ...named.map((text) => ({ source: id, text, isShown: true })),
  ].filter(({ text }) => typeof text === "string" && text.trim());
  const earlier = (remembered.get(tab) ?? []).filter(
    ({ source }) => !given.some((each) => each.source === source),
  );
  remembered.delete(tab);
  remembered.set(tab, [...earlier, ...given].slice(-MAX_REMEMBERED));
  if (remembered.size > MAX_TABS) remembered.delete([...remembered.keys()][0]);
}

export function forgetAll() {
  remembered.clear();
}

/**
 * A body's values, each under its field's name. alloyd/browser/sending.py names them alike.
 * @param {chrome.webRequest.OnBeforeRequestDetails["requestBody"]} body
 * @returns {[string, string][]}
 */
export function fieldsOf(body) {
  if (body?.formData) return leaves(body.formData, "");
  const text = bodyText(body);
  try {
    return leaves(JSON.parse(text), "");
  } catch {
    return /^[\w%.[\]-]+=\S*$/.test(text) ? [...new URLSearchParams(text)] : [["", text]];
  }
}

/** @param {unknown} value @param {string} path @returns {[string, string][]} */
function leaves(value, path) {
  if (Array.isArray(value)) return value.flatMap((each) => leaves(each, path));
  if (typeof value === "string" || typeof value === "number") return [[path, String(value)]];
  const entries = value && typeof value === "object" ? Object.entries(value) : [];
  return entries.flatMap(([name, each]) => leaves(each, path ? `${path}.${name}` : name));
}

/** @param {number} tab @param {[string, string][]} fields */
export function carriedIn(tab, fields) {
  const sent = fields
    .slice(0, MAX_FIELDS)
    .map(([field, text]) => [field.slice(0, 120), spaced(text)]);
  return (remembered.get(tab) ?? []).flatMap(({ source, text, isShown }) => {
    const wanted = spaced(text);
    const found = sent.flatMap(([field, own]) => {
      const spelling = spellingOf(wanted, own, isShown);
      return spelling ? [{ field, source, spelling, text: isShown ? text : "" }] : [];
    });
    return found.slice(0, 6);
  });
}

/** @param {string} text */
function spaced(text) {
  return text.replace(/\s+/g, " ").trim();
}

/** @param {string} wanted @param {string} sent @param {boolean} mustBeWhole */
function spellingOf(wanted, sent, mustBeWhole) {
  if (sent === wanted) return "same";
  const day = sent
    .match(/^(\d{4})-(\d\d)-(\d\d)(?!\d)/)
    ?.slice(1)
    .map(Number);
  const numbers = wanted.match(/\d+/g)?.slice(0, 3).map(Number).join();
  const orders = ORDERS.filter(
    (order) => day && numbers === [...order].map((part) => day["ymd".indexOf(part)]).join(),
  );
  if (orders.length === 1) return orders[0];
  return !mustBeWhole && wanted.length > 5 && /\p{L}/u.test(wanted) && sent.includes(wanted)
    ? "within"
    : null;
}
