// Describes the element under the pointer or with the focus while the page is idle, so that a
// click or a first key finds its target ready.
//
// It cannot wait until after the event: the page's handlers may remove the element, reuse its row
// for another record, or leave. So if the page has changed at all, it is described in the event.

import { redactAction } from "../redaction/redact.js";
import { rootOf } from "./dom.js";
import { Reading } from "./reading.js";
import { prepareShownSecrets, shownSecrets } from "./shown.js";
import { describeTarget } from "./target.js";

/** @import { PageTarget } from "./target.js" */

/** A pointer that only passes over an element stays for less. */
const REST_MS = 50;
const OLDEST_MS = 10_000;
/** A hover often changes the page once or twice. One that keeps changing is not worth following. */
const ATTEMPTS = 3;
const ANY_CHANGE = { subtree: true, childList: true, characterData: true, attributes: true };

/** @type {{element: Element, reading: Reading<PageTarget>} | null} */
let prepared = null;
let [timer, idleCallback] = [0, 0];

/**
 * @param {Element} source The element that the pointer or the focus has come to.
 * @param {(source: Element) => Element | null} find What an action there would be on, if one is likely.
 */
export function prepareSoon(source, find, attempts = ATTEMPTS) {
  cancelPreparing();
  if (!attempts) return;
  const whenIdle = () => {
    // The roots around an element in a shadow root are not watched.
    const element = rootOf(source) === document && find(source);
    if (!element || readyTarget(element)) return;
    prepare(element, () => prepareSoon(source, find, attempts - 1));
  };
  timer = window.setTimeout(() => {
    idleCallback = requestIdleCallback(whenIdle, { timeout: REST_MS });
  }, REST_MS);
}

/** @param {Element} element @param {() => void} onChange */
function prepare(element, onChange) {
  prepared?.reading.drop();
  const reading = new Reading(() => describeTarget(element), ANY_CHANGE, onChange);
  prepared = { element, reading };
  prepareShownSecrets();
  // Redaction remembers the texts that it finds clean.
  redactAction({ url: location.href, title: document.title, target: reading.value });
}

/** @param {Element} element */
function readyTarget(element) {
  if (prepared?.element !== element || !prepared.reading.isCurrent(OLDEST_MS)) return null;
  const target = prepared.reading.value;
  const { x, y, width, height } = element.getBoundingClientRect();
  const box = [x + scrollX, y + scrollY, width, height].map(Math.round);
  return box.every((side, at) => side === target.box[at]) ? target : null;
}

/** The element as it is at the start of an action. @param {Element} element */
export function targetNow(element) {
  const target = readyTarget(element) ?? describeTarget(element);
  forgetPrepared();
  // The action may remove the words that tell a secret in its description from ordinary text.
  shownSecrets();
  return target;
}

export function forgetPrepared() {
  cancelPreparing();
  prepared?.reading.drop();
  prepared = null;
}

function cancelPreparing() {
  clearTimeout(timer);
  cancelIdleCallback(idleCallback);
}
