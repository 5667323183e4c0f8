// Shows or fills in the ‹parameter› marks in text from the daemon.

import { Fragment } from "react";

const MARK = /‹([^‹›]*)›/g;

/** The daemon's words, with each ‹parameter› set apart. */
export function ParameterText({ children }: { children: string }) {
  return children
    .replace(/“(‹[^‹›]*›)”/g, "$1")
    .split(MARK)
    .map((part, place) => (
      <Fragment key={place}>{place % 2 ? <var className="wf-name">{part}</var> : part}</Fragment>
    ));
}

export const filled = (text: string, values: Map<string, string>) =>
  text.replace(MARK, (mark, name) => values.get(name) ?? mark);
