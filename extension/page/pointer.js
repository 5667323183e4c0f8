// Clicks, selections, drags and hovers. A target is described when the button goes down,
// because many widgets remove it before the click.

import { clipped, closestOf, EMPHASIS, lineOf, oneLine, textOf } from "./dom.js";
import { beginAction, entry, fieldOf, sourceOf } from "./entries.js";
import { BUTTONS, CONTROLS, contentOf, EDITORS, familyOf, INPUTS, isTicked } from "./names.js";
import { lastActivity, report, stamp } from "./report.js";
import { describeTarget } from "./target.js";
import { secretKindOf } from "./typed-secrets.js";

/** @import { PageTarget } from "./target.js" */

const DRAG_PIXELS = 8;
/** How long a click on plain text has to show that it did something. */
const DOUBT_MS = 700;
const HOVER_MS = 600;
const MAX_SELECTION_LENGTH = 20000;
const LAYOUT = "html,body,main,section,form,header,footer,nav,aside,table,tbody,ul,ol,fieldset";

/** @type {{element: Element, target: PageTarget, at: number, x: number, y: number, changed: boolean} | null} */
let press = null;
/** Reports a click on plain text, if the page reacts in time. @type {(() => void) | null} */
export let doubtful = null;
/** @type {{element: Element, time: number} | null} */
let hovered = null;
/** @type {WeakMap<Node, Element>} */
const revealedBy = new WeakMap();
let lastSelection = "";

/** @param {Element} element */
function hasHand(element) {
  return getComputedStyle(element).cursor === "pointer";
}

/** The thing that the user meant: the button, not the icon in it. @param {Element} source */
function meantBy(source) {
  const control = closestOf(source, `${INPUTS},label,${CONTROLS}`);
  const isContainer =
    control &&
    !control.matches(`a,label,${BUTTONS},${INPUTS},[role]`) &&
    control.childElementCount > 3;
  if (control && !isContainer) return control;
  const drawing = source.closest("svg");
  const plain = drawing?.parentElement ?? source;
  return EMPHASIS.has(plain.tagName) && textOf(plain) ? (plain.parentElement ?? plain) : plain;
}

/** @param {Element} source */
function unrecordableKind(source) {
  if (source instanceof HTMLCanvasElement) return "a canvas";
  const closed =
    source instanceof HTMLElement &&
    !source.shadowRoot &&
    chrome.dom.openOrClosedShadowRoot(source);
  return closed && !source.matches("input,select,textarea,video,audio,img,details,summary,option")
    ? "a closed shadow root"
    : null;
}

/** @param {PointerEvent} event */
export function onPointerOver(event) {
  if (!press && document.readyState === "complete" && Date.now() - lastActivity > 50) {
    const element = sourceOf(event);
    hovered = element.closest(`${INPUTS},label`) ? null : { element, time: Date.now() };
  }
}

/** @param {MutationRecord[]} changes */
export function notePointerEffects(changes) {
  if (press) press.changed = true;
  doubtful?.();
  if (!hovered || Date.now() - hovered.time > HOVER_MS) return;
  for (const change of changes.slice(0, 50)) {
    const shown = change.type === "attributes" ? [change.target] : change.addedNodes;
    for (const node of shown)
      if (!node.contains(hovered.element)) revealedBy.set(node, hovered.element);
  }
}

/** Reports the hovers, outermost first, by which a script made the element appear. @param {Element} element */
function reportHovers(element) {
  const part = lineOf(element).find((each) => revealedBy.has(each));
  const trigger = part && revealedBy.get(part);
  if (!part || !trigger) return;
  revealedBy.delete(part);
  if (!trigger.isConnected || trigger.matches(LAYOUT)) return;
  reportHovers(trigger);
  report("hover", stamp(), { target: describeTarget(meantBy(trigger)) });
}

/** @param {PointerEvent} event */
export function onPointerDown(event) {
  const source = sourceOf(event);
  const element = meantBy(source);
  press = doubtful = hovered = null;
  if (element === entry?.field || event.button > 1) return;
  beginAction();
  const unrecordable = unrecordableKind(source);
  if (unrecordable) {
    report("unrecordable", stamp(), { value: unrecordable });
  } else {
    if (familyOf(element) !== "field") reportHovers(element);
    press = {
      element,
      target: describeTarget(element),
      at: stamp(),
      x: event.clientX,
      y: event.clientY,
      changed: false,
    };
  }
}

