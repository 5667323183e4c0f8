// Whether a person caused an event. Chrome also marks as trusted those that follow from a script's
// `click()` or `execCommand()`, so these need one that no script can cause.

import { sourceOf } from "./entries.js";
import { BOXES } from "./names.js";

/** A styled box often passes a real click on to the hidden one, by script. */
const GESTURE_MS = 1000;
const BY_HAND = /^(pointerdown|pointerup|keydown|keyup)$/;

/** A timer and not a time, as it cannot run out during a slow handler or a dialog. */
let gestureTimer = 0;
/** The field with the last `beforeinput`, which `execCommand` does not fire. @type {Element | null} */
let typedInto = null;

/** @param {Event} event */
export function isGenuine(event) {
  if (!event.isTrusted) return false;
  const { type } = event;
  if (BY_HAND.test(type)) {
    clearTimeout(gestureTimer);
    gestureTimer = window.setTimeout(() => {
      gestureTimer = 0;
    }, GESTURE_MS);
  }
  if (type === "beforeinput") typedInto = sourceOf(event);
  if (type === "focusout") typedInto = null;
  // Autofill and pickers fire a plain Event.
  if (type === "input") return !(event instanceof InputEvent) || sourceOf(event) === typedInto;
  const followsClick = type === "click" || (type === "change" && sourceOf(event).matches(BOXES));
  return !followsClick || gestureTimer !== 0;
}
