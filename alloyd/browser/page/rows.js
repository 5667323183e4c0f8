// The rows of the list in which a demonstrated element stood.

import { columnOf, GRID_ROWS, gridCellsOf } from "../../../extension/page/columns.js";
import {
  closestOf,
  isShown,
  lineOf,
  piecesOf,
  queryAll,
  textOf,
} from "../../../extension/page/dom.js";
import { nameOf } from "../../../extension/page/names.js";
import { PAGER } from "../../../extension/page/paging-words.js";
import { cellsOf, MAX_CELLS, MENUS, ROWS, shapeOf } from "../../../extension/page/records.js";
import { pathOf, sectionOf } from "../../../extension/page/target.js";
import { isWithinReach } from "./candidates.js";
import { cellReader, linkIn } from "./cells.js";

const GRIDS = "table,[role=grid],[role=table],[role=treegrid]";

/**
 * @typedef {object} Like The demonstrated element.
 * @property {string} tag
 * @property {string} path
 * @property {string} column
 * @property {string} section
 * @property {string[]} classes
 * @property {string} shape That of its row.
 * @property {{column?: string, part?: number, cell?: number}} key Where the row's name stood.
 * If nothing is given, it was the element's own name.
 */

/** The rows that were last read, in page order. @type {Element[]} */
export let listed = [];
/** @type {(string | null)[]} */
let listedTexts = [];
let readingId = "";

/** A path's tags, without their places. @param {string} path */
function outlineOf(path) {
  return path.replace(/\[\d+\]/g, "");
}

/** @param {Element} element */
function tagsOf(element) {
  return lineOf(element).reduce((tags, level) => `/${level.localName}${tags}`, "");
}

/** A test for a table's column, which looks up each heading once. @param {string} column */
function isUnder(column) {
  /** @type {Map<Element | null, boolean[]>} */
  const known = new Map();
  return (/** @type {Element} */ element) => {
    const cell = element.closest("td,th");
    if (!(cell instanceof HTMLTableCellElement)) return columnOf(element) === column;
    const part = cell.closest("tbody,thead,tfoot");
    const places = known.get(part) ?? [];
    // A heading has no column itself, so it tells nothing of the cells below it.
    const fits = places[cell.cellIndex] ?? columnOf(element) === column;
    if (cell.localName === "td") places[cell.cellIndex] = fits;
    known.set(part, places);
    return fits;
  };
}

/** Elements built like the demonstrated one, by the strictest test that any passes. @param {Like} like */
function alikesFor({ tag, path, column, classes }) {
  const outline = outlineOf(path);
  const tail = `/${outline.split("/").slice(-3).join("/")}`;
  const all = queryAll(CSS.escape(tag));
  const isMarked = (/** @type {Element} */ each) =>
    classes.slice(0, 1).every((name) => each.classList.contains(name));
  // In a table the heading decides, so that another page's table is never taken for the list.
  /** @type {((each: Element) => boolean)[]} */
  const tests =
    column && /\/t[dh]\b/.test(outline)
      ? [isUnder(column)]
      : [
          (each) => isMarked(each) && tagsOf(each) === outline,
          (each) => isMarked(each) && tagsOf(each).endsWith(tail),
        ];
  for (const test of tests) {
    const found = all.filter(
      (each) => test(each) && isWithinReach(each) && !closestOf(each, `${MENUS},${PAGER}`),
    );
    if (found.length) return found;
  }
  return [];
}

/** @param {Element} element @param {string} shape */
function rowAround(element, shape) {
  const [tag = "", ...marks] = shape.split(".");
  const line = lineOf(element);
  const isOwn = (/** @type {Element} */ part) =>
    part.localName === tag &&
    (part.matches(ROWS) ||
      (marks[0] ? part.classList.contains(marks.join(".")) : piecesOf(part, 2).length > 1));
  return line.find(isOwn) ?? line.slice(0, 4).find((part) => part.matches(ROWS)) ?? element;
}

