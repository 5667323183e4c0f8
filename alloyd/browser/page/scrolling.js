// Scrolling through a list that draws, or loads, only the rows in view.

import { lineOf } from "../../../extension/page/dom.js";
import { offered } from "./candidates.js";

/** The nearest part around an element that scrolls up and down. @param {Element} element */
export function scrollerOf(element) {
  const scrolls = (/** @type {Element} */ part) =>
    part.scrollHeight > part.clientHeight + 8 &&
    part.clientHeight > 0 &&
    (part === document.scrollingElement ||
      /auto|scroll|hidden/.test(getComputedStyle(part).overflowY));
  return (
    lineOf(element)
      .slice(1)
      .find((part) => part !== document.body && scrolls(part)) ?? null
  );
}

/**
 * Scrolls back to the top, or on by most of a screen.
 * @param {Element} scroller @param {boolean} toTop
 * @returns {boolean} whether it moved
 */
export function scrollOn(scroller, toTop) {
  const before = scroller.scrollTop;
  const top = toTop ? 0 : before + scroller.clientHeight * 0.9;
  scroller.scrollTo({ top, behavior: "instant" });
  return Math.abs(scroller.scrollTop - before) >= 1;
}

/** Scrolls the list that an offered element is in. @param {{index: number, toTop: boolean}} how */
export function scrollList({ index, toTop }) {
  const scroller = offered[index] && scrollerOf(offered[index]);
  return scroller ? scrollOn(scroller, toTop) : false;
}
