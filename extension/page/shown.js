// Secrets that a page prints, such as backup codes. Only the text around them tells what they are,
// so the page is read as a whole, and what is found is hidden in every action on it.

import { topics } from "../redaction/rules.js";
import { secretsIn } from "../redaction/values.js";
import { allRoots, oneLine, queryAll, renderedChildren } from "./dom.js";
import { BOXES, contentOf } from "./names.js";
import { Reading } from "./reading.js";
import { SHORTEST_ECHO } from "./typed-secrets.js";

/** @import { SecretKind } from "../redaction/rules.js" */

const UNPRINTED = "script,style,noscript,template,input[type=hidden],input[type=password]";
const SKIPPED = `${UNPRINTED},${BOXES}`;
const IN_A_LINE = new Set("b strong em i u mark span a font tspan".split(" "));
const FIELDS = ["input", "textarea", "select"];
const MAX_SHOWN = 600;
const TEXT_CHANGES = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["type", "role"],
};
/** Longer than any phrase that names a topic. */
const TOPIC_MARGIN = 300;

/** @type {Map<string, SecretKind>} */
export const secretsShown = new Map();
/** The text at the last look, if it named no topic. */
let textWithoutTopic = "";
/** The last look. Its value is `unobserved()` if it met a topic. @type {Reading<string | null> | null} */
let lastLook = null;

/**
 * Calls `add` with each text in the page, and `endLine` around each block or field.
 * @param {(node: Text | Element, content: string) => void} add @param {() => void} endLine
 */
function walkPage(add, endLine) {
  /** @param {Node} node */
  const walk = (node) => {
    if (node instanceof Text) return add(node, node.data);
    if (!(node instanceof Element) || node.matches(SKIPPED)) return;
    const tag = node.localName;
    if (!IN_A_LINE.has(tag)) endLine();
    if (FIELDS.includes(tag)) add(node, contentOf(node));
    else if (tag === "slot" || node.shadowRoot)
      for (const child of renderedChildren(node)) walk(child);
    // Several times quicker than iterating over a list of them.
    else for (let child = node.firstChild; child; child = child.nextSibling) walk(child);
    if (!IN_A_LINE.has(tag)) endLine();
  };
  if (document.body) walk(document.body);
}

/**
 * The page's text, with a line for each block or field, and where each word of it stands.
 * @param {(node: Node) => boolean} counts
 */
export function pageWords(counts = () => true) {
  /** @type {{node: Text | Element, offset: number, start: number, end: number}[]} */
  const words = [];
  let [text, gap] = [oneLine(document.title), "\n"];
  const word = /\S+/g;
  /** @param {Text | Element} node @param {string} content */
  const add = (node, content) => {
    if (!content.trim() || !counts(node)) return;
    for (let found = word.exec(content); found; found = word.exec(content)) {
      const start = text.length + gap.length;
      words.push({ node, offset: found.index, start, end: start + found[0].length });
      text += gap + found[0];
      gap = " ";
    }
  };
  walkPage(add, () => {
    gap = "\n";
  });
  return { text, words };
}

/**
 * Whether the page names a topic of secrets. It is quick, and spares most pages the walk above.
 * @param {ShadowRoot[]} shadows
 */
function namesTopic(shadows) {
  const texts = [document.body, ...shadows].map((root) => root?.textContent);
  // The texts of neighbouring elements run together.
  const text = [document.title, ...texts].join("\n").replace(/\s+|(?<=[a-z])(?=[A-Z\d])/g, " ");
  const changed = changedPart(textWithoutTopic, text);
  const isNamed = Object.values(topics).some((it) => changed.search(it) >= 0);
  textWithoutTopic = isNamed ? "" : text;
  return isNamed;
}

/** The part of a text that differs from an earlier one, with a margin. @param {string} before @param {string} now */
function changedPart(before, now) {
  const shortest = Math.min(before.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === now[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return now.slice(Math.max(0, head - TOPIC_MARGIN), now.length - tail + TOPIC_MARGIN);
}

/** What can change with no observer seeing it: the shadow roots, and what fields hold. */
function unobserved() {
  const roots = allRoots();
  return JSON.stringify([roots.length, queryAll(FIELDS.join(), roots).map(contentOf)]);
}

/**
 * Each secret that the page has printed, whole and in the pieces that an action may quote.
 * The page is read only if it has changed since the last look.
 */
export function shownSecrets() {
  const shadows = (globalThis.event?.composedPath() ?? []).filter((at) => at instanceof ShadowRoot);
  const isKnown =
    !shadows.length &&
    lastLook?.isCurrent() &&
    (!lastLook.value || lastLook.value === unobserved());
  if (!isKnown) {
    lastLook?.drop();
    lastLook = new Reading(() => (namesTopic(shadows) ? findSecrets() : null), TEXT_CHANGES);
  }
  return secretsShown;
}

/** Looks ahead of an action, unless the page names a topic: that costs too much for every hover. */
export function prepareShownSecrets() {
  if (!lastLook?.value) shownSecrets();
}

function findSecrets() {
  const { text } = pageWords();
  for (const { start, end, kind } of secretsIn(text)) {
    // These are known by their shape wherever they stand, and their parts alone say nothing.
    if (kind === "card" || kind === "identifier") continue;
    const secret = text.slice(start, end);
    const pieces = secret.split(/[\s,;]+/).map((piece) => piece.replace(/^#?\d\d?[.):]/, ""));
    for (const form of [oneLine(secret), secret.replace(/\s/g, ""), ...pieces]) {
      if (form.length >= SHORTEST_ECHO) secretsShown.set(form, kind).set(form.toUpperCase(), kind);
    }
  }
  for (const oldest of [...secretsShown.keys()].slice(0, -MAX_SHOWN)) secretsShown.delete(oldest);
  return unobserved();
}
