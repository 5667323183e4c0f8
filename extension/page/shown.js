// Secrets that a page prints, such as backup codes. Only the text around them tells what they are,
// so the page is read as a whole, and what is found is hidden in every action on it.

import { topics } from "../redaction/rules.js";
import { secretsIn } from "../redaction/values.js";
import { oneLine, renderedChildren } from "./dom.js";
import { BOXES, contentOf } from "./names.js";
import { SHORTEST_ECHO } from "./typed-secrets.js";

/** @import { SecretKind } from "../redaction/rules.js" */

const UNPRINTED = "script,style,noscript,template,input[type=hidden],input[type=password]";
const IN_A_LINE = "b,strong,em,i,u,mark,span,a,font,tspan";
const MAX_SHOWN = 600;

/** @type {Map<string, SecretKind>} */
export const secretsShown = new Map();
/** The text at the last look, if it named no topic. */
let textWithoutTopic = "";

/**
 * The page's text, with a line for each block or field, and where each word of it stands.
 * @param {(node: Node) => boolean} counts
 */
export function pageWords(counts = () => true) {
  /** @type {{node: Text | Element, offset: number, start: number, end: number}[]} */
  const words = [];
  let [text, gap] = [oneLine(document.title), "\n"];
  /** @param {Text | Element} node @param {string} content */
  const add = (node, content) => {
    if (!content.trim() || !counts(node)) return;
    for (const { 0: word, index } of content.matchAll(/\S+/g)) {
      const start = text.length + gap.length;
      words.push({ node, offset: index, start, end: start + word.length });
      text += gap + word;
      gap = " ";
    }
  };
  /** @param {Node} node */
  const walk = (node) => {
    if (node instanceof Text) add(node, node.data);
    if (!(node instanceof Element) || node.matches(UNPRINTED) || node.matches(BOXES)) return;
    const isBlock = !node.matches(IN_A_LINE);
    if (isBlock) gap = "\n";
    if (node.matches("input,textarea,select")) add(node, contentOf(node));
    else for (const child of renderedChildren(node)) walk(child);
    if (isBlock) gap = "\n";
  };
  if (document.body) walk(document.body);
  return { text, words };
}

/** Whether the page names a topic of secrets. It is quick, and spares most pages the walk above. */
function namesTopic() {
  const shadows = (globalThis.event?.composedPath() ?? []).filter((at) => at instanceof ShadowRoot);
  const texts = [document.body, ...shadows].map((root) => root?.textContent);
  const text = [document.title, ...texts].join("\n");
  if (text === textWithoutTopic) return false;
  // The texts of neighbouring elements run together.
  const line = text.replace(/\s+|(?<=[a-z])(?=[A-Z\d])/g, " ");
  const isNamed = Object.values(topics).some((it) => line.search(it) >= 0);
  textWithoutTopic = isNamed ? "" : text;
  return isNamed;
}

/** Each secret that the page has printed, whole and in the pieces that an action may quote. */
export function shownSecrets() {
  if (!namesTopic()) return secretsShown;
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
  return secretsShown;
}
