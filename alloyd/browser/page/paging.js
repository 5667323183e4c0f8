// The way to the rest of a list, and what the page says of the list's length.

import {
  closestOf,
  isShown,
  lineOf,
  oneLine,
  queryAll,
  textOf,
} from "../../../extension/page/dom.js";
import { BUTTONS, nameOf } from "../../../extension/page/names.js";
import { iconOf, PAGER } from "../../../extension/page/target.js";
import { offered, setOffered } from "./candidates.js";
import { listed } from "./rows.js";
import { scrollerOf, scrollOn } from "./scrolling.js";

const CONTROLS = `a[href],a[onclick],${BUTTONS},[role=link],[onclick]`;
const DISABLED = ":disabled,[aria-disabled=true],.disabled,[class*=-disabled]";
const SENDS_FORM = "form[method=post i] :is(button:not([type=button]),[type=submit])";
const NOUN = "( (\\d+|page|pages|posts|entries|results|items|rows|seite))*";
const NEXT = new RegExp(
  `^(go to |show )?(the )?(next|older|forward|weiter|vor|nächste|ältere|(page )?suivante?|(página )?siguiente|(pagina )?successiv[ao]|avanti|próxim[ao]|volgende|nästa|neste|næste|następna|далее|次へ|下一页|다음)${NOUN}$`,
);
const MORE =
  /^((load|show|see|view|fetch|get)( \d+)? (more|older|next)\b.*|more( results| items| posts| rows)?|(mehr|weitere) (laden|anzeigen)|(voir|afficher|charger) plus|(ver|cargar|mostrar) más|meer laden)$/;
const ARROW =
  /^([›>→❯▶►▸⟩〉➔➜⇨]|chevron.right|navigate.next|arrow.(forward|right)|keyboard.arrow.right)$/;
const MARKED_NEXT = /next|forward|(chevron|arrow|angle|caret)[-_ ]?right|right[-_ ]?arrow/i;
const MARKED_OTHERWISE = /last|double|angles|chevrons|carousel|slick|swiper|slide|month|year/i;
const OF = "(?:of|out of|von|de|sur|di|van|av|/)";
const COUNT = "(\\d{1,3}(?:[,.' ]\\d{3})+|\\d+)";
const RANGE = new RegExp(
  `${COUNT} ?(?:[-–—]|to|bis|à|a) ?${COUNT} ?(?:\\w+ )?${OF} ?${COUNT}`,
  "gi",
);
const PART = new RegExp(`${COUNT} (?:\\w+ )?${OF} ${COUNT}`, "gi");
const PAGE = new RegExp(`(?:page|seite|p[aá]gina) ?(\\d+) ?${OF} ?${COUNT}`, "i");
const TOTAL = new RegExp(
  `(?<!(?:show|showing|to|about|next|last|top|first) |[\\d,.–-])${COUNT} (?:total )?(?:results|entries|records|rows|matches)(?! (?:per|a|each) | ?/| selected)`,
  "i",
);

/** A control's wording, without the arrows and counts around it. @param {string | null} text */
function wordingOf(text) {
  return oneLine(text?.replace(/\(.*\)|[^\p{L}\p{N} ]/gu, " ")).toLowerCase();
}

/** @param {Element} control */
function marksOf(control) {
  const marks = ["class", "id", "data-testid", "data-action"].flatMap((name) =>
    [control, control.closest("li")].map((each) => each?.getAttribute(name)),
  );
  return `${marks.join(" ")} ${iconOf(control)} ${control.querySelector("svg")?.classList}`;
}

/** The smallest part around a control that holds another control, or some text. @param {Element} control */
function groupAround(control) {
  const holdsMore = (/** @type {Element} */ part) =>
    part.querySelectorAll(CONTROLS).length > 1 || textOf(part) !== textOf(control);
  return lineOf(control).slice(1, 4).find(holdsMore) ?? control;
}

/** Whether it is the number after the one that stands out in a row of page numbers. @param {Element} control */
function isNextNumber(control) {
  const number = Number(textOf(control).match(/^\d+$/)?.[0]);
  if (!(number > 1)) return false;
  const group = groupAround(control);
  const numbered = [...group.querySelectorAll(CONTROLS)].filter((e) => /^\d+$/.test(textOf(e)));
  const before = numbered.find((each) => textOf(each) === `${number - 1}`);
  if (!before) {
    // The current page is often plain text. A gap, as in "1 2 … 9", leaves no such text.
    const walker = document.createTreeWalker(group, NodeFilter.SHOW_TEXT);
    const alone = new RegExp(`^\\W*(page )?${number - 1}\\W*$`, "i");
    while (walker.nextNode()) if (alone.test(walker.currentNode.textContent ?? "")) return true;
    return false;
  }
  const marked =
    "[aria-current]:not([aria-current=false]),[class*=active i],[class*=current i],[class*=selected i],:disabled";
  const isMarked = (/** @type {Element} */ each) =>
    each.matches(marked) || (each.parentElement !== group && !!each.parentElement?.matches(marked));
  if (numbered.some(isMarked) && !numbered.every(isMarked)) return isMarked(before);
  const lookOf = (/** @type {Element} */ each) => {
    const { fontWeight, color, backgroundColor } = getComputedStyle(each);
    return `${fontWeight} ${color} ${backgroundColor} ${each.childElementCount}`;
  };
  const isHere = (/** @type {Element} */ each) => "href" in each && each.href === location.href;
  if (numbered.some(isHere)) return isHere(before) && !isHere(control);
  // With nothing to mark a page, the count of turns tells which it is.
  const odd = numbered.filter((e) => numbered.filter((o) => lookOf(o) === lookOf(e)).length === 1);
  return odd.length === 1 ? odd[0] === before : number === pageNumber + 1;
}

