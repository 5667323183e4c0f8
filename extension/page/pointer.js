// Clicks, drags and hovers. A target is described when the button goes down,
// because many widgets remove it before the click.

import { areaAround, describeArea } from "./areas.js";
import { onBoxClick } from "./choices.js";
import { closestOf, EMPHASIS, hasHand, lineOf, piecesOf, textOf } from "./dom.js";
import { editorAround, keyCollectorFor } from "./editors.js";
import { beginAction, entry, sourceOf } from "./entries.js";
import { BUTTONS, CONTROLS, familyOf, INPUTS, isTicked } from "./names.js";
import { prepareSoon, targetNow } from "./prepared.js";
import { lastActivity, report, stamp } from "./report.js";
import { reportHighlight, reportSelection } from "./selections.js";
import { describeTarget } from "./target.js";
import { isVisitingField, reportSettled, visit } from "./visits.js";
import { isFloating } from "./widgets.js";

/** @import { PageTarget } from "./target.js" */

const DRAG_PIXELS = 8;
/** How long a click on plain text has to show that it did something. */
const DOUBT_MS = 700;
const SETTLING_MS = 50;
const PROSE = "h1,h2,h3,h4,h5,h6,p,legend,caption";
const MAX_SHAPE_TEXTS = 4;
const HOVER_MS = 600;
const LAYOUT = "html,body,main,section,form,header,footer,nav,aside,table,tbody,ul,ol,fieldset";

/**
 * @typedef {object} Press
 * @property {Element} element
 * @property {Element[]} origin It and its ancestors, before a drag moves it.
 * @property {DOMRect} box
 * @property {{target: PageTarget, modifiers: string[]}} fields
 * @property {number} at
 * @property {number} x
 * @property {number} y
 * @property {boolean} changed The page has reacted.
 * @property {boolean} inert It may only have been meant to leave a field, and has not changed itself.
 */

/** @type {Press | null} */
let press = null;
/** The latest press, also once the button is up. @type {Press | null} */
let lastPress = null;
/** Reports a click on plain text, if the page reacts in time. @type {(() => void) | null} */
export let doubtful = null;
/** @type {{element: Element, time: number} | null} */
let hovered = null;
/** @type {WeakMap<Node, Element>} */
const revealedBy = new WeakMap();

/** The thing that the user meant: the button, not the icon in it. @param {Element} source */
function meantBy(source) {
  const collector = keyCollectorFor(source);
  if (collector) return collector;
  if (editorAround(source) === document.body) return document.body;
  const control = closestOf(source, `${INPUTS},label,${CONTROLS}`);
  const isContainer =
    control &&
    !control.matches(`a,label,${BUTTONS},${INPUTS},[role]`) &&
    control.childElementCount > 3;
  const drawing = source.closest("svg");
  const shape = lineOf(source).find((each) => each.matches("g") && textOf(each));
  // In a diagram, a labelled shape. A drawing that is all of a control is only its icon.
  if (shape && piecesOf(shape).length <= MAX_SHAPE_TEXTS && !control?.matches(`a,${BUTTONS}`))
    return shape;
  if (control && !isContainer) return control;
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
  if (press) return;
  const element = sourceOf(event);
  prepareSoon(element, inviting);
  if (document.readyState === "complete" && Date.now() - lastActivity > 50) {
    hovered = element.closest(`${INPUTS},label`) ? null : { element, time: Date.now() };
  }
}

/** What a click there would mean, unless that is plain text, which is seldom clicked. @param {Element} source */
function inviting(source) {
  const element = meantBy(source);
  return familyOf(element) !== "text" || hasHand(element) ? element : null;
}

