// What a run asks about a widget while it sets it: its value, its options, its buttons, its calendar.

import { monthsIn } from "../../../extension/page/calendar.js";
import {
  allRoots,
  closestOf,
  EMPHASIS,
  hasHand,
  isShown,
  lineOf,
  parentOf,
  piecesOf,
  queryAll,
  rootOf,
  TEXTLESS,
  textOf,
} from "../../../extension/page/dom.js";
import { EDITORS } from "../../../extension/page/editors.js";
import { CONTROLS, nameOf } from "../../../extension/page/names.js";
import { describeElement, iconOf, pathOf } from "../../../extension/page/target.js";
import {
  isFloating,
  popupAround,
  readWidget,
  segmentsAround,
  widgetOf,
} from "../../../extension/page/widgets.js";
import { folded, offered, setOffered } from "./candidates.js";
import { lastMark } from "./pulse.js";
import { scrollerOf, scrollOn } from "./scrolling.js";

const OPTIONS = `[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],
  [role=treeitem],[role=radio],[role=checkbox],label,li,tr,[role=row]`;
const TEXT_INPUTS = `textarea,${EDITORS},input:is([type=text],[type=search],[type=email],[type=tel],
  [type=number],[type=url],:not([type]))`;
const FORWARD = /next|right|forward|later|incre|weiter|nächst|suiv|sigu|[›>→»▶]/i;
const BACKWARD = /prev|left|back|earlier|decre|zurück|vorher|préc|anter|[‹<←«◀]/i;
const BY_YEAR = /year|jahr|année|año|super|double|d-arrow|[«»]|<<|>>/i;
const MAX_OPTIONS_OFFERED = 200;

/** @type {WeakMap<Element, {box: Element, field: Element, since: number}>} */
const widgets = new WeakMap();

/** A widget is measured once, before its popup makes it larger. @param {Element} element */
function widgetFor(element) {
  const widget = widgets.get(element) ?? { ...widgetOf(element), since: lastMark };
  widgets.set(element, widget);
  return widget;
}

/** @param {Element} element @param {Element} other */
function isInPopup(element, other) {
  const { field, since } = widgetFor(element);
  return popupAround(other, field, since) !== undefined;
}

/** @param {Element} element */
function takesText(element) {
  return (
    element.matches(TEXT_INPUTS) &&
    !element.matches("[readonly],:disabled") &&
    element.checkVisibility()
  );
}

/** @param {Element} element */
export function widgetState(element) {
  if (!element.isConnected) return null;
  const widget = widgetFor(element);
  const isExpanded = [widget.field, ...widget.box.querySelectorAll("[aria-expanded]")].some(
    (each) => each.matches("[aria-expanded=true]"),
  );
  return { ...readWidget(widget), takes_text: takesText(widget.field), open: isExpanded };
}

/** What lies at the spot where a person would click to open it. @param {Element} element */
export function widgetFace(element) {
  const { box, field } = widgetFor(element);
  field.scrollIntoView({ block: "nearest" });
  for (const part of lineOf(field).slice(0, lineOf(field).indexOf(box) + 1)) {
    const { x, y, width, height } = part.getBoundingClientRect();
    const [left, top] = [x + Math.min(width / 2, 24), y + height / 2];
    const hit = rootOf(part).elementFromPoint(left, top);
    if (!hit || width < 1 || !lineOf(hit).includes(box)) continue;
    const corner = hit.getBoundingClientRect();
    setOffered([hit]);
    return {
      x: Math.max(0, left - corner.x - hit.clientLeft),
      y: Math.max(0, top - corner.y - hit.clientTop),
    };
  }
  return null;
}

/** The input that searches its options: its own, or one in its popup. @param {Element} element */
export function searchInput(element) {
  const { box } = widgetFor(element);
  const inputs = queryAll(TEXT_INPUTS).filter(
    (each) => takesText(each) && (lineOf(each).includes(box) || isInPopup(element, each)),
  );
  return inputs.find((each) => each.matches(":focus")) ?? inputs.at(-1) ?? null;
}

/** Offers the options in its popup that hold a text. @param {Element} element @param {string} text */
export function optionsWith(element, text) {
  const squeezed = (/** @type {string | null} */ each) => folded(each).replaceAll(" ", "");
  const wanted = squeezed(text);
  const holding = queryAll("body *, :host *").filter((each) => {
    const own = each.childElementCount > 40 ? "" : (each.textContent ?? "");
    return own.length < 600 && squeezed(own).includes(wanted);
  });
  const parents = new Set(holding.map(parentOf));
  const inner = holding.filter(
    (each) =>
      !parents.has(each) &&
      !each.matches(TEXTLESS) &&
      each.checkVisibility({ visibilityProperty: true }),
  );
  const found = inner.filter(
    (each) => isInPopup(element, each) && !closestOf(each, "[role=status],[role=log]"),
  );
  setOffered(
    found
      .slice(0, MAX_OPTIONS_OFFERED)
      .map((each) => (isShown(each) ? each : (closestOf(each, OPTIONS) ?? each))),
  );
  return offered.map((holder) => {
    const item = closestOf(holder, OPTIONS);
    const plain =
      EMPHASIS.has(holder.tagName) || holder.matches("span")
        ? (parentOf(holder) ?? holder)
        : holder;
    const option =
      item && isInPopup(element, item) ? item : plain.childElementCount > 3 ? holder : plain;
    return {
      name: textOf(option),
      parts: piecesOf(option, 6).map((piece) => piece.text),
      path: pathOf(lineOf(option)),
      shown: isShown(holder) && holder.getBoundingClientRect().height > 1,
      enabled: !closestOf(holder, ":disabled,[aria-disabled=true]"),
    };
  });
}