/** Whether it links to this address with its page number one higher, or its offset one page on. @param {Element} control */
function linksOnward(control) {
  if (!(control instanceof HTMLAnchorElement) || control.pathname !== location.pathname)
    return false;
  const here = new URLSearchParams(location.search);
  return [...new URLSearchParams(control.search)].some(([name, value]) =>
    /^(p|pg|page|paged|seite)$/i.test(name)
      ? here.has(name)
        ? Number(value) === Number(here.get(name)) + 1
        : value === "2"
      : /^(offset|start|skip|from)$/i.test(name) &&
        Number(value) === Number(here.get(name)) + listed.length,
  );
}

/** Whether it stands where "next" does among wordless controls: ‹ › or « ‹ › ». @param {Element} control */
function standsAsNext(control) {
  const group = groupAround(control);
  const icons = [...group.querySelectorAll(CONTROLS)].filter((each) => !nameOf(each));
  const isBeside = control.matches(`:is(${PAGER}) *`) || /\d/.test(textOf(group));
  const sizes = icons.map((each) => each.querySelector("path,polyline"));
  const areArrows = sizes.every((each) => {
    const box = each instanceof SVGGraphicsElement && each.getBBox();
    return box && box.height > box.width * 1.3;
  });
  const isUnmarked = !/prev|left|back|trash|delete|remove|close/i.test(marksOf(control));
  return (
    (isBeside || areArrows) &&
    isUnmarked &&
    icons.length <= 4 &&
    icons[icons.length >> 1] === control
  );
}

/** @param {Element} control @param {(wording: string) => boolean} test */
function isWorded(control, test) {
  return [nameOf(control), textOf(control), control.getAttribute("title")]
    .map(wordingOf)
    .some(test);
}

const isWordless = (/** @type {Element} */ each) => !/[\p{L}\p{N}]/u.test(nameOf(each));

/** Signs that a control brings the next rows, strongest first. A guess may be something else.
 * @type {{test: (control: Element) => boolean, isGuess?: boolean}[]} */
const SIGNS = [
  { test: (each) => each.matches("[rel~=next]") },
  { test: (each) => isWorded(each, (wording) => NEXT.test(wording)) },
  { test: isNextNumber },
  {
    test: (each) =>
      isWorded(each, (w) => MORE.test(w) && !/filter|option|detail|info/.test(w) && w !== "more"),
  },
  { test: linksOnward },
  { test: (each) => ARROW.test(textOf(each)), isGuess: true },
  {
    test: (each) =>
      isWordless(each) && MARKED_NEXT.test(marksOf(each)) && !MARKED_OTHERWISE.test(marksOf(each)),
    isGuess: true,
  },
  {
    test: (each) =>
      /^(»|>>)$/.test(textOf(each)) && !/[›>→]/.test(textOf(groupAround(each)).replace(">>", "")),
    isGuess: true,
  },
  {
    test: (each) => isWorded(each, (w) => w === "more") && !each.matches("[aria-haspopup],nav *"),
    isGuess: true,
  },
  { test: (each) => !nameOf(each) && standsAsNext(each), isGuess: true },
];
let pageNumber = 1;

/** The parts around a list, inside out, short of one that holds another table. @param {Element} row */
function surroundingsOf(row) {
  const isOther = (/** @type {Element} */ grid) =>
    !grid.contains(row) &&
    !row.contains(grid) &&
    isShown(grid) &&
    grid.querySelectorAll("tr:has(td + td),[role=row]").length > 2;
  const line = lineOf(row).slice(1);
  const shared = line.findIndex((part) =>
    [...part.querySelectorAll("table,[role=grid]")].some(isOther),
  );
  return shared < 0 ? line : line.slice(0, shared);
}

