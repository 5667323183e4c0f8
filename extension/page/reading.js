// A value read from the page, which can tell whether the page has changed since.

import { withShadowsNoted } from "./dom.js";

/** @template T */
export class Reading {
  #at = performance.now();
  #isCurrent = true;
  #observer;

  /**
   * @param {() => T} read
   * @param {MutationObserverInit} changes Those that outdate it, also in shadow roots that it read.
   * @param {() => void} [onChange]
   */
  constructor(read, changes, onChange) {
    this.#observer = new MutationObserver(() => {
      this.drop();
      onChange?.();
    });
    const observe = (/** @type {Node} */ root) => this.#observer.observe(root, changes);
    observe(document);
    this.value = withShadowsNoted(read, observe);
  }

  /** An age can be given, as a limit on what no observer sees. */
  isCurrent(oldestMs = Number.POSITIVE_INFINITY) {
    if (this.#observer.takeRecords().length) this.drop();
    return this.#isCurrent && performance.now() - this.#at < oldestMs;
  }

  drop() {
    this.#isCurrent = false;
    this.#observer.disconnect();
  }
}
