// The browser's own controls: lists, boxes, file pickers, and its refusal of a form.

import { beginAction, entry, isRestored, sourceOf } from "./entries.js";
import { BOXES, contentOf, nameOf } from "./names.js";
import { report, stamp } from "./report.js";
import { describeTarget } from "./target.js";
import { secretKindOf } from "./typed-secrets.js";
import { visit } from "./visits.js";

/** The file input whose picker a real click opened. @type {Element | null} */
let openedPicker = null;

/** @param {Element} list */
function reportChoice(list) {
  const at = beginAction();
  const [secret, held] = [secretKindOf(list), contentOf(list)];
  const chosen = secret
    ? { secret }
    : { options: held.split("\n"), restores: isRestored(list, held) };
  report("choose", at, { target: describeTarget(list), ...visit(list), ...chosen });
}

/** @param {Event} event */
export function onChange(event) {
  const source = sourceOf(event);
  if (source instanceof HTMLSelectElement) reportChoice(source);
  // A styled box passes a click on by script, and then only its change can be trusted.
  else if (source !== clickedBox) onBoxClick(event);
  clickedBox = null;
}

/** The box whose click has been reported, until its change follows. @type {Element | null} */
let clickedBox = null;

/** A box has its new state during the click, before the page can replace it. @param {Event} event */
export function onBoxClick(event) {
  const box = sourceOf(event);
  if (!(box instanceof HTMLInputElement && box.matches(BOXES))) return;
  clickedBox = box;
  const at = beginAction();
  const fields = { target: describeTarget(box), ...visit(box), checked: box.checked };
  report("tick", at, {
    ...fields,
    modifiers: event instanceof MouseEvent && event.shiftKey ? ["Shift"] : [],
  });
}

/** The browser's own refusal to send a form. @param {Event} event */
export function onInvalid(event) {
  const field = sourceOf(event);
  const isSending = document.activeElement?.matches("[type=submit],button:not([type])") || !entry;
  if (!isSending || !navigator.userActivation.isActive) return;
  const messages = [{ text: `${nameOf(field)} is not valid`, tone: "bad" }];
  report("effect", stamp(), { followed: { messages } });
}

/** A picker driven by assistive software fires untrusted events, so the click vouches for them. @param {Event} event */
export function onFiles(event) {
  const source = sourceOf(event);
  if (!(source instanceof HTMLInputElement) || source.type !== "file") return;
  if (event.type === "click") {
    if (navigator.userActivation.isActive) openedPicker = source;
  } else if ((event.isTrusted || source === openedPicker) && source.files?.length) {
    openedPicker = null;
    const options = [...source.files].map((file) => file.name);
    report("upload", beginAction(), { target: describeTarget(source), options });
  }
}
