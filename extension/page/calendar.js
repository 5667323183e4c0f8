// Calendars, known by what they show: the days of a month in order, under that month's name.

import { isUndisplayed, lineOf, oneLine, piecesOf, renderedChildren } from "./dom.js";
import { contentOf } from "./names.js";

const DAYS_IN_ANY_MONTH = 28;
const MAX_CALENDAR_NODES = 6000;

/** @typedef {{month: number, days: Element[], frame: Element}} Month `month` counts from year 0. */

/** @type {Map<string, number> | undefined} */
let monthNames;

/** @param {string} word */
function monthNamed(word) {
  if (!monthNames) {
    monthNames = new Map([["sept", 8]]);
    for (const language of ["en", navigator.language, document.documentElement.lang]) {
      for (const month of /** @type {const} */ (["long", "short"])) {
        if (!/^[a-z]{2,3}(-[a-z]{2})?$/i.test(language)) continue;
        const format = new Intl.DateTimeFormat(language, { month });
        for (let n = 0; n < 12; n++) {
          monthNames.set(
            format
              .format(new Date(2000, n, 1))
              .toLowerCase()
              .replace(".", ""),
            n,
          );
        }
      }
    }
  }
  return monthNames.get(word.toLowerCase());
}

/** The shown texts in a part, in order, with what its lists and inputs hold. @param {Element} part */
function shownTexts(part) {
  /** @type {{text: string, holder: Element}[]} */
  const found = [];
  const visit = (/** @type {Element} */ holder) => {
    for (const node of renderedChildren(holder)) {
      if (found.length > MAX_CALENDAR_NODES) return;
      if (node instanceof Text && node.data.trim())
        found.push({ text: oneLine(node.data), holder });
      if (!(node instanceof Element) || node.matches("script,style,svg") || isUndisplayed(node))
        continue;
      if (node.matches("select,input")) found.push({ text: contentOf(node), holder: node });
      else visit(node);
    }
  };
  visit(part);
  return found;
}

/** Each stretch of cells that counts from 1 to the end of a month. @param {Element} part */
function dayRuns(part) {
  const cells = shownTexts(part).filter(
    ({ text, holder }) =>
      /^\d\d?$/.test(text) &&
      !holder.closest("th,select,input,[role=rowheader],[class*=week-n i],[class*=weekn i]"),
  );
  /** @type {Element[][]} */
  const runs = [];
  for (let start = 0; start < cells.length; start++) {
    const days = [];
    let at = start;
    // One number may stand between two days: that of the week.
    for (let skipped = 0; at < cells.length && skipped < (days.length ? 2 : 1); at++) {
      const isNext = Number(cells[at].text) === days.length + 1;
      skipped = isNext ? 0 : skipped + 1;
      if (isNext) days.push(cells[at].holder);
    }
    if (days.length >= DAYS_IN_ANY_MONTH) runs.push(days);
  }
  return runs;
}

/** The months that a part's captions name, in order. @param {Element} part */
function captionsIn(part) {
  const text = shownTexts(part)
    .filter(
      ({ holder }) =>
        !holder.matches("input[type=text],input:not([type])") || holder.clientWidth < 90,
    )
    .map((each) => each.text)
    .filter(
      (each) =>
        !/^\d\d?$/.test(each) && !/^\D*\d\d?\b\D+\d/.test(each.replace(/^\d\d?[/.]\d{4}$/, "")),
    )
    .join(" ");
  const numbered = [
    ...text.matchAll(/(\d{4}) ?[年년/.-] ?(\d\d?)(?!\d)|(?<!\d)(\d\d?)[/.](\d{4})/g),
  ];
  if (numbered.length)
    return numbered.map((m) => Number(m[1] ?? m[4]) * 12 + Number(m[2] ?? m[3]) - 1);
  const tokens = text.match(/\p{L}+|\d{4}/gu) ?? [];
  const isYear = (/** @type {string | undefined} */ token) => /^\d{4}$/.test(token ?? "");
  return tokens.flatMap((token, at) => {
    const month = monthNamed(token);
    const year = [tokens[at + 1], tokens[at + 2], tokens[at - 1]].find(isYear);
    return month === undefined || !year ? [] : [Number(year) * 12 + month];
  });
}

/** @param {Element} part @returns {Month[]} */
export function monthsIn(part) {
  const runs = dayRuns(part);
  return runs.flatMap((days) => {
    const last = lineOf(/** @type {Element} */ (days.at(-1)));
    const grid = lineOf(days[0]).filter((each) => last.includes(each));
    for (const frame of grid.slice(0, 8)) {
      const captions = [...new Set(captionsIn(frame))];
      if (!captions.length) continue;
      const inside = runs.filter((each) => lineOf(each[0]).includes(frame));
      // While one month slides into the next, there are more grids than captions.
      if (inside.length > captions.length) return [];
      return [
        { month: captions[captions.length - inside.length + inside.indexOf(days)], days, frame },
      ];
    }
    return [];
  });
}

/** The calendar that an element is a day of, and that day as an ISO date. @param {Element} element */
export function dayOf(element) {
  const [first] = element.childElementCount > 4 ? [] : piecesOf(element, 1);
  if (!first || !/^\d\d?$/.test(first.text)) return "";
  for (const part of lineOf(element).slice(1, 7)) {
    const [found] = part.matches("body,html") ? [] : monthsIn(part);
    if (!found) continue;
    const day = Number(first.text);
    // The grid also shows the ends of the months before and after.
    const month = found.month + (found.days.includes(first.holder) ? 0 : day > 15 ? -1 : 1);
    return new Date(Date.UTC(Math.floor(month / 12), month % 12, day)).toISOString().slice(0, 10);
  }
  return "";
}
