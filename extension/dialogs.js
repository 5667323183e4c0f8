// Reports how alert, confirm and prompt were answered. Only the page's own world can see that.
//
// `wrap` and `relay` run in a watched frame, as source text, so they use nothing from this module.
// They meet on an event with a random name. A page that learnt the name could misreport its own
// dialogs and no more: the worker makes the effect itself, from the fields that `described` keeps.

const MAX_TEXT = 2000;

/** @param {number} tabId @param {string} documentId */
export async function watch(tabId, documentId) {
  const target = { tabId, documentIds: [documentId] };
  /** @type {[string]} */
  const args = [crypto.randomUUID()];
  const common = { target, args, injectImmediately: true };
  await Promise.allSettled([
    chrome.scripting.executeScript({ ...common, func: relay }),
    chrome.scripting.executeScript({ ...common, func: wrap, world: "MAIN" }),
  ]);
}

/** @param {unknown} told what `wrap` sent, or a page in its place */
export function described(told) {
  if (!Array.isArray(told)) return null;
  const [kind, text, result] = told;
  if (!["alert", "confirm", "prompt"].includes(kind) || typeof text !== "string") return null;
  const answered = kind === "prompt" && typeof result === "string";
  return {
    kind,
    text: text.slice(0, MAX_TEXT),
    accepted: kind === "alert" || result === true || answered,
    answer: answered ? result.slice(0, MAX_TEXT) : null,
  };
}

/** In the extension's world. @param {string} channel */
function relay(channel) {
  const marks = /** @type {{relaysDialogs?: boolean}} */ (globalThis);
  if (marks.relaysDialogs) return;
  marks.relaysDialogs = true;
  // A page that opens dialogs in a loop must not crowd the user's actions out of the outbox.
  const DIALOGS_A_GESTURE = 10;
  let allowance = DIALOGS_A_GESTURE;
  const relaying = new AbortController();
  const options = { capture: true, signal: relaying.signal };

  /** @param {Event} event */
  function renew(event) {
    if (event.isTrusted) allowance = DIALOGS_A_GESTURE;
  }
  /** @param {Event} event */
  function pass(event) {
    event.preventDefault();
    const { at, told } = /** @type {CustomEvent} */ (event).detail ?? {};
    if (!told || allowance-- <= 0 || !chrome.runtime?.id) return;
    chrome.runtime.sendMessage({ type: "dialog", at, told }).catch(() => {});
  }
  /** @param {{type: string, watching?: boolean}} message @returns {undefined} */
  function stop(message) {
    if (message.type !== "state" || message.watching) return;
    chrome.runtime.onMessage.removeListener(stop);
    relaying.abort();
    marks.relaysDialogs = false;
    dispatchEvent(new Event(`${channel}:stop`));
  }
  addEventListener("pointerdown", renew, options);
  addEventListener("keydown", renew, options);
  addEventListener(channel, pass, options);
  chrome.runtime.onMessage.addListener(stop);
}

/** In the page's world. @param {string} channel */
function wrap(channel) {
  const { apply } = Reflect;
  const { now } = Date;
  const Signal = CustomEvent;
  const dispatch = dispatchEvent.bind(window);
  // Unanswered if the frame is wrapped already, or has just stopped being watched.
  if (dispatch(new Signal(channel, { cancelable: true }))) return;

  const page = /** @type {Record<string, any>} */ (window);
  for (const kind of ["alert", "confirm", "prompt"]) {
    const native = page[kind];
    // A page's own replacement is no dialog of the browser's.
    if (!String(native).includes("[native code]")) continue;
    const wrapper = new Proxy(native, {
      apply(_native, self, args) {
        const at = now() / 1000;
        const result = apply(native, self, args);
        // Turning an object into text would run the page's code a second time.
        const text = typeof args[0] === "string" || typeof args[0] === "number" ? `${args[0]}` : "";
        dispatch(new Signal(channel, { detail: { at, told: [kind, text, result] } }));
        return result;
      },
    });
    page[kind] = wrapper;
    const restore = () => {
      if (page[kind] === wrapper) page[kind] = native;
    };
    addEventListener(`${channel}:stop`, restore, { once: true });
  }
}