/** Of several tables with the same heading, the rows of the demonstrated one. @param {Element[]} found @param {Like} like */
function inOneGrid(found, { path, section }) {
  const grids = [...new Set(found.map((each) => each.closest(GRIDS)))];
  if (grids.length < 2 || grids.includes(null)) return found;
  const fitness = (/** @type {Element | null} */ grid) => {
    const line = grid ? lineOf(grid) : [];
    return 2 * Number(sectionOf(line) === section) + Number(path.startsWith(pathOf(line)));
  };
  const [best] = grids.toSorted((one, other) => fitness(other) - fitness(one));
  return found.filter((each) => each.closest(GRIDS) === best);
}

/** @param {Element} row */
function isHeadingOrTotal(row) {
  if (row.matches("thead > *,tfoot > *") || row.querySelector("[role=columnheader]")) return true;
  if (row.matches("tr")) return !row.querySelector("td") && !row.previousElementSibling;
  return !row.previousElementSibling && /\bhead(er|ing)?\b/i.test(row.getAttribute("class") ?? "");
}

/** Each row with its counterpart of the demonstrated element. A row may lack one. @param {Like} like */
function rowsLike(like) {
  /** @type {Map<Element, Element | undefined>} */
  const found = new Map();
  const place = Number(like.path.match(/(\d+)\]$/)?.[1]);
  const isInPlace = (/** @type {Element} */ each) =>
    each.parentElement?.querySelector(
      `:scope > ${CSS.escape(like.tag)}:nth-of-type(${place || 1})`,
    ) === each;
  for (const each of inOneGrid(alikesFor(like), like)) {
    const row = rowAround(each, like.shape);
    const first = found.get(row);
    if (!first || (!isInPlace(first) && isInPlace(each))) found.set(row, each);
  }
  const models = new Map([...found.keys()].map((row) => [row.parentNode, row]));
  return [...models].flatMap(([parent, model]) => {
    const width = gridCellsOf(model).length;
    const isPeer = (/** @type {Element} */ row) =>
      model.matches(GRID_ROWS)
        ? row.matches(GRID_ROWS) && gridCellsOf(row).length === width
        : shapeOf(row) === shapeOf(model) && (row.matches("article") || row.classList.length > 0);
    return [...(parent?.children ?? [])]
      .filter((row) => found.has(row) || (isPeer(row) && isShown(row)))
      .filter((row) => !isHeadingOrTotal(row))
      .map((row) => ({ row, element: found.get(row) }));
  });
}

/**
 * The list as it is drawn now. A reader that gives the id of the last reading is sent only the rows
 * after the first `kept`, which have not changed, so a growing list is read once.
 * @param {{like: Like, after: string}} asked
 */
export function rows({ like, after }) {
  let found = rowsLike(like);
  // A windowed grid reuses its elements, and so draws them out of order.
  if (found[0] && getComputedStyle(found[0].row).position === "absolute") {
    found = found.toSorted(
      (one, other) => one.row.getBoundingClientRect().top - other.row.getBoundingClientRect().top,
    );
  }
  const texts = found.map(({ row }) => row.textContent);
  const changed = found.findIndex(
    ({ row }, at) => after !== readingId || row !== listed[at] || texts[at] !== listedTexts[at],
  );
  const kept = changed < 0 ? found.length : changed;
  [listed, listedTexts, readingId] = [found.map(({ row }) => row), texts, `${Math.random()}`];
  const cellsIn = cellReader(listed[0]);
  const described = found.slice(kept).map(({ row, element }) => {
    const pieces = cellsOf(row).slice(0, MAX_CELLS);
    const cells = cellsIn(row);
    const naming = namingPiece(like.key, row, element, pieces) ?? pieces[0];
    return {
      key: naming?.text ?? "",
      link: naming ? linkIn(naming.holder) : "",
      texts: pieces.map(({ text }) => text),
      cells,
    };
  });
  return { id: readingId, kept, rows: described };
}

/**
 * What stands where the demonstrated row's name did.
 * @param {Like["key"]} key @param {Element} row @param {Element | undefined} element
 * @param {{text: string, holder: Element}[]} pieces
 */
function namingPiece({ column, part, cell }, row, element, pieces) {
  const under = column && pieces.find(({ holder }) => columnOf(holder, row) === column);
  if (under) return under;
  if (cell !== undefined || !element) return pieces[cell ?? 0];
  const text = nameOf(element) || textOf(element);
  return (part !== undefined && piecesOf(element, 6)[part]) || { text, holder: element };
}