/** Some of the options on show. @param {Element} element */
function optionsShown(element) {
  return queryAll(OPTIONS)
    .filter((each) => isShown(each) && isInPopup(element, each))
    .slice(0, 60);
}

/** @param {Element} element */
export function optionNames(element) {
  return optionsShown(element).map(textOf);
}

/** @param {Element} element @param {boolean} fromTop @returns {boolean} whether the list moved */
export function scrollOptions(element, fromTop) {
  const scroller = optionsShown(element)
    .map(scrollerOf)
    .find((each) => each && isInPopup(element, each));
  return scroller ? scrollOn(scroller, fromTop) : false;
}

/** Offers the controls of the widget and of its popup. @param {Element} element */
export function widgetControls(element) {
  const { box, field } = widgetFor(element);
  const isControl = (/** @type {Element} */ each) =>
    each.matches(CONTROLS) || (hasHand(each) && !hasHand(parentOf(each) ?? each));
  const isHandle = (/** @type {Element} */ each) => isFloating(each) && !textOf(each);
  const inside = [...box.querySelectorAll("*")]
    .slice(0, 200)
    .filter((each) => isControl(each) || (isHandle(each) && !field.matches(`input,${CONTROLS}`)));
  const beyond = queryAll(CONTROLS).filter((each) => isShown(each) && isInPopup(element, each));
  const controls = new Set([
    ...inside.filter(isShown),
    ...beyond.filter((each) => !/^\d+$/.test(textOf(each))),
  ]);
  setOffered([...controls].filter((each) => each !== field).slice(0, 80));
  return offered.map((each, index) => ({ ...describeElement(each), index }));
}

/** Offers its segments. @param {Element} element @returns {number[]} how long each may be; 0 if unstated */
export function widgetSegments(element) {
  setOffered(segmentsAround(element)?.segments ?? []);
  return offered.map((each) => Math.max(0, /** @type {HTMLInputElement} */ (each).maxLength ?? 0));
}

/**
 * Offers a day's cell or, if its month is not shown, the controls that may lead there, likeliest first.
 * @param {Element} element @param {string} day
 * @returns {{months: number, controls: number, enabled: boolean} | null} Null if no calendar shows.
 */
export function calendarWay(element, day) {
  const [year, month, date] = day.split("-").map(Number);
  const all = monthsIn(document.body);
  const own = all.filter(({ days }) => element === document.body || isInPopup(element, days[0]));
  const shown = (own.length ? own : all).filter(({ days }) => isShown(days[0]));
  const distances = shown.map((each) => year * 12 + month - 1 - each.month);
  if (!shown.length) return null;
  const months = distances.toSorted((a, b) => Math.abs(a) - Math.abs(b))[0];
  const { days, frame } = shown[distances.indexOf(months)];
  if (months !== 0) {
    setOffered(monthControls(frame, days[0], months));
    return { months, controls: offered.length, enabled: true };
  }
  setOffered([days[date - 1]]);
  const marks = lineOf(offered[0]).slice(0, 3);
  const isOff = marks.some((each) =>
    each.matches(":disabled,[aria-disabled=true],.disabled,[class*=-disabled]"),
  );
  return { months, controls: 0, enabled: !isOff };
}

/** @param {Element} frame @param {Element} firstDay @param {number} months */
function monthControls(frame, firstDay, months) {
  const { top } = firstDay.getBoundingClientRect();
  const isPaging = (/** @type {Element} */ each) =>
    (each.matches(`${CONTROLS},th`) || hasHand(each)) &&
    isShown(each) &&
    each.getBoundingClientRect().bottom <= top &&
    each.clientWidth < 200 &&
    !/\d/.test(textOf(each)) &&
    !each.matches("select,input,:disabled");
  const [toward, away] = months > 0 ? [FORWARD, BACKWARD] : [BACKWARD, FORWARD];
  const promise = (/** @type {Element} */ each) => {
    const marks = `${nameOf(each)} ${each.getAttribute("class")} ${iconOf(each)} ${each.getAttribute("data-action")}`;
    const fitsStride = BY_YEAR.test(marks) === Math.abs(months) >= 12;
    const side = (Math.sign(months) * each.getBoundingClientRect().x) / 1e5;
    const isBare = !/\p{L}/u.test(textOf(each)) && !away.test(marks);
    return toward.test(marks) ? 4 + 2 * Number(fitsStride) + side : isBare ? 1 + side : 0;
  };
  let found = /** @type {Element[]} */ ([]);
  for (const part of lineOf(frame).slice(0, 4)) {
    if (part.matches("body,form,main") && part !== frame) break;
    const inside = [part, ...queryAll("*", allRoots(part))].filter(isPaging);
    found = inside.filter((each) => promise(each) > 0 && !inside.includes(parentOf(each) ?? each));
    if (found.some((each) => promise(each) > 3)) break;
  }
  return found.toSorted((one, other) => promise(other) - promise(one)).slice(0, 6);
}