/** @param {MutationRecord[]} changes */
export function notePointerEffects(changes) {
  if (press) press.changed = true;
  const pressed = lastPress?.element;
  if (lastPress?.inert && pressed) {
    const near = lastPress.origin
      .slice(0, 3)
      .filter((each) => !each.matches(LAYOUT) && !each.querySelector(INPUTS));
    lastPress.inert = !changes.some(
      ({ target }) => pressed.contains(target) || near.some((each) => each === target),
    );
  }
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
  if (!trigger.isConnected || trigger.matches(`${LAYOUT},dialog,[role=dialog]`)) return;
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
    if (element.matches(BUTTONS)) reportHighlight();
    const inert = isVisitingField() || element.matches(PROSE);
    const held = [
      (event.ctrlKey || event.metaKey) && "ControlOrMeta",
      event.shiftKey && "Shift",
      event.altKey && "Alt",
    ];
    const modifiers = element.matches("a[href]") ? [] : held.filter((each) => each !== false);
    press = lastPress = {
      element,
      origin: lineOf(element),
      box: element.getBoundingClientRect(),
      fields: { target: targetNow(element), ...visit(element), modifiers },
      at: stamp(),
      x: event.clientX,
      y: event.clientY,
      changed: false,
      inert,
    };
  }
}

/** @param {PointerEvent} event */
export function onPointerUp(event) {
  const done = press;
  press = null;
  if (!done) return;
  // A widget may take its value with no change that the page's observers see.
  setTimeout(reportSettled, SETTLING_MS);
  const { element, box, fields, changed } = done;
  const { clientX: x, clientY: y } = event;
  const moved = Math.hypot(x - done.x, y - done.y) > DRAG_PIXELS;
  const { family } = fields.target;
  if (
    family !== "field" &&
    !fields.modifiers.length &&
    (moved || family === "text") &&
    reportSelection()
  )
    return;
  const hasLeft = x < box.left || x > box.right || y < box.top || y > box.bottom;
  const isCarried = Math.abs(element.getBoundingClientRect().x - box.x) > DRAG_PIXELS;
  if (!moved || family === "field" || !(hasLeft || isCarried || (changed && family === "text")))
    reportClick(done);
  else if (changed) reportDrag(done, document.elementsFromPoint(x, y));
}

/** @param {Press} dragged @param {Element[]} under What lay under the pointer, topmost first. */
function reportDrag({ element, origin, fields, at }, under) {
  const text = textOf(element);
  // What is dragged, or a picture of it, follows the pointer.
  const isDragged = (/** @type {Element} */ each) =>
    lineOf(each).some(
      (part) =>
        isFloating(part) && text && textOf(part).startsWith(text) && part.clientHeight < 400,
    );
  const onto = under.find(
    (each) => !element.contains(each) && !each.matches("html,body") && !isDragged(each),
  );
  if (!onto) return;
  const area = areaAround(origin, onto);
  report("drag", at, { ...fields, destination: area ? describeArea(area) : describeTarget(onto) });
}

/** @param {Press} done */
function reportClick(done) {
  const { element, fields, at } = done;
  const { family } = fields.target;
  // Native boxes, lists and pickers report their own change.
  if (element instanceof HTMLLabelElement ? element.control : element.matches("select,option"))
    return;
  if (element.matches("input") && family !== "field" && family !== "control") return;
  if (family === "box") {
    const checked = () => (element.isConnected ? isTicked(element) : !wasTicked);
    const wasTicked = isTicked(element);
    setTimeout(() => report("tick", at, { ...fields, checked: checked() }), SETTLING_MS);
  } else if (family !== "text" || hasHand(element) || !element.isConnected || fields.target.day) {
    report("click", at, fields);
  } else if (!element.matches(LAYOUT) && (element.childElementCount <= 3 || element.matches("g"))) {
    awaitReaction(() => setTimeout(() => report("click", at, { ...fields, inert: done.inert })));
    if (done.changed) doubtful?.();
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
  onBoxClick(event);
  if (event.detail !== 0 || familyOf(source) !== "control" || !source.matches(":focus")) return;
  report("click", beginAction(), { target: targetNow(source), ...visit(source) });
}

/** Double and right clicks count only where the page answers them. @param {MouseEvent} event */
export function onOtherClick(event) {
  const element = meantBy(sourceOf(event));
  if (familyOf(element) === "field" || (event.type === "dblclick" && element.matches(BUTTONS)))
    return;
  const fields = {
    // The first click of two may have changed it already.
    ...(lastPress?.element === element ? lastPress.fields : { target: describeTarget(element) }),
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
    reportDrag(press, [sourceOf(event)]);
    press = null;
  }
}

export function forgetPress() {
  press = lastPress = doubtful = null;
}
