// The frame of one section of the settings.

import { type ReactNode, useEffect, useRef } from "react";
import { useHash } from "../shell/router";

/** Each child is one row of its card. An address with `?section=TITLE` leads to it. */
export function Section(props: { title: string; about: string; children: ReactNode }) {
  const heading = useRef<HTMLHeadingElement>(null);
  const isWanted = new URLSearchParams(useHash().split("?")[1]).get("section") === props.title;
  useEffect(() => {
    const target = heading.current;
    const page = target?.closest(".settings");
    if (!(isWanted && target && page)) return;
    target.focus();
    // The sections above it grow as their answers come.
    const growth = new ResizeObserver(() => target.matches(":focus") && target.scrollIntoView());
    growth.observe(page);
    return () => growth.disconnect();
  }, [isWanted]);
  return (
    <section className="setting" aria-label={props.title}>
      <h2 ref={heading} tabIndex={-1}>
        {props.title}
      </h2>
      <p className="muted">{props.about}</p>
      <div className="card">{props.children}</div>
    </section>
  );
}
