// The one description of an element, used by capture and by replay. See domain/targets.py.

import { dayOf } from "./calendar.js";
import { columnOf } from "./columns.js";
import { clipped, closestOf, lineOf, oneLine, piecesOf, textOf } from "./dom.js";
import {
  BOXES,
  CONTROLS,
  familyOf,
  groupOf,
  INPUTS,
  labelElementOf,
  labelOf,
  nameOf,
  roleOf,
  textBeside,
} from "./names.js";
import { directionOf, PAGER } from "./paging-words.js";
import {
  ALIKES_COUNTED,
  alikesOf,
  describeRecord,
  listedShape,
  MENUS,
  placeAmongIcons,
  rankOf,
  recordAround,
} from "./records.js";
import { secretKindOf } from "./typed-secrets.js";

/** @import { Family } from "./names.js" */

const KEPT_ATTRIBUTES =
  /^(id|name|type|href|title|alt|placeholder|autocomplete|data-(test-?id|test|qa|cy|name|action|role))$/;
const MAX_OPTIONS = 60;
export const HEADINGS = "h1,h2,h3,h4,legend,caption,[role=heading]";
const REGIONS = /** @type {const} */ ([
  ["dialog", "dialog,[role=dialog],[role=alertdialog]"],
  ["nav", MENUS],
  ["search", "search,[role=search]"],
  ["form", "form"],
  ["header", "header,[role=banner]"],
  ["footer", "footer,[role=contentinfo]"],
  ["main", "main,[role=main]"],
]);
const OPENERS = "summary,[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded],[role=tab]";
const OPENER_CLASS = /dropdown|submenu|accordion|collaps|expand|hamburger|menu-?(toggle|trigger)/i;
const PAGE_IN_ADDRESS = /[?&/](page|paged|p|start|offset)[=/]\d/i;
const BANNER_WORDS = /cookie|consent|gdpr|newsletter|datenschutz|einwilligung|confidentialit/i;

