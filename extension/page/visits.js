// Which widget an action is on, whose popups it is in, and what those widgets then show.
// The compiler joins the actions of one visit into one step: "set this field to that value".

import { clipped, lineOf, oneLine } from "./dom.js";
import { isEditor } from "./editors.js";
import { isAsTyped } from "./entries.js";
import { BOXES, familyOf, INPUTS } from "./names.js";
import { filledUnwatched } from "./pauses.js";
import { newId, report, stamp } from "./report.js";
import { describeTarget } from "./target.js";
import { secretKindOf } from "./typed-secrets.js";
import { holdersIn, popupAround, readWidget, segmentsAround, widgetOf } from "./widgets.js";

/** @import { PageTarget } from "./target.js" */

const MAX_OPEN_VISITS = 4;

/**
 * @typedef {object} Visit A stretch of work on one widget.
 * @property {string} id
 * @property {{box: Element, field: Element}} widget
 * @property {number} since
 * @property {{value: string, texts: string[]}} before
 * @property {string} reported
 * @property {PageTarget | null} target
 */

/** Each is in the popup of the one before it. @type {Visit[]} */
let visits = [];

/** @param {Element} element @param {Visit} visit */
function isInPopupOf(element, { widget, since }) {
  return popupAround(element, widget.field, since) !== undefined;
}

/**
 * Notes that an action begins on an element.
 * @param {Element} element
 * @returns {{widget: string, popups: string[]}} The ids of its visit, and of those around that.
 */
export function visit(element) {
  const place = visits.findLastIndex(
    (each) => lineOf(element).includes(each.widget.box) || isInPopupOf(element, each),
  );
  visits = visits.slice(0, place + 1).slice(-MAX_OPEN_VISITS);
  const latest = visits.at(-1);
  if (!latest || isInPopupOf(element, latest)) {
    const widget = widgetOf(element);
    const before = readWidget(widget);
    const since = performance.now();
    visits.push({
      id: newId(),
      widget,
      since,
      before,
      reported: JSON.stringify(before),
      target: null,
    });
  }
  const ids = visits.map(({ id }) => id);
  return { widget: /** @type {string} */ (ids.pop()), popups: ids };
}

/** A counter with no input has its number among its words. @param {Element} field @param {string} value */
function describeField(field, value) {
  const target = describeTarget(field);
  const words = oneLine(target.name.replace(value, ""));
  return target.family === "text" && /\p{L}/u.test(words) ? { ...target, name: words } : target;
}

/** Reports each widget under way that shows something new. */
export function reportSettled() {
  for (const each of visits) {
    const { box, field } = each.widget;
    const holders = [field, ...holdersIn(box)].filter((holder) => holder.matches(INPUTS));
    if (isEditor(field) && !field.matches("[role=combobox]")) continue;
    if (field.matches(`textarea,select,${BOXES}`) || holders.some(secretKindOf)) continue;
    if (holders.some((holder) => filledUnwatched.has(holder))) continue;
    const now = readWidget(each.widget);
    const state = JSON.stringify(now);
    if (state === each.reported) continue;
    each.reported = state;
    const added = now.texts.filter((text) => !each.before.texts.includes(text));
    const removed = each.before.texts.filter((text) => !now.texts.includes(text));
    const segmented = segmentsAround(field) !== null;
    // What was only typed is in the entry.
    if (!segmented && !added.length && isAsTyped(field)) continue;
    each.target ??= field.isConnected ? describeField(field, now.value) : null;
    const value = clipped(now.value, 400);
    const shown = { widget: each.id, target: each.target, value, added, removed, segmented };
    report("effect", stamp(), {
      followed: { settled: [{ ...shown, before: clipped(each.before.value) }] },
    });
  }
}

/** Whether a field or its popup has the user's attention, so that a click elsewhere only leaves it. */
export function isVisitingField() {
  return (
    visits.length > 1 ||
    visits.some(
      ({ widget }) => widget.field.matches(":focus-within") && familyOf(widget.field) === "field",
    )
  );
}

export function forgetVisits() {
  visits = [];
}
