// The one way out of the page: finished actions, and what the page then showed.

/** How long after an action a change on the page still counts as its effect. */
const EFFECT_WINDOW_MS = 15000;
const LOOK_DELAY_MS = 120;

/** @type {Set<Promise<unknown>>} */
const unanswered = new Set();
let lastStamp = 0;
let lastActivity = Date.now();
/** Pending while the page has changed since the last look. */
let lookTimer = 0;
/** @type {Set<string>} */
let seenTexts = new Set();

/** Seconds since 1970, and never the same twice, so that order survives sorting. */
function stamp() {
  lastStamp = Math.max(Date.now() / 1000, lastStamp + 1e-5);
  return lastStamp;
}

/** @param {string} kind @param {number} at @param {object} fields @returns {string} its id */
function report(kind, at, fields) {
  const id = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("");
  const page = window === window.top ? { url: location.href, title: clipped(document.title) } : {};
  if (kind !== "effect") lastActivity = Date.now();
  // After the extension is reloaded, its old scripts stay in the page with no one to talk to.
  if (!chrome.runtime?.id) return id;
  const action = { id, at, kind, ...page, ...fields };
  const redacted = globalThis.alloyRedaction.action(action, typedSecrets());
  const sent = chrome.runtime
    .sendMessage({ type: "actions", actions: [redacted] })
    .catch(() => {})
    .finally(() => unanswered.delete(sent));
  unanswered.add(sent);
  return id;
}

/** Reports the headings and messages that have appeared since the last look. */
function look() {
  clearTimeout(lookTimer);
  lookTimer = 0;
  const view = describeView();
  const headings = view.headings.filter((text) => !seenTexts.has(text));
  const messages = view.messages.filter(({ text }) => !seenTexts.has(text));
  seenTexts = new Set([...view.headings, ...view.messages.map(({ text }) => text)]);
  if (headings.length || messages.length) {
    report("effect", stamp(), { followed: { headings, messages } });
  }
}

/** @param {MutationRecord[]} changes */
function lookSoon(changes) {
  const isIdle = Date.now() - lastActivity > EFFECT_WINDOW_MS;
  if (notable && (isIdle || changes.some(addsNotable))) notable = null;
  if (lookTimer || isIdle) return;
  lookTimer = window.setTimeout(look, LOOK_DELAY_MS);
}

/** Before a new action, so that what is already there is not taken for its effect. */
function catchUp() {
  if (lookTimer) look();
}