/** @param {Element} element */
function attributesOf(element) {
  /** @type {Record<string, string>} */
  const kept = {};
  for (const { name, value } of element.attributes) {
    if (value && KEPT_ATTRIBUTES.test(name)) kept[name] = clipped(value, 300);
  }
  if (kept.href && element instanceof HTMLAnchorElement && !/^(#|javascript:)/.test(kept.href)) {
    const local = element.origin === location.origin;
    kept.href = clipped(local ? element.href.slice(element.origin.length) : element.href, 300);
  }
  if (element instanceof HTMLButtonElement && element.form) kept.type = element.type;
  // Only these carry a value that the page wrote. In any other field it is the user's.
  const value = element.matches(`button,${BOXES}`) && element.getAttribute("value");
  if (value) kept.value = clipped(value);
  const icon = element.childElementCount <= 3 && iconOf(element);
  if (icon) kept.icon = clipped(icon, 80);
  return kept;
}

/** All that tells one wordless button from the next. @param {Element} element */
export function iconOf(element) {
  const pictures = ["[data-icon],svg[data-testid]", "use,img", "i,span:empty", "path"];
  const picture = pictures.map((each) => element.querySelector(each)).find(Boolean);
  const marks = ["data-icon", "data-testid", "href", "xlink:href", "src", "d", "class"].map(
    (name) => picture?.getAttribute(name),
  );
  return marks.find(Boolean)?.split(/[/#]/).at(-1)?.slice(0, 80);
}

/** @param {Element[]} line */
export function sectionOf(line) {
  for (const level of line) {
    let before = level.previousElementSibling;
    for (let left = 12; before && left; before = before.previousElementSibling, left--) {
      const heading = [before, ...[...before.children].slice(0, 4)].find((each) =>
        each?.matches(HEADINGS),
      );
      if (heading && (heading === before || !before.matches("section,fieldset,article"))) {
        return textOf(heading);
      }
    }
  }
  return "";
}

/** @param {Element[]} line */
export function pathOf(line) {
  const steps = line.map((level) => {
    let place = 1;
    for (let at = level.previousElementSibling; at; at = at.previousElementSibling) {
      if (at.localName === level.localName) place++;
    }
    return `/${level.localName}[${place}]`;
  });
  return steps.reverse().join("");
}

/** @param {Element[]} line */
function regionOf(line) {
  for (const level of line) {
    const region = REGIONS.find(([, selector]) => level.matches(selector));
    if (region) return region[0];
  }
  return "";
}

/** @param {Element} element */
export function opensSomething(element) {
  if (element.matches(OPENERS)) return true;
  const leads = /^(?!#|javascript:)./.test(element.getAttribute("href") ?? "");
  const isIcon = !element.textContent?.trim() && element.parentElement?.childElementCount === 1;
  const around = isIcon ? element.parentElement?.getAttribute("class") : "";
  const marks = `${element.getAttribute("class")} ${element.getAttribute("data-toggle")} ${around}`;
  return !leads && OPENER_CLASS.test(marks) && !/item|option/.test(marks);
}

/** Whether it brings another page of a list. @param {Element} element @param {string} name */
function turnsPage(element, name) {
  if (closestOf(element, "[rel~=next],[rel~=prev]")) return true;
  if (/^\d+$/.test(name) && PAGE_IN_ADDRESS.test(element.getAttribute("href") ?? "")) {
    return closestOf(element, "td") === null;
  }
  if (directionOf(name)) return true;
  return (
    /^(go to )?page \d+$/i.test(name) ||
    (!/\p{L}{3}/u.test(name) && closestOf(element, PAGER) !== null)
  );
}

/** @param {Element} element */
function isOverlay(element) {
  return (
    element.matches(REGIONS[0][1]) ||
    ["fixed", "sticky"].includes(getComputedStyle(element).position)
  );
}

/** @param {Element[]} line */
export function isInBanner(line) {
  const overlay = line.slice(0, -2).find(isOverlay);
  if (!overlay) return false;
  const marks = `${overlay.id} ${overlay.getAttribute("class")} ${overlay.getAttribute("aria-label")}`;
  return BANNER_WORDS.test(`${marks} ${textOf(overlay)}`);
}

/** @param {Element} element @param {Family} family @param {string} name */
function rivalsOf(element, family, name) {
  const selector = family === "control" || family === "text" ? CONTROLS : INPUTS;
  for (const group of lineOf(element).slice(1, 6)) {
    if (group.childElementCount > 40) break;
    const others = [...group.querySelectorAll(selector)].slice(0, 10);
    const names = others.filter((other) => !other.contains(element)).map(nameOf);
    const rivals = [...new Set(names)].filter((other) => other && other !== name);
    if (rivals.length) return rivals;
  }
  return [];
}

/** What a short list offers, so that a sentence can name another option. @param {Element} element */
function optionsOf(element) {
  if (!(element instanceof HTMLSelectElement) || secretKindOf(element)) return [];
  const offered = [...element.options].filter((option) => option.value && !option.disabled);
  return offered.length > MAX_OPTIONS ? [] : offered.map((option) => oneLine(option.label));
}

function describeFrame() {
  if (window === window.top) return null;
  return { url: location.href, title: clipped(window.frameElement?.getAttribute("title")) };
}

/**
 * @param {Element} element
 * @param {Map<string, Element[]> | null} known Alikes already found in this state of the page.
 * @param {string} shape The shape of a record to look out for.
 */
export function describeElement(element, known = null, shape = "") {
  const line = lineOf(element);
  const family = familyOf(element);
  const label = labelElementOf(element);
  const standIn = label && alikesOf(label, known).length > 1 ? label : element;
  const alikes = label && standIn === element ? [element] : alikesOf(standIn, known);
  const record = element.matches("[role=option]")
    ? undefined
    : recordAround(standIn, alikes, shape);
  const pieces = piecesOf(element, 6).map((piece) => piece.text);
  const name = nameOf(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  return {
    tag: element.localName,
    family,
    role: roleOf(element),
    name,
    parts: pieces.length === 1 && pieces[0] === name ? [] : pieces,
    label: labelOf(element),
    column: columnOf(element, record),
    group: groupOf(element),
    attributes: attributesOf(element),
    classes: [...element.classList].slice(0, 8),
    near: clipped(
      `${textBeside(element, "previousSibling", 4)} ${textBeside(element, "nextSibling", 4)}`,
    ),
    section: sectionOf(line),
    region: regionOf(line),
    path: pathOf(line),
    box: [x + scrollX, y + scrollY, width, height].map(Math.round),
    within: record ? describeRecord(record, standIn, alikes) : null,
    place: placeAmongIcons(element, record),
    frame: describeFrame(),
    alike: Math.max(
      1,
      alikes.slice(0, ALIKES_COUNTED).filter((other) => other.checkVisibility()).length,
    ),
    rank: rankOf(element),
    opens: opensSomething(element),
  };
}

/** An element that the user acts on: with what only the moment of the action can tell. @param {Element} element */
export function describeTarget(element) {
  const mayNameARow = element.matches("a[href]") || familyOf(element) === "text";
  const target = describeElement(element, null, mayNameARow ? listedShape(element) : "");
  return {
    ...target,
    rivals: rivalsOf(element, target.family, target.name),
    banner: isInBanner(lineOf(element)),
    options: optionsOf(element),
    day: dayOf(element),
    pages: turnsPage(element, target.name),
  };
}

/** @typedef {ReturnType<typeof describeTarget>} PageTarget */
