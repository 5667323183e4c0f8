// Which row, card or section an element belongs to, and which text names that record.

import { columnOf } from "./columns.js";
import { allRoots, closestOf, lineOf, piecesOf, queryAll, rootOf, textOf } from "./dom.js";
import { BUTTON_INPUTS, BUTTONS } from "./names.js";

export const ROWS = "tr,[role=row],li,[role=listitem],article";
export const MENUS = "nav,[role=navigation],[role=menu],[role=menubar],[role=tablist]";
const NAMING = "th,a,h1,h2,h3,h4,h5,h6,legend,[role=rowheader],[role=heading]";
export const MAX_CELLS = 30;
export const ALIKES_COUNTED = 50;
const SIBLINGS_COMPARED = 6;

/** @param {Element} element */
export function shapeOf(element) {
  return `${element.localName}.${element.classList[0] ?? ""}`;
}

/** A cheap stand-in for "looks the same". @param {Element} element */
function lookOf(element) {
  if (element instanceof HTMLInputElement && element.matches(BUTTON_INPUTS)) return element.value;
  if (element.matches("input,select,textarea")) {
    return `${element.getAttribute("type")} ${element.getAttribute("name")?.replace(/\d+/g, "")}`;
  }
  const text = element.childElementCount > 8 ? "" : element.textContent?.trim();
  const stated = element.getAttribute("aria-label") ?? element.getAttribute("title") ?? "";
  return text || `${element.getAttribute("class")} ${stated.split(" ")[0]}`;
}

/**
 * The elements that look like this one, itself included, in page order.
 * @param {Element} element
 * @param {Map<string, Element[]> | null} known Shared by calls on one state of the page. Without
 * it, a long list is cut to what describing this one element needs.
 */
export function alikesOf(element, known) {
  const look = lookOf(element);
  const root = rootOf(element);
  const key = `${element.localName} ${look}`;
  let alikes = root === document ? known?.get(key) : undefined;
  if (!alikes) {
    const isPlain = element.matches("div,span,td,li,p");
    const selector = isPlain ? selectorOf(element) : CSS.escape(element.localName);
    const roots = root instanceof ShadowRoot ? allRoots() : [root];
    const peers = queryAll(selector, roots);
    /** @param {Element} other */
    const isAlike = (other) => lookOf(other) === look;
    alikes = known ? peers.filter(isAlike) : firstAndNearest(peers, element, isAlike);
    if (root === document) known?.set(key, alikes);
  }
  return alikes;
}

/** @param {Element[]} peers @param {Element} element @param {(other: Element) => boolean} isAlike */
function firstAndNearest(peers, element, isAlike) {
  const first = [];
  for (const other of peers) {
    if (isAlike(other) && first.push(other) === ALIKES_COUNTED) break;
  }
  if (first.length < ALIKES_COUNTED) return first;
  const place = peers.indexOf(element);
  const before = peers.slice(0, place).findLast(isAlike) ?? element;
  const after = peers.slice(place + 1).find(isAlike) ?? element;
  return [...new Set([...first, before, element, after])];
}

/**
 * The largest part of the page that holds this element and none of its alikes, if it repeats.
 * @param {Element} element @param {Element[]} alikes
 */
