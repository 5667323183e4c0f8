// What an agent may choose from. What a field holds is never reported, only whether it is empty.

import { queryAll, TEXTLESS } from "../../../extension/page/dom.js";
import {
  CONTROLS,
  contentOf,
  EDITORS,
  familyOf,
  INPUTS,
  isTicked,
} from "../../../extension/page/names.js";
import { describeTarget } from "../../../extension/page/target.js";
import { secretKindOf } from "../../../extension/page/typed-secrets.js";
import { isWithinReach, wordsOn } from "./candidates.js";
import { optionsOf } from "./fields.js";

const MAX_OUTLINED = 60;
const MAX_WEIGHED = 3000;
const MAX_OUTLINED_OPTIONS = 300;

/** @param {Element} element */
function isReadable(element) {
  const hasOwnText = [...element.childNodes].some(
    (node) => node instanceof Text && node.data.trim(),
  );
  const isChrome = element.closest(`${CONTROLS},${TEXTLESS},label,th,dt,nav,footer`);
  return hasOwnText && !isChrome && !element.querySelector(EDITORS);
}

/** Those that share most words with the task, in page order. @param {Element[]} pool @param {string[]} words */
function likeliest(pool, words) {
  const shown = pool.slice(0, MAX_WEIGHED).filter(isWithinReach);
  const weights = new Map(
    shown.map((each) => {
      const own = wordsOn(each);
      return [each, words.filter((word) => own.has(word)).length + Number(each.matches(INPUTS))];
    }),
  );
  const ranked = shown.toSorted((a, b) => Number(weights.get(b)) - Number(weights.get(a)));
  const kept = new Set(ranked.slice(0, MAX_OUTLINED));
  return shown.filter((each) => kept.has(each));
}

/** @param {{words: string[], texts: boolean}} wanted */
export function outline({ words, texts }) {
  const controls = likeliest(queryAll(`${CONTROLS},${INPUTS}`), words);
  const readable = texts ? likeliest(queryAll("body *, :host *").filter(isReadable), words) : [];
  return [...controls, ...readable].map((element, index) => ({
    ...describeTarget(element),
    index,
    enabled: !element.matches(":disabled,[aria-disabled=true],[readonly]"),
    secret: secretKindOf(element),
    filled: familyOf(element) === "box" ? isTicked(element) : contentOf(element) !== "",
    options:
      element instanceof HTMLSelectElement
        ? optionsOf(element).filter(Boolean).slice(0, MAX_OUTLINED_OPTIONS)
        : [],
  }));
}
