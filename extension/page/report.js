// The one way out of the page: finished actions, and what the page then showed.

import { redactAction } from "../redaction/redact.js";
import { clipped, isShown } from "./dom.js";
import { entry } from "./entries.js";
import { shownUnwatched, withoutPausedText } from "./pauses.js";
import { typedSecrets } from "./typed-secrets.js";
import { addsNotable, describeView, forgetNotable, notable } from "./view.js";
import { reportSettled } from "./visits.js";

/** @import { PageTarget } from "./target.js" */

/** How long after an action a change on the page still counts as its effect. */
const EFFECT_WINDOW_MS = 15000;
const LOOK_DELAY_MS = 120;
/** What banks must say about the protection of deposits, in several countries. */
const BANK_NOTICE = new RegExp(
  [
    "Member,? (of (the )?)?(FDIC|CDIC)|(FDIC|NCUA)[ -]insured|insured by (the )?(FDIC|NCUA)",
    "Financial Services Compensation Scheme|Prudential Regulation Authority|FSCS protected",
    "deposit guarantee scheme|Einlagensicherung|garantie des dépôts|depositogarantie",
    "Garantía de Depósitos|Tutela dei Depositi|Fundo Garantidor de Crédito|insättningsgaranti",
  ].join("|"),
  "i",
);

/** @type {Set<Promise<unknown>>} */
export const unanswered = new Set();
let lastStamp = 0;
export let lastActivity = Date.now();
/** Pending while the page has changed since the last look. */
let lookTimer = 0;
/** @type {Set<string>} */
export let seenTexts = new Set();
let reportedSettings = "";
/** Asking for the zone is slow, so that is done again only when the clock's offset changes. */
let zone = { name: "", offset: Number.NaN };
let isKnownBank = false;

/** Seconds since 1970, and never the same twice, so that order survives sorting. */
export function stamp() {
  lastStamp = Math.max(Date.now() / 1000, lastStamp + 1e-5);
  return lastStamp;
}

export function newId() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("");
}

/** The language, zone and window, whenever they differ from those last reported. */
function newBrowserSettings() {
  const offset = new Date().getTimezoneOffset();
  if (offset !== zone.offset) {
    zone = { name: Intl.DateTimeFormat().resolvedOptions().timeZone, offset };
  }
  const [width, height] = [innerWidth, innerHeight];
  const browser = { language: navigator.language, zone: zone.name, width, height };
  const settings = JSON.stringify(browser);
  const isNew = settings !== reportedSettings && Math.min(width, height) >= 200;
  reportedSettings = settings;
  return isNew ? { browser } : {};
}

/** @param {string} kind @param {number} at @param {object} fields @returns {string} its id */
export function report(kind, at, fields) {
  const id = newId();
  const isTop = window === window.top;
  const page = isTop && {
    url: location.href,
    title: clipped(document.title),
    ...(kind !== "effect" && newBrowserSettings()),
  };
  if (kind !== "effect") lastActivity = Date.now();
  // After the extension is reloaded, its old scripts stay in the page with no one to talk to.
  if (!chrome.runtime?.id) return id;
  /** @type {{id: string, at: number, kind: string, target?: PageTarget}} */
  const action = { id, at, kind, ...page, ...fields };
  if (action.target && shownUnwatched.size) action.target = withoutPausedText(action.target);
  const redacted = redactAction(action, typedSecrets());
  const sent = chrome.runtime
    .sendMessage({ type: "actions", actions: [redacted] })
    .catch(() => {})
    .finally(() => unanswered.delete(sent));
  unanswered.add(sent);
  return id;
}

/** Reports the headings and messages that have appeared since the last look. */
export function look() {
  cancelLook();
  if (!entry) reportSettled();
  const view = describeView();
  const headings = view.headings.filter((text) => !seenTexts.has(text));
  const messages = view.messages.filter(({ text }) => !seenTexts.has(text));
  seenTexts = textsOf(view);
  const isBank = !isKnownBank && isBankSignIn();
  isKnownBank ||= isBank;
  if (headings.length || messages.length || isBank) {
    report("effect", stamp(), { followed: { headings, messages }, bank_sign_in: isBank });
  }
}

/** @param {ReturnType<typeof describeView>} view */
export function textsOf({ headings, messages }) {
  return new Set([...headings, ...messages.map(({ text }) => text)]);
}

function isBankSignIn() {
  if (window !== window.top) return false;
  // The browser keeps this list, where a selector would search the whole page each time.
  const inputs = [...document.getElementsByTagName("input")];
  const field = inputs.find((each) => each.matches("[type=password],[autocomplete~=username]"));
  // biome-ignore lint/performance/useDomNodeTextContent: scripts and hidden parts do not count
  return field !== undefined && isShown(field) && BANK_NOTICE.test(document.body.innerText);
}

/** @param {MutationRecord[]} changes */
export function lookSoon(changes) {
  const isIdle = Date.now() - lastActivity > EFFECT_WINDOW_MS;
  if (notable && (isIdle || changes.some(addsNotable))) forgetNotable();
  if (lookTimer || isIdle) return;
  lookTimer = window.setTimeout(look, LOOK_DELAY_MS);
}

/** Before a new action, so that what is already there is not taken for its effect. */
export function catchUp() {
  if (lookTimer) look();
}

export function cancelLook() {
  clearTimeout(lookTimer);
  lookTimer = 0;
}

/** @param {Set<string>} texts */
export function setSeenTexts(texts) {
  seenTexts = texts;
}
