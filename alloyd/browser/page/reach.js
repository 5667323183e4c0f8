// Ways to an element that is behind a closed menu, tab or section, or under an overlay.

import { isShown, lineOf, queryAll, rootOf } from "../../../extension/page/dom.js";
import { BUTTONS, CONTROLS, nameOf } from "../../../extension/page/names.js";
import { isInBanner, opensSomething } from "../../../extension/page/target.js";
import { isWithinReach, offered, setOffered, wordsOn } from "./candidates.js";

const CLOSED =
  "[aria-expanded=false],[role=tab]:not([aria-selected=true]),details:not([open]) > summary";
const DECLINING =
  /^(reject|decline|refuse|deny|no,? thanks|not now|maybe later|close|dismiss|got it|[×✕✖x]$)|necessary|essential|ablehnen|notwendig|schließen|refuser|fermer|rechazar|cerrar/i;

/** @type {WeakSet<Element>} */
let triedOpeners = new WeakSet();

/** It could not send a form or leave the page. @param {Element} element */
function isHarmless(element) {
  const sends = element instanceof HTMLButtonElement && element.form && element.type === "submit";
  const href = element.closest("a")?.getAttribute("href") ?? "#";
  return !sends && /^(#|javascript:)/.test(href) && !element.matches("input,select,textarea");
}

/** The controls that say they show this part. @param {Element} part @returns {Element[]} */
function statedOpeners(part) {
  const root = rootOf(part);
  const id = CSS.escape(part.id);
  const pointing = `[aria-controls~="${id}"],[href="#${id}"],[data-target="#${id}"],[data-bs-target="#${id}"]`;
  const tab = part.matches("[role=tabpanel]") && part.getAttribute("aria-labelledby");
  return [
    ...(part.matches("details:not([open])") ? part.querySelectorAll(":scope > summary") : []),
    ...(id ? root.querySelectorAll(pointing) : []),
    ...(tab ? root.querySelectorAll(`#${CSS.escape(tab)}`) : []),
  ].filter((each) => !each.matches("[aria-expanded=true]"));
}

/** @param {Element} element @returns {{element: Element, hover: boolean}[]} */
function waysTo(element) {
  const line = lineOf(element);
  const edge = line.findLastIndex((each, place) => place < line.length - 2 && !isWithinReach(each));
  const around = line
    .slice(edge + 1, edge + 4)
    .filter((each) => !each.matches("body,html,main,form"));
  const nearby = around.flatMap((each) =>
    [...each.querySelectorAll(`${CONTROLS},[class*=toggle]`)].slice(0, 8),
  );
  const clicks = [...line.toReversed().flatMap(statedOpeners), ...nearby.filter(opensSomething)];
  const [stated] = clicks.filter((each) => !isShown(each) && !each.contains(element));
  return [
    ...clicks.filter(isHarmless).map((each) => ({ element: each, hover: false })),
    ...around.slice(0, 1).map((each) => ({ element: each, hover: true })),
    ...(stated && lineOf(stated).length < line.length ? waysTo(stated) : []),
  ];
}

/**
 * Offers the next thing to try, as candidate 0.
 * @param {{index: number | null, words: string[], afresh: boolean}} sought
 *   Without an index the element is not in the page yet, so any closed part may hold it.
 */
export function nextOpener({ index, words, afresh }) {
  if (afresh) triedOpeners = new WeakSet();
  const hidden = index === null ? undefined : offered[index];
  /** @param {Element} element */
  const kinship = (element) =>
    words.filter((word) => wordsOn(element).has(word)).length +
    Number(/more|action|menu|advanced/i.test(nameOf(element)));
  const closed = queryAll(CLOSED)
    .filter((each) => isHarmless(each) && !each.matches("[role=combobox]"))
    .slice(0, 200)
    .toSorted((one, other) => kinship(other) - kinship(one));
  const ways = hidden ? waysTo(hidden) : closed.map((element) => ({ element, hover: false }));
  const way = ways.find(({ element }) => isWithinReach(element) && !triedOpeners.has(element));
  if (!way) return null;
  triedOpeners.add(way.element);
  setOffered([way.element]);
  return { name: nameOf(way.element), hover: way.hover };
}

/** The button that turns down the banner over an element. It never accepts. @param {Element} element */
export function decliner(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const top = document.elementFromPoint(x + width / 2, y + height / 2);
  const overlays = [...(top ? lineOf(top) : []), ...queryAll("dialog[open],[role=dialog]")];
  const banners = overlays.filter((each) => !each.contains(element) && isInBanner(lineOf(each)));
  const buttons = banners.flatMap((each) => [...each.querySelectorAll(`${BUTTONS},a`)]);
  return buttons.find((each) => isShown(each) && DECLINING.test(nameOf(each))) ?? null;
}
