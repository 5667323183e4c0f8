// A row's cells with their column names, for tables, grids drawn with other tags, and cards.

import { gridCellsOf, headingsOf } from "../../../extension/page/columns.js";
import {
  isUndisplayed,
  oneLine,
  renderedChildren,
  TEXTLESS,
  textOf,
} from "../../../extension/page/dom.js";
import { BUTTONS, contentOf, statedName } from "../../../extension/page/names.js";
import { secretKindOf } from "../../../extension/page/typed-secrets.js";

const ACTIONS = `${BUTTONS},a[href="#"],[role=menu]`;
const FIELDS = "select,textarea,input:is(:not([type]),[type=text],[type=number],[type=date])";
const MAX_COLUMNS = 100;
/** Classes that style an element, and say nothing of what it holds. */
const STYLING =
  /\d|:|^(css|sc|jsx|ng|js|is|has|text|font|flex|grid|col|row|d|bg|align|items|justify|[mp][trblxy]?)(-|$)|^(truncate|block|small|bold|muted|left|right|inline|link)$/i;

/** @typedef {{slot: string, column: string, text: string, link: string}} Cell */

/** The address that an element, or the first link in it, leads to. @param {Element} element */
export function linkIn(element) {
  const link = element.closest("a[href]") ?? element.querySelector("a[href]");
  const leads = link instanceof HTMLAnchorElement && link.getAttribute("href") !== "#";
  return leads && /^(https?|mailto|tel):/.test(link.href) ? link.href : "";
}

/** All of an element's text, however long. @param {Element} element @param {string} without */
function wholeText(element, without) {
  let text = "";
  for (const node of renderedChildren(element)) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof Element && !node.matches(without) && !isUndisplayed(node)) {
      const gap = node.matches("br") || getComputedStyle(node).display !== "inline" ? " " : "";
      text += gap + wholeText(node, without) + gap;
    }
  }
  return text;
}

/** What a cell shows: its text, or else its field's content or its icon's name. @param {Element} cell @param {boolean} withActions */
function shownIn(cell, withActions) {
  const text = oneLine(wholeText(cell, withActions ? TEXTLESS : `${TEXTLESS},${ACTIONS}`));
  if (text || !withActions) return text;
  const field = cell.querySelector(FIELDS);
  if (field) return secretKindOf(field) ? "" : contentOf(field);
  const icon = cell.querySelector("img[alt],[role=img],:is(i,svg,span)[title]");
  if (!icon || icon.closest(ACTIONS)) return "";
  return statedName(icon) || oneLine(icon.getAttribute("alt") ?? icon.getAttribute("title"));
}

/** What a card calls one of its values. @param {Element} field @param {Element} card */
function fieldName(field, card) {
  const term = field.closest("dd")?.previousElementSibling;
  if (term?.matches("dt")) return textOf(term).replace(/\s*:$/, "");
  for (let at = field; at !== card && at.parentElement; at = at.parentElement) {
    const stated = ["itemprop", "data-label", "data-field"].map((name) => at.getAttribute(name));
    const mark = [...at.classList]
      .find((name) => !STYLING.test(name))
      ?.split("__")
      .at(-1);
    const name = stated.find(Boolean) ?? (at.matches("h1,h2,h3,h4,h5,h6") ? "title" : mark);
    if (name) return name.replace(/[-_]+/g, " ").replace(/^./, (first) => first.toUpperCase());
    if (at.parentElement.childElementCount > 1) break;
  }
  return field.matches("time") ? "Date" : "Text";
}

/**
 * The outermost parts of a card that have text of their own.
 * @param {Element} part @param {Element} card
 * @returns {Element[]}
 */
function fieldsOf(part, card) {
  const inside = [...renderedChildren(part)];
  if (inside.some((node) => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data))) return [part];
  // A link that a script follows is an action, unless it is the card's title.
  const isTitle = (/** @type {Element} */ each) =>
    each.matches("a") && textOf(each) !== "" && textOf(card).startsWith(textOf(each));
  return inside
    .filter((node) => node instanceof Element)
    .filter((each) => isTitle(each) || !each.matches(`${TEXTLESS},${ACTIONS},dt`))
    .filter((each) => !isUndisplayed(each))
    .flatMap((each) => fieldsOf(each, card));
}

/** @param {Element} card @returns {Cell[]} */
function cardCells(card) {
  const uses = new Map();
  const links = new Set();
  return fieldsOf(card, card).map((field) => {
    const column = fieldName(field, card);
    const kind = `${column} ${column === "Text" ? shapeFor(field) : ""}`;
    uses.set(kind, (uses.get(kind) ?? 0) + 1);
    // A card that is one link gives its address once.
    const link = links.has(linkIn(field)) ? "" : linkIn(field);
    links.add(link);
    return { slot: `${kind} ${uses.get(kind)}`, column, text: shownIn(field, false), link };
  });
}

/** The tag that sets a value apart, whether or not the value is a link. @param {Element} field */
function shapeFor(field) {
  const isWrapped = field.matches("a") && field.parentElement?.childElementCount === 1;
  return (isWrapped ? field.parentElement : field)?.localName;
}

/**
 * Makes the function that gives a row's cells. A cell's `slot` is the same in every row.
 * @param {Element | undefined} first The list's first row.
 * @returns {(row: Element) => Cell[]}
 */
export function cellReader(first) {
  const headings = first ? headingsOf(first) : [];
  if (!headings.length) return (row) => cardCells(row).slice(0, MAX_COLUMNS);
  const hasHeadings = headings.some(Boolean);
  return (row) =>
    gridCellsOf(row)
      .slice(0, MAX_COLUMNS)
      .map((cell, at) => ({
        slot: `${at}`,
        column: headings[at] || "",
        text: shownIn(cell, Boolean(headings[at]) || !hasHeadings),
        link: linkIn(cell),
      }));
}