/** The control that brings more rows, from the nearest part around them that has one. @param {Element[]} rows */
function wayOn(rows) {
  const own = new Set(rows);
  const anchor = rows.at(-1) ?? document.body;
  const line = lineOf(anchor);
  const controls = queryAll(CONTROLS).filter(
    (each) =>
      !lineOf(each).some((part) => own.has(part)) &&
      isShown(each) &&
      !each.matches(`${SENDS_FORM},summary,thead *,[aria-haspopup]:not([aria-haspopup=false])`),
  );
  const distance = (/** @type {Element} */ control) => {
    const theirs = new Set(lineOf(control));
    return line.findIndex((part) => theirs.has(part));
  };
  // A control that is nearer to another table than to this list belongs to that table.
  const reach = surroundingsOf(anchor).length;
  const isOurs = (/** @type {Element} */ control) => {
    if (distance(control) <= reach) return true;
    const before = [...document.querySelectorAll("table,[role=grid]"), anchor].filter(
      (each) => each.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING,
    );
    return (
      before.every(
        (each) =>
          !(anchor.compareDocumentPosition(each) & 4) || anchor.contains(each) || !isShown(each),
      ) && before.includes(anchor)
    );
  };
  const found = SIGNS.flatMap(({ test, isGuess = false }) =>
    controls.filter((each) => test(each) && isOurs(each)).map((control) => ({ control, isGuess })),
  );
  const [best] = found.toSorted(
    (one, other) =>
      Number(one.isGuess) - Number(other.isGuess) ||
      distance(one.control) - distance(other.control),
  );
  // A disabled "next" says that this is the last page, whatever else looks like a way on.
  const isOff =
    best &&
    lineOf(best.control)
      .slice(0, 2)
      .some((each) => each.matches(DISABLED));
  return isOff ? undefined : best;
}

/**
 * Offers the way to the rows after those last read, as candidate 0.
 * @param {number} page The number of the page that shows, by the count of turns.
 * @returns {"sure" | "guess" | null}
 */
export function nextRows(page) {
  pageNumber = page;
  const way = wayOn(listed);
  setOffered(way ? [way.control] : []);
  return way ? (way.isGuess ? "guess" : "sure") : null;
}

/** The same for a search among the offered elements. @returns {boolean} whether there is a way on */
export function nextPage() {
  const rows = offered.flatMap((each) => closestOf(each, "tr,[role=row],article") ?? []);
  const way = wayOn(rows.filter((row) => !row.querySelector(PAGER)));
  const isPager = (/** @type {Element} */ each) =>
    each.matches(`a[href],:is(${PAGER}) *`) ||
    /\d/.test(textOf(groupAround(each))) ||
    ARROW.test(textOf(each));
  const isSafe = way !== undefined && (!way.isGuess || isPager(way.control));
  setOffered(isSafe ? [way.control] : []);
  return isSafe;
}

/** Scrolls to the top, or else past the rows last read. @param {boolean} toTop @returns {boolean} whether it moved */
export function scrollRows(toTop) {
  const last = listed.at(-1);
  const scroller = last && scrollerOf(last);
  if (!scroller) return false;
  if (toTop) return scrollOn(scroller, true);
  const before = last.getBoundingClientRect().top;
  last.scrollIntoView({ block: "start", behavior: "instant" });
  return before - last.getBoundingClientRect().top >= 1 || scrollOn(scroller, false);
}

/** @param {Element} part @param {Set<Element>} rows @returns {string} */
function textOutside(part, rows) {
  return [...part.childNodes]
    .map((node) => {
      if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
      if (node instanceof HTMLInputElement && node.matches("[type=number],[type=text]"))
        return node.value;
      if (node instanceof HTMLSelectElement) return /^\d+$/.test(node.value) ? node.value : "¦";
      if (rows.has(node) || node.matches("script,style") || !node.checkVisibility()) return "";
      const inside = textOutside(node, rows);
      return getComputedStyle(node).display === "inline" && !node.matches("a")
        ? ` ${inside} `
        : ` ¦ ${inside} ¦ `;
    })
    .join("");
}

/** How many rows or pages the page says that the list has. Zero where it does not say. */
export function statedLength() {
  const number = (/** @type {string | null | undefined} */ text) =>
    Number(text?.replace(/[,.' ]/g, "")) || 0;
  const first = listed[0];
  const grid = first?.closest("[aria-rowcount]");
  const headings =
    grid?.querySelectorAll(":is(tr,[role=row]):has([role=columnheader]),thead tr,tfoot tr")
      .length ?? 0;
  const marked = grid
    ? number(grid.getAttribute("aria-rowcount")) - headings
    : number(first?.getAttribute("aria-setsize"));
  const stated = { rows: Math.max(0, marked), page: 0, pages: 0 };
  const rows = new Set(listed);
  for (const part of first ? surroundingsOf(first).slice(0, 7) : [document.body]) {
    const text = oneLine(textOutside(part, rows));
    const [range] = [...text.matchAll(RANGE)].filter(
      (m) => number(m[1]) <= number(m[2]) && number(m[2]) <= number(m[3]),
    );
    const share = [...text.matchAll(PART)].find((m) => number(m[1]) === rows.size && rows.size > 1);
    const page = text.replaceAll("¦ ", "").match(PAGE);
    const total = number(
      range?.[3] ?? (page ? "" : share?.[2]) ?? (first && text.match(TOTAL)?.[1]),
    );
    if (total || page) {
      return { rows: total || stated.rows, page: number(page?.[1]), pages: number(page?.[2]) };
    }
  }
  return stated;
}
