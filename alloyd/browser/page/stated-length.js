// What a page says of its list's length.

import { oneLine } from "../../../extension/page/dom.js";
import { PAGE } from "../../../extension/page/paging-words.js";
import { surroundingsOf } from "./paging.js";
import { listed } from "./rows.js";

const OF = "(?:of|out of|von|de|sur|di|van|av|af|z|ze|из|/)";
const COUNT = "(\\d{1,3}(?:[,.' ]\\d{3})+|\\d+)";
const RANGE = new RegExp(
  `${COUNT} ?(?:[-–—]|to|bis|à|a) ?${COUNT} ?(?:\\w+ )?${OF} ?${COUNT}`,
  "gi",
);
const PART = new RegExp(`${COUNT} (?:\\w+ )?${OF} ${COUNT}`, "gi");
const PAGE_OF = new RegExp(`(?:${PAGE}) ?(\\d+) ?${OF} ?${COUNT}`, "i");
const REST = new RegExp(`(?:and|\\+|…|¦) ?${COUNT} (?:more|remaining)(?: \\w+)?[ .…]*(?:¦|$)`, "i");
const TOTAL = new RegExp(
  `(?<!(?:show|showing|to|about|next|last|top|first) |[\\d,.–-])${COUNT} (?:total )?(?:results|entries|records|rows|matches)(?! (?:per|a|each) | ?/| selected)`,
  "i",
);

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

/** How many rows or pages the page says that the list has, or leaves out. Zero where it does not say. */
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
  const stated = { rows: Math.max(0, marked), page: 0, pages: 0, rest: 0 };
  const rows = new Set(listed);
  for (const [far, part] of (first
    ? surroundingsOf(first).slice(0, 7)
    : [document.body]
  ).entries()) {
    const text = oneLine(textOutside(part, rows));
    const [range] = [...text.matchAll(RANGE)].filter(
      (m) => number(m[1]) <= number(m[2]) && number(m[2]) <= number(m[3]),
    );
    const share = [...text.matchAll(PART)].find((m) => number(m[1]) === rows.size && rows.size > 1);
    const page = text.replaceAll("¦ ", "").match(PAGE_OF);
    const total = number(
      range?.[3] ?? (page ? "" : share?.[2]) ?? (first && text.match(TOTAL)?.[1]),
    );
    // Far from the list, "3 more" is about something else.
    const rest = first && far < 3 && part !== document.body && text.match(REST);
    if (rest && !total) return { ...stated, rest: number(rest[1]) };
    if (total || page) {
      return {
        ...stated,
        rows: total || stated.rows,
        page: number(page?.[1]),
        pages: number(page?.[2]),
      };
    }
  }
  return stated;
}
