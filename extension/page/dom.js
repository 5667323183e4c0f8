// Reading the DOM across shadow roots, at a bounded cost. Nothing here changes the page.

const MAX_TEXT_LENGTH = 160;
const MAX_NODES = 400;
/** Their text is code, or is what the user typed, which only entries.js may read. */
export const TEXTLESS =
  'script,style,noscript,template,svg,select,textarea,[contenteditable]:not([contenteditable="false"])';
/** A field's list or a row's menu is not the text of what holds it. */
const OPEN_LISTS = "[role=listbox],[role=menu],datalist";
/** They style part of a phrase, as a search does with the letters that matched. */
export const EMPHASIS = new Set([
  "B",
  "STRONG",
  "EM",
  "I",
  "U",
  "MARK",
  "WBR",
  "SUB",
  "SUP",
  "ABBR",
]);

/** @param {string | null | undefined} text */
export function oneLine(text) {
  return (text ?? "").replace(/[\s\u200b]+/g, " ").trim();
}

/**
 * Cuts between words, so that half a number is never left to slip past redaction.
 * @param {string | null | undefined} text
 */
export function clipped(text, longest = MAX_TEXT_LENGTH) {
  const line = oneLine(text?.slice(0, longest * 20));
  if (line.length <= longest) return line;
  return line.slice(0, longest).replace(/[\d\s-]*[!-~]*$/, "");
}

/** @param {Element} element @returns {Element | null} */
export function parentOf(element) {
  const root = element.parentNode;
  return element.parentElement ?? (root instanceof ShadowRoot ? root.host : null);
}

/** The element and its ancestors, inside out. @param {Element} element */
export function lineOf(element) {
  const line = [];
  for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) line.push(at);
  return line;
}

/** @param {Element} element @param {string} selector */
export function closestOf(element, selector) {
  return lineOf(element).find((each) => each.matches(selector)) ?? null;
}

/** @param {Element} element */
export function rootOf(element) {
  return /** @type {Document | ShadowRoot} */ (element.getRootNode());
}

/**
 * The document, or a part of it, and every open shadow root in that.
 * @param {ParentNode} part
 */
export function allRoots(part = document) {
  const roots = [part];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const { shadowRoot } = /** @type {Element} */ (walker.currentNode);
      if (shadowRoot) roots.push(shadowRoot);
    }
  }
  return roots;
}

/** @param {string} selector */
export function queryAll(selector, roots = allRoots()) {
  return roots.flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** @param {Element} element */
export function isShown(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}

/** @type {((root: ShadowRoot) => void) | null} */
let noteShadow = null;

/**
 * The result of `read`, with `note` told of each shadow root whose text it goes into.
 * @template T @param {() => T} read @param {(root: ShadowRoot) => void} note
 */
export function withShadowsNoted(read, note) {
  noteShadow = note;
  try {
    return read();
  } finally {
    noteShadow = null;
  }
}

/** @param {Element} element @returns {Iterable<Node>} */
export function renderedChildren(element) {
  if (element instanceof HTMLSlotElement) return element.assignedNodes({ flatten: true });
  const { shadowRoot } = element;
  if (shadowRoot) noteShadow?.(shadowRoot);
  return (shadowRoot ?? element).childNodes;
}

/**
 * The separate pieces of text in an element, each with the element that holds it.
 * In a hidden element all text counts, so that it is described as it will be once opened.
 * @param {Element} element
 * @returns {{text: string, holder: Element}[]}
 */
export function piecesOf(element, most = 12) {
  /** @type {{text: string, holder: Element}[]} */
  const pieces = [];
  const skipsHidden = element.checkVisibility();
  let budget = MAX_NODES;
  /** @param {Element} holder */
  const walk = (holder) => {
    let run = "";
    const close = () => {
      const text = clipped(run);
      if (text && pieces.length < most) pieces.push({ text, holder });
      run = "";
    };
    for (const node of renderedChildren(holder)) {
      if (budget-- < 0 || pieces.length >= most) break;
      if (node instanceof Text) run += node.data;
      else if (!(node instanceof Element) || node.matches(TEXTLESS)) continue;
      else if (node.matches(OPEN_LISTS) || (skipsHidden && isUndisplayed(node))) continue;
      else if (isPartOfPhrase(node, run)) run += node.textContent;
      else {
        close();
        walk(node);
      }
    }
    close();
  };
  if (!element.matches(TEXTLESS)) walk(element);
  return pieces;
}

/** @param {Element} element */
export function isUndisplayed(element) {
  return !element.checkVisibility() && getComputedStyle(element).display !== "contents";
}

/** @param {Element} element @param {string} before */
function isPartOfPhrase(element, before) {
  if (element.childElementCount || element.getAttribute("aria-hidden") === "true") return false;
  if (!element.textContent) return element.tagName === "WBR";
  if (EMPHASIS.has(element.tagName)) return true;
  const after = element.nextSibling instanceof Text ? element.nextSibling.data : "";
  return element.tagName === "SPAN" && (/\p{L}$/u.test(before) || /^\p{L}/u.test(after));
}

/** @param {Element} element */
export function textOf(element) {
  return clipped(
    piecesOf(element)
      .map((piece) => piece.text)
      .join(" "),
  );
}

/** Whether the pointer turns into a hand over it. @param {Element} element */
export function hasHand(element) {
  return getComputedStyle(element).cursor === "pointer";
}
