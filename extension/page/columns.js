// The headings of a list's columns, in a table or in a grid that is drawn with other tags.

import { isUndisplayed, lineOf, textOf } from "./dom.js";
import { BUTTONS } from "./names.js";

export const GRID_ROWS = "tr,[role=row]";
const CELL_ROLES = "[role=cell],[role=gridcell],[role=rowheader],[role=columnheader]";

/** @param {Element} row @returns {Element[]} */
export function gridCellsOf(row) {
  const stated = row.matches("tr") ? [] : [...row.querySelectorAll(CELL_ROLES)];
  return (stated.length ? stated : [...row.children]).filter((each) => !isUndisplayed(each));
}

/** The cells of the row that heads the table around an element. @param {Element} element */
function tableHeadings(element) {
  const table = element.closest("table");
  if (!table) return [];
  // Beside its headings, a table's head may have a row of groups or of filters.
  const worded = (/** @type {Element} */ row) =>
    [...row.children].filter((each) => each.textContent?.trim()).length;
  const [own] = [...(table.tHead?.rows ?? [])].sort((one, other) => worded(other) - worded(one));
  const [first, second] = [table.rows[0], table.rows[1]];
  const isHeading =
    first?.querySelector("th ~ th") || (!first?.querySelector("td") && second?.cells.length === 1);
  // A table whose body scrolls often has its headings in a table of their own.
  const apart = () =>
    [...(table.parentElement?.parentElement?.getElementsByTagName("table") ?? [])].find(
      (each) => each.rows[0] && !each.querySelector("tbody td,:scope > tr > td"),
    )?.rows[0];
  return [...((own ?? (isHeading ? first : apart()))?.children ?? [])];
}

/** The cells that head a grid with no table's tags. @param {Element} row */
function gridHeadings(row) {
  const stated = row
    .closest("[role=grid],[role=table],[role=treegrid]")
    ?.querySelectorAll("[role=columnheader]");
  if (stated?.length) return [...stated];
  const firsts = lineOf(row)
    .slice(1, 5)
    .map((part) => part.firstElementChild);
  const controls = `a[href],${BUTTONS},input`;
  /** It says that it is a header, or is the one line that has none of the rows' controls. @param {Element} each */
  const isHeader = (each) =>
    /head/i.test(`${each.localName} ${each.getAttribute("class")}`) ||
    (each.parentElement === row.parentElement &&
      row.querySelector(controls) &&
      !each.querySelector(controls));
  const header = firsts.find((each) => each && !each.contains(row) && isHeader(each));
  for (let line = header; line; line = line.firstElementChild) {
    if (line.childElementCount > 1)
      return line.childElementCount === row.childElementCount ? [...line.children] : [];
  }
  return [];
}

/** The text of the lowest heading that is drawn above an element. @param {Element} element @param {Element[]} headings */
function headingAbove(element, headings) {
  const { left, right } = element.getBoundingClientRect();
  const inside = Math.min(left + 4, (left + right) / 2);
  const above = headings.findLast((each) => {
    const box = each.getBoundingClientRect();
    return box.left <= inside && inside < box.right && textOf(each);
  });
  return above && !above.contains(element) ? textOf(above) : "";
}

/** The heading of an element's column. @param {Element} holder @param {Element} [record] */
export function columnOf(holder, record) {
  const cell = holder.closest("td,th");
  const heading = cell instanceof HTMLTableCellElement && tableHeadings(cell)[cell.cellIndex];
  if (heading) return heading === cell ? "" : textOf(heading);
  const row = holder.closest("[role=row]") ?? record;
  return row && row !== holder ? headingAbove(holder, gridHeadings(row)) : "";
}

/** The heading of each of a row's cells, or none at all if it is no grid. @param {Element} row */
export function headingsOf(row) {
  const [cells, isGrid] = [gridCellsOf(row), row.matches(GRID_ROWS)];
  const own = row.matches("tr") ? tableHeadings(row) : [];
  const headings = (own.length ? own : gridHeadings(row)).filter((each) => !isUndisplayed(each));
  if (isGrid && headings.length === cells.length) return headings.map(textOf);
  const named = cells.map((cell) => headingAbove(cell, headings));
  return new Set(named).size > 1 || (isGrid && cells.length > 1) ? named : [];
}