function repeatedPart(element, alikes) {
  const place = alikes.indexOf(element);
  const line = lineOf(element);
  const parts = [alikes[place - 1], alikes[place + 1]].flatMap((other) => {
    // Two links to one place are one control, shown twice.
    const href = element.getAttribute("href") ?? "#";
    if (!/^(#|$|javascript:)/.test(href) && href === other?.getAttribute("href")) return [];
    if (!other || other.checkVisibility() !== element.checkVisibility()) return [];
    const theirs = lineOf(other);
    const shared = line.findIndex((each) => theirs.includes(each));
    const mine = line[shared - 1];
    const sibling = theirs[theirs.indexOf(/** @type {Element} */ (line[shared])) - 1];
    return mine && mine.localName === sibling?.localName ? [mine] : [];
  });
  return line.find((each) => each !== element && parts.includes(each));
}

/** A record's own text: the wording of its buttons names no record. @param {Element} record */
export function cellsOf(record) {
  return piecesOf(record, MAX_CELLS + 1).filter(({ holder }) => {
    const button = holder.closest(BUTTONS);
    const isOwn = !button || button === record || !record.contains(button);
    return isOwn || (button.matches("[role=button]") && piecesOf(button, 3).length > 1);
  });
}

/** @param {Element} element */
export function selectorOf(element) {
  const mark = element.classList[0];
  return CSS.escape(element.localName) + (mark ? `.${CSS.escape(mark)}` : "");
}

/**
 * The shape of a list's items, where no tag or role marks them: three in a row are built alike.
 * @param {Element} element
 */
export function listedShape(element) {
  let way = "";
  for (const part of lineOf(element).slice(0, 6)) {
    if (part.matches(ROWS)) break;
    let alike = 1;
    for (const side of /** @type {const} */ (["previousElementSibling", "nextElementSibling"])) {
      let other = way && part.classList.length ? part[side] : null;
      for (; alike < 3 && other?.matches(`${selectorOf(part)}:has(${way})`); other = other[side]) {
        alike++;
      }
    }
    if (alike === 3) return shapeOf(part);
    way = `> ${selectorOf(part)} ${way}`;
  }
  return "";
}

/** @param {Element} element @param {Element[]} alikes @param {string} shape */
export function recordAround(element, alikes, shape) {
  /** @param {Element} part */
  const says = (part) => cellsOf(part).some(({ holder }) => !element.contains(holder));
  const repeated = repeatedPart(element, alikes);
  if (repeated && says(repeated)) return repeated;
  // With several such boxes to a row, what repeats first is the cell.
  const line = repeated?.parentElement;
  const isLine = (/** @type {Element | null | undefined} */ other) =>
    line &&
    other &&
    shapeOf(other) === shapeOf(line) &&
    alikes.some((each) => other.contains(each));
  const isRepeated = isLine(line?.previousElementSibling) || isLine(line?.nextElementSibling);
  if (line && isRepeated && element.matches("input") && says(line)) return line;
  if (closestOf(element, MENUS)) return undefined;
  return lineOf(element).find(
    (part) =>
      (part.matches(ROWS) || (shapeOf(part) === shape && !shape.endsWith("."))) &&
      cellsOf(part).length <= MAX_CELLS &&
      (says(part) || part.matches("tr")),
  );
}

/** The headings above a record's cells, empty cells included. @param {Element} record */
function columnsOf(record) {
  const holders = [...record.children, ...cellsOf(record).map(({ holder }) => holder)];
  return [...new Set(holders.map((each) => columnOf(each, record)))]
    .filter(Boolean)
    .slice(0, MAX_CELLS);
}

/** Which of its record's wordless controls it is. @param {Element} element @param {Element | undefined} record */
export function placeAmongIcons(element, record) {
  if (!record || textOf(element)) return null;
  const icons = [...record.querySelectorAll(CSS.escape(element.localName))].slice(0, 40);
  const place = icons
    .filter((each) => !textOf(each) && shapeOf(each) === shapeOf(element))
    .indexOf(element);
  return place < 0 ? null : place;
}

/** @param {Element} record @param {Element} element @param {Element[]} alikes */
export function describeRecord(record, element, alikes) {
  const cells = cellsOf(record).slice(0, MAX_CELLS);
  const elsewhere = new Set();
  for (const side of /** @type {const} */ (["previousElementSibling", "nextElementSibling"])) {
    let other = record[side];
    for (let left = SIBLINGS_COMPARED / 2; other && left; other = other[side], left--) {
      for (const { text } of cellsOf(other)) elsewhere.add(text);
    }
  }
  /** @param {{text: string, holder: Element}} cell */
  const fitness = ({ text, holder }) => {
    const own = element.contains(holder) && element !== record;
    if (own && alikes.length > 1) return -1;
    const naming = !own && holder.closest(NAMING);
    const stressed = naming && record.contains(naming) && !naming.closest("li li, td li");
    const worded = /\p{L}/u.test(text);
    return (
      (elsewhere.has(text) ? 0 : 4) + (worded ? 2 : 0) + (stressed && !naming.matches("a") ? 1 : 0)
    );
  };
  const [key] = cells.toSorted((one, other) => fitness(other) - fitness(one));
  return {
    cells: cells.map((cell) => cell.text),
    key: key?.text ?? "",
    column: key ? columnOf(key.holder, record) : "",
    columns: columnsOf(record),
    shape: shapeOf(record),
  };
}

/** Its place among the items of a list, or null if it is in none. @param {Element} element */
export function rankOf(element) {
  const selector = CSS.escape(element.localName);
  for (const item of lineOf(element).slice(0, 5)) {
    const isItem = item.matches(`${ROWS},[role=option]`);
    if (!isItem && !item.classList.length) continue;
    /** @param {Element | null} other */
    const isPeer = (other) =>
      other?.localName === item.localName &&
      (isItem || shapeOf(other) === shapeOf(item)) &&
      (item === element || other.querySelector(selector) !== null);
    if (!isItem && !isPeer(item.previousElementSibling) && !isPeer(item.nextElementSibling))
      continue;
    let rank = 0;
    for (let at = item.previousElementSibling; at && rank < 200; at = at.previousElementSibling) {
      if (isPeer(at)) rank++;
    }
    return rank;
  }
  return null;
}
