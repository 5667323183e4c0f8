import { Fragment } from "react";

const MARK = /‹([^‹›]*)›/g;

/** The daemon's words, with each ‹parameter› set apart. */
export function Words({ children }: { children: string }) {
  return children
    .replace(/“(‹[^‹›]*›)”/g, "$1")
    .split(MARK)
    .map((part, place) => (
      <Fragment key={place}>{place % 2 ? <var className="wf-name">{part}</var> : part}</Fragment>
    ));
}

export const filled = (text: string, values: Map<string, string>) =>
  text.replace(MARK, (mark, name) => values.get(name) ?? mark);

export const host = (site: string) => site.replace(/^\w+:\/\//, "");

export function label(name: string) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