/** @param {PointerEvent} event */
export function onPointerUp(event) {
  if (!press) return;
  const { element, target, at, x, y, changed } = press;
  press = null;
  const moved = Math.hypot(event.clientX - x, event.clientY - y) > DRAG_PIXELS;
  if (target.family !== "field" && (moved || target.family === "text") && reportSelection()) return;
  if (
    (moved && !element.contains(sourceOf(event))) ||
    (moved && changed && target.family === "text")
  ) {
    const under = document.elementsFromPoint(event.clientX, event.clientY);
    const onto = under.find((each) => !element.contains(each) && !each.matches("html,body"));
    if (changed && onto) report("drag", at, { target, destination: describeTarget(onto) });
  } else {
    reportClick(element, target, at, changed);
  }
}

/** @param {Element} element @param {PageTarget} target @param {number} at @param {boolean} changed */
function reportClick(element, target, at, changed) {
  // Native boxes, lists and pickers report their own change.
  if (element instanceof HTMLLabelElement ? element.control : element.matches("select,option"))
    return;
  if (element.matches("input") && target.family !== "field" && target.family !== "control") return;
  if (target.family === "box") {
    setTimeout(() => report("tick", at, { target, checked: isTicked(element) }), 50);
  } else if (target.family !== "text" || hasHand(element) || !element.isConnected) {
    report("click", at, { target });
  } else if (!element.matches(LAYOUT) && element.childElementCount <= 3) {
    awaitReaction(() => report("click", at, { target }));
    if (changed) doubtful?.();
  }
}

/** @param {() => void} then */
function awaitReaction(then) {
  const react = () => {
    if (doubtful !== react) return;
    doubtful = null;
    then();
  };
  const requests = new PerformanceObserver(react);
  requests.observe({ type: "resource" });
  doubtful = react;
  setTimeout(() => {
    requests.disconnect();
    if (doubtful === react) doubtful = null;
  }, DOUBT_MS);
}

/** A click by keyboard. The one that Enter in a field causes is left to that key. @param {MouseEvent} event */
export function onKeyboardClick(event) {
  const source = sourceOf(event);
  if (event.detail !== 0 || familyOf(source) !== "control" || !source.matches(":focus")) return;
  report("click", beginAction(), { target: describeTarget(source) });
}

/** Double and right clicks count only where the page answers them. @param {MouseEvent} event */
export function onOtherClick(event) {
  const element = meantBy(sourceOf(event));
  if (familyOf(element) === "field") return;
  const fields = {
    target: describeTarget(element),
    value: event.type === "dblclick" ? "double" : "right",
  };
  const at = beginAction();
  awaitReaction(() => report("click", at, fields));
}

/** @param {DragEvent} event */
export function onDrop(event) {
  if (event.dataTransfer?.files.length && !press) {
    report("unrecordable", beginAction(), { value: "a file dropped on the page" });
  } else if (press) {
    report("drag", press.at, {
      target: press.target,
      destination: describeTarget(sourceOf(event)),
    });
    press = null;
  }
}

/** @returns {boolean} whether new text is selected */
function reportSelection() {
  const selection = getSelection();
  const value = selection?.toString().trim().slice(0, MAX_SELECTION_LENGTH) ?? "";
  const isNew = value !== "" && value !== lastSelection;
  lastSelection = value;
  if (!isNew || !selection?.rangeCount) return false;
  const range = selection.getRangeAt(0);
  // A triple click ends at the start of the next block, which the user did not mean.
  const start = range.startContainer;
  const node = oneLine(start.textContent).includes(oneLine(value))
    ? start
    : range.commonAncestorContainer;
  const holder = node instanceof Element ? node : node.parentElement;
  if (!holder || holder.closest(EDITORS)) return false;
  const [before = "", ...after] = oneLine(contentOf(holder)).split(oneLine(value));
  const around = after.length
    ? [before.split(" ").slice(-3).join(" "), clipped(after[0], 40)]
    : ["", ""];
  report("select", stamp(), { target: describeTarget(holder), value, around });
  return true;
}

/** @param {ClipboardEvent} event */
export function onCopy(event) {
  const field = fieldOf(event);
  if (!field) reportSelection();
  else if (!secretKindOf(field) && contentOf(field)) {
    report("select", beginAction(), { target: describeTarget(field), value: contentOf(field) });
  }
}

export function forgetPress() {
  press = doubtful = null;
}
