// What a page says about itself: its headings, and its alerts, status lines and toasts.

import { allRoots, closestOf, isShown, lineOf, queryAll, textOf } from "./dom.js";
import { BUTTONS, INPUTS } from "./names.js";

const LIVE = "[role=alert],[role=status],[aria-live=polite],[aria-live=assertive]";
const MESSAGE_CLASS =
  /(^|[\s_-])(messages|messagelist|flash|toast|snackbar|alert|notice|notification|success|warning|invalid|errors?(note|list)?)($|[\s_-])/i;
/** Narrows the search natively, since the pattern above is slow over a whole page. */
const MESSAGE_STEMS = "message flash toast snackbar alert noti success warning invalid error"
  .split(" ")
  .map((stem) => `[class*=${stem} i]`)
  .join();
const TITLES = "h1,h2,h3,[role=heading]";
export const NOTABLE = [LIVE, MESSAGE_STEMS, TITLES].join();
const MAX_SEEN = 12;
/** How long a page that had no shadow root is taken to have none. */
const ROOTLESS_MS = 5000;

let rootlessAt = -ROOTLESS_MS;
/** What in the document may be a heading or a message, until a change may add one. @type {Element[] | null} */
export let notable = null;

/** @param {MutationRecord} change */
export function addsNotable({ type, target, addedNodes }) {
  if (type === "attributes") return target instanceof Element && target.matches(NOTABLE);
  return [...addedNodes].some(
    (node) => node instanceof Element && (node.matches(NOTABLE) || node.querySelector(NOTABLE)),
  );
}

/** @param {Element} element @returns {"good" | "bad" | "plain"} */
function toneOf(element) {
  const line = [...element.children].slice(0, 1).concat(lineOf(element).slice(0, 3));
  for (const each of line) {
    const marks = each.getAttribute("class") ?? "";
    if (/error|danger|invalid|fail|warning/i.test(marks)) return "bad";
    if (/success/i.test(marks)) return "good";
  }
  return closestOf(element, "[role=alert]") ? "bad" : "plain";
}

/** @param {Element[]} candidates Those that match NOTABLE. */
export function messageElements(candidates) {
  const marked = [
    ...candidates.filter((each) => each.matches(LIVE)),
    ...candidates.filter((each) => MESSAGE_CLASS.test(each.getAttribute("class") ?? "")),
  ];
  const shown = [...new Set(marked)]
    .filter((each) => !each.closest(`${BUTTONS},a,label`) && !each.matches(`body,html,${INPUTS}`))
    .filter((each) => each.matches(LIVE) || !each.closest("td"))
    .slice(0, 100)
    .filter((each) => isLegible(each) && !each.querySelector(INPUTS) && textOf(each));
  return shown
    .filter((each) => !shown.some((inner) => inner !== each && each.contains(inner)))
    .slice(0, MAX_SEEN);
}

/** A one-pixel live region announces page titles and option counts, not outcomes. @param {Element} element */
function isLegible(element) {
  return isShown(element) && element.getBoundingClientRect().height > 1;
}

/** @param {Element} element */
export function describeMessage(element) {
  return { text: textOf(element), tone: toneOf(element) };
}

/** @param {Element[]} candidates Those that match NOTABLE. */
export function headingsIn(candidates) {
  const headings = candidates.filter((each) => each.matches(TITLES)).slice(0, 100);
  return headings.filter(isShown).slice(0, MAX_SEEN).map(textOf).filter(Boolean);
}

export function describeView() {
  const isRootless = performance.now() - rootlessAt < ROOTLESS_MS;
  const roots = isRootless ? [document] : allRoots();
  if (!isRootless && roots.length === 1 && document.readyState === "complete") {
    rootlessAt = performance.now();
  }
  notable = notable?.filter((each) => each.isConnected) ?? queryAll(NOTABLE, [document]);
  const found = [...notable, ...queryAll(NOTABLE, roots.slice(1))];
  return { headings: headingsIn(found), messages: messageElements(found).map(describeMessage) };
}

export function forgetNotable() {
  notable = null;
}
