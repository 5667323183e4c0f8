// How busy the page is, so that a run waits for effects and never for a fixed time.

import { allRoots, isShown, queryAll, textOf } from "../../../extension/page/dom.js";
import { contentOf, nameOf } from "../../../extension/page/names.js";
import {
  describeMessage,
  headingsIn,
  messageElements,
  NOTABLE,
} from "../../../extension/page/view.js";
import { noteAppearances } from "../../../extension/page/widgets.js";
import { lastUsed } from "./candidates.js";
import { concealSecrets } from "./fields.js";

const SOON_MS = 1000;
const LATER_MS = 10000;
const SLOW_LOAD_MS = 3000;
const LEAVING_MS = 500;
const LOADING_MS = 250;
/** Changes come in bursts, and one look serves for a burst. */
const BURST_MS = 8;
/** A timer that renews itself more often than this is a clock or a poll. */
const MAX_RENEWALS = 2;
const MAX_DRAINED_BYTES = 1_000_000;
const POINTING = /^(mouse|pointer)(move|over|out|enter|leave)$/;
const WAITING =
  "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),.spinner,.loading,.loader,.skeleton";

const CAPTCHAS = `iframe:is([src*=captcha i],[title*=captcha i]):not([src*="size=invisible"]),
  input:is([name*=captcha i],[id*=captcha i]),.cf-turnstile`;
const CAPTCHA_ANSWERS = "[name*=captcha i]:not([type=hidden]),[name$=-response]";

const pageTimeout = window.setTimeout.bind(window);
const documentId = Math.random().toString(36);
/** Delays of the pending timers that an action or the page's start may have caused. */
const causedTimers = /** @type {Map<unknown, number>} */ (new Map());
const timerUses = /** @type {Map<string, number>} */ (new Map());
const wakers = /** @type {Set<() => void>} */ (new Set());
/** The messages that have stood since before the latest action. One that is drawn again still stands. */
let standingMessages = /** @type {string[]} */ ([]);
let standingElements = /** @type {Element[]} */ ([]);
let latestMessages = /** @type {Element[]} */ ([]);
let lastChange = performance.now();
export let lastMark = 0;
let leftAt = -LEAVING_MS;
let parsedAt = Number.POSITIVE_INFINITY;
let hasLoaded = document.readyState === "complete";
const { promise: whenLoaded, resolve: noteLoaded } = Promise.withResolvers();
let complaint = "";
let pressed = false;

function wake() {
  for (const waker of wakers) waker();
}

/** Resolves when something happens on the page, or after that long. @param {number} ms */
function changed(ms) {
  return new Promise((resolve) => {
    const waker = () => {
      wakers.delete(waker);
      pageTimeout(resolve, BURST_MS);
    };
    wakers.add(waker);
    pageTimeout(() => resolve(wakers.delete(waker)), ms);
  });
}

function isReady() {
  const now = performance.now();
  return (hasLoaded || now - parsedAt > SLOW_LOAD_MS) && now - leftAt > LEAVING_MS;
}

/**
 * The state once something happens on the page, or it has been still for `stillMs`, or after `maxMs`.
 * A page that is loading is left to it: reading one makes the browser lay it out again and again.
 * @param {{stillMs: number, maxMs: number}} limits
 */
export async function nextState({ stillMs, maxMs }) {
  if (!hasLoaded && !isReady()) {
    await Promise.race([whenLoaded, new Promise((resolve) => pageTimeout(resolve, LOADING_MS))]);
  } else if (maxMs) {
    const untilStill = Math.max(lastChange, lastMark) + stillMs - performance.now();
    await changed(untilStill > 0 ? Math.min(untilStill + 2, maxMs) : maxMs);
  }
  return isReady() ? state() : { document: documentId, url: location.href, pressed };
}

/** @param {Function} callback @param {number} delay */
function isCaused(callback, delay) {
  const event = window.event;
  if (delay > LATER_MS || POINTING.test(event?.type ?? "")) return false;
  if (event instanceof UIEvent) return true;
  const kind = `${delay} ${String(callback).slice(0, 80)}`;
  const uses = (timerUses.get(kind) ?? 0) + 1;
  timerUses.set(kind, uses);
  return uses <= MAX_RENEWALS;
}

function watchTimers() {
  window.setTimeout = new Proxy(window.setTimeout, {
    apply(real, _, [callback, delay = 0, ...rest]) {
      if (typeof callback !== "function" || !isCaused(callback, delay)) {
        return real.call(window, callback, delay, ...rest);
      }
      const run = () => {
        causedTimers.delete(id);
        wake();
        callback.apply(window, rest);
      };
      const id = real.call(window, run, delay);
      causedTimers.set(id, Number(delay));
      return id;
    },
  });
  window.clearTimeout = new Proxy(window.clearTimeout, {
    apply(real, _, [id]) {
      causedTimers.delete(id);
      real.call(window, id);
    },
  });
}

