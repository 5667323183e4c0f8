// Rich-text and code editors: which element is the editor, and its text with a line for each block.

import { lineOf } from "./dom.js";

export const EDITORS = '[contenteditable]:not([contenteditable="false"])';
/** Parts of an editor that are drawn in it, and are not its text. */
const EDITOR_CHROME = `textarea,style,script,[class*=gutter],[class*=line-number],[class*=linenumber],
  [contenteditable=false]:is([aria-hidden=true],[class*=placeholder],[data-slate-placeholder])`;
const MIN_EDITOR_PIXELS = 60;

/**
 * The visible editor behind an input that only collects its keys, as code editors have.
 * @param {Element} input
 */
export function editorBehind(input) {
  if (!(input instanceof HTMLTextAreaElement || /** @type {any} */ (input).editContext))
    return null;
  const line = lineOf(input).slice(0, 4);
  const isTiny = (/** @type {Element} */ each) => each.clientWidth < 24 || each.clientHeight < 3;
  const { position, opacity } = getComputedStyle(input);
  const isHidden = position === "absolute" && (opacity === "0" || line.slice(0, 2).some(isTiny));
  if (!isHidden || !input.checkVisibility()) return null;
  return (
    line.slice(1).find((each) => !isTiny(each) && each.clientWidth > MIN_EDITOR_PIXELS) ?? null
  );
}

/** The hidden input of the code editor that an element is part of. @param {Element} element */
export function keyCollectorFor(element) {
  const collects = (/** @type {Element} */ each) => editorBehind(each)?.contains(element);
  for (const level of lineOf(element).slice(0, 10)) {
    if (level.childElementCount > 20) continue;
    // A selector that starts with `:scope >` would still search all of a large page.
    for (let child = level.firstElementChild; child; child = child.nextElementSibling) {
      if (collects(child)) return child;
      if (child.localName !== "div" || child.childElementCount > 50) continue;
      for (let each = child.firstElementChild; each; each = each.nextElementSibling) {
        if (collects(each)) return each;
      }
    }
  }
  return null;
}

/** Whether it edits text with several blocks or styles. @param {Element} field */
export function isEditor(field) {
  return field.matches(EDITORS) || isEditableDocument(field) || editorBehind(field) !== null;
}

/** The rich-text editor that an element is, or is part of. @param {Element} element */
export function editorAround(element) {
  return isEditableDocument(document.body) ? document.body : element.closest(EDITORS);
}

/** @param {Element} element */
function isEditableDocument(element) {
  return element === document.body && document.designMode === "on";
}

/**
 * An editor's text, and the place in the DOM at which each stretch of it starts.
 * @param {Element} field
 */
export function editorText(field) {
  let text = "";
  /** @type {{start: number, node: Node}[]} */
  const places = [];
  let endsBlock = false;
  /** @param {Node} node @param {string} more */
  const add = (node, more) => {
    if (endsBlock && places.length) text += "\n";
    endsBlock = false;
    places.push({ start: text.length, node });
    text += more;
  };
  /** @param {Element} holder @param {boolean} keepsSpace */
  const walk = (holder, keepsSpace) => {
    for (const node of holder.childNodes) {
      if (node instanceof Text) {
        const isIndent = !keepsSpace && node.data.includes("\n") && !node.data.trim();
        const data = keepsSpace ? node.data : node.data.replace(/[\n\t]/g, " ");
        if (!isIndent) add(node, data.replace(/[\u200b\ufeff]/g, "").replaceAll("\u00a0", " "));
      } else if (node instanceof HTMLBRElement) {
        add(node, "");
        endsBlock = true;
      } else if (node instanceof Element && !node.matches(EDITOR_CHROME)) {
        const { display, visibility, whiteSpace } = getComputedStyle(node);
        if (display === "none" || visibility === "hidden") continue;
        const isBlock = !/^(inline|contents)/.test(display);
        endsBlock ||= isBlock;
        walk(node, /^(pre|break)/.test(whiteSpace));
        endsBlock ||= isBlock;
      }
    }
  };
  const editor = editorBehind(field) ?? field;
  walk(editor, /^(pre|break)/.test(getComputedStyle(editor).whiteSpace));
  return { text: text.replace(/\n+$/, ""), places };
}

/**
 * What typing did to a text that was there: what went in, what it replaced, and where.
 * @param {string} before @param {string} after
 */
export function editBetween(before, after) {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const isInWord = (/** @type {number} */ at) =>
    /^[\p{L}\p{N}]{2}$/u.test(after.slice(at - 1, at + 1));
  if (head + tail < before.length) {
    // A correction is of whole words.
    while (head && /\S/.test(before[head - 1])) head--;
    while (tail && /\S/.test(before[before.length - tail])) tail--;
  } else {
    // Text that starts like what follows it fits in several places: take the one between words.
    while (head && isInWord(head) && after[head - 1] === after[after.length - tail - 1]) {
      head--;
      tail++;
    }
  }
  const [lead, rest] = [before.slice(0, head), before.slice(before.length - tail)];
  return {
    value: after.slice(head, after.length - tail),
    replaces: before.slice(head, before.length - tail),
    around: [
      lead
        .split(/(?<=\s)(?=\S)/)
        .slice(-4)
        .join(""),
      rest.split(/(?<=\S)(?=\s)/, 4).join(""),
    ],
    line: rest.startsWith("\n") || lead.endsWith("\n") ? lead.split("\n").length - 1 : null,
  };
}
