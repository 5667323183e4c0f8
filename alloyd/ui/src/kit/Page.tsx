// The frame of a page: its title, actions and body.

import { type ReactNode, useEffect } from "react";

type Props = {
  title: string;
  /** Before the title, such as a way back. */
  lead?: ReactNode;
  actions?: ReactNode;
  /** The content gets all the room, as a flex column, and does its own scrolling. */
  fill?: boolean;
  children: ReactNode;
};

export function Page({ title, lead, actions, fill, children }: Props) {
  // A screen reader announces the new page, and Tab goes on from its top.
  useEffect(() => document.getElementById("page-title")?.focus({ preventScroll: true }), []);
  return (
    <div className="page">
      <header className="page-header">
        {lead}
        <h1 id="page-title" tabIndex={-1}>
          {title}
        </h1>
        <div className="row">{actions}</div>
      </header>
      {fill ? (
        <div className="page-fill">{children}</div>
      ) : (
        <div className="page-scroll">
          <div className="page-body">{children}</div>
        </div>
      )}
    </div>
  );
}