/**
 * Reads a copy of an answer to its end, unless it is a long stream.
 * Chromium never finishes a `no-store` fetch whose body nobody reads, so a run would wait for it.
 * @param {Response} answer
 */
async function drain(answer) {
  if (answer.headers.get("content-type")?.includes("event-stream")) return;
  const reader = answer.clone().body?.getReader();
  for (let bytes = 0; reader && bytes < MAX_DRAINED_BYTES; ) {
    const { value } = await reader.read();
    if (!value) return;
    bytes += value.length;
  }
  await reader?.cancel();
}

function drainFetches() {
  window.fetch = new Proxy(window.fetch, {
    apply: (real, self, given) =>
      Reflect.apply(real, self, given).then((/** @type {Response} */ answer) => {
        if (/no-store/i.test(answer.headers.get("cache-control") ?? "")) {
          drain(answer).catch(() => {});
        }
        return answer;
      }),
  });
}

export function watchPulse() {
  watchTimers();
  drainFetches();
  new MutationObserver((changes) => {
    noteAppearances(changes);
    lastChange = performance.now();
    wake();
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  addEventListener("DOMContentLoaded", () => {
    parsedAt = performance.now();
  });
  // Two turns, so that what the page's own listeners put off has run.
  const loaded = () => {
    hasLoaded = true;
    noteLoaded(true);
    wake();
  };
  addEventListener("load", () => pageTimeout(() => pageTimeout(loaded)));
  addEventListener("beforeunload", () => {
    leftAt = performance.now();
  });
  addEventListener("invalid", noteComplaint, true);
  const notePress = (/** @type {Event} */ event) => {
    pressed ||= lastUsed !== undefined && event.composedPath().includes(lastUsed);
  };
  addEventListener("pointerdown", notePress, true);
}

/** @param {Event} event */
function noteComplaint({ target }) {
  complaint ||= complaintAbout(/** @type {HTMLInputElement} */ (target));
}

/** @param {HTMLInputElement} field */
const complaintAbout = (field) => `${nameOf(field)}: ${field.validationMessage}`;

/**
 * Why the browser would not send the form on a click on this element, or on Enter in it.
 * A hidden field is left out, since the page's own script may fill it at the last moment.
 * @param {Element} element @param {boolean} byEnter
 */
export function formComplaint(element, byEnter) {
  const control = /** @type {HTMLInputElement | null} */ (element.closest("button,input"));
  const submits = byEnter || control?.type === "submit" || control?.type === "image";
  if (!control?.form || !submits || control.form.noValidate || control.formNoValidate) return "";
  const fields = /** @type {HTMLInputElement[]} */ ([...control.form.elements]);
  const wrong = fields.find((each) => each.willValidate && !each.validity.valid && isShown(each));
  return wrong ? complaintAbout(wrong) : "";
}

/** Before an action: gives the state, and notes that what the page shows by now is not its effect. */
export function mark() {
  const before = state();
  standingElements = latestMessages;
  standingMessages = standingElements.map(textOf);
  lastMark = performance.now();
  complaint = "";
  pressed = false;
  return before;
}

/** One that waits for a person: not an invisible one, nor one that is solved. @param {ParentNode[]} roots */
function showsCaptcha(roots) {
  const isSolved = queryAll(CAPTCHA_ANSWERS, roots).some(contentOf);
  return !isSolved && queryAll(CAPTCHAS, roots).some(isShown);
}

/** Pages put decoy fields beyond their edge, to mislead autofill. @param {Element} field */
function isOnPage(field) {
  const { right, bottom } = field.getBoundingClientRect();
  return isShown(field) && right + scrollX > 0 && bottom + scrollY > 0;
}

export function state() {
  const now = performance.now();
  const roots = allRoots();
  const delays = [...causedTimers.values()];
  const candidates = queryAll(NOTABLE, roots);
  const messages = messageElements(candidates);
  latestMessages = messages;
  concealSecrets(roots);
  const standing = [...standingMessages];
  const fresh = messages.filter((each) => {
    const place = standing.indexOf(textOf(each));
    return place < 0 || !standing.splice(place, 1);
  });
  for (const gone of standing) standingMessages.splice(standingMessages.indexOf(gone), 1);
  return {
    document: documentId,
    url: location.href,
    language: document.documentElement?.lang ?? "",
    ready: isReady(),
    still_ms: now - Math.max(lastChange, lastMark),
    reacted: lastChange > lastMark,
    soon: delays.some((delay) => delay <= SOON_MS),
    later: delays.length > 0 || queryAll(WAITING, roots).slice(0, 20).some(isShown),
    headings: headingsIn(candidates),
    messages: messages.map(describeMessage),
    fresh: fresh.map(describeMessage),
    redrawn: messages
      .filter((each) => !fresh.includes(each) && !standingElements.includes(each))
      .map(describeMessage),
    password: queryAll("input[type=password]", roots).some(isOnPage),
    captcha: showsCaptcha(roots),
    complaint,
    pressed,
  };
}
