// The frame of one section of the settings.

import type { ReactNode } from "react";

/** Each child is one row of its card. */
export function Section(props: { title: string; about: string; children: ReactNode }) {
  return (
    <section className="setting" aria-label={props.title}>
      <h2>{props.title}</h2>
      <p className="muted">{props.about}</p>
      <div className="card">{props.children}</div>
    </section>
  );
}
