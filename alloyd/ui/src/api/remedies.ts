// Swaps the command's words for each remedy with the studio's, in whatever the daemon says.
// It goes by the words, so that it also serves quoted sentences and those of earlier releases.

import TABLE from "../../../remedies.json";

type Words = { command: string; studio: string; button?: string };

const ALL: Words[] = Object.values(TABLE);
// Longest first, since one remedy's words can begin with another's.
const SWAPS = ALL.filter(({ command, studio }) => command !== studio).sort(
  (a, b) => b.command.length - a.command.length,
);
const COMMANDS = new RegExp(SWAPS.map(({ command }) => `(${patternOf(command)})`).join("|"), "g");
/** The fields of answers that hold the daemon's sentences. The user's data is never reworded. */
const SENTENCES = /^(error|reason|problem|result|words|notes?|warnings?|needs_you)$/;

/** A `{fact}` matches any text, or one word if nothing follows it. */
function patternOf(words: string) {
  const literal = words.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
  return literal.replace(/\{\w+\}$/, "\\w+").replace(/\{\w+\}/g, ".+?");
}

/** A sentence of the daemon's, with its remedies in the studio's words. */
export const reworded = (sentence: string) =>
  sentence.replace(COMMANDS, (_, ...groups) => SWAPS[groups.findIndex(Boolean)].studio);

/** An answer of the daemon's, with its sentences reworded. */
export function parseAnswer(json: string) {
  if (json.search(COMMANDS) < 0) return JSON.parse(json);
  const reword = (value: unknown): unknown =>
    typeof value === "string" ? reworded(value) : Array.isArray(value) ? value.map(reword) : value;
  return JSON.parse(json, (field, value) => (SENTENCES.test(field) ? reword(value) : value));
}

/** The name of the button that helps with a reworded sentence, if one does. */
export const buttonFor = (sentence: string) =>
  ALL.find(({ studio, button }) => button && sentence.includes(studio))?.button;
