// The tabbed panel beside the graph.

import { ChevronDown, ChevronUp } from "lucide-react";
import {
  type ComponentType,
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useRef,
} from "react";
import { Button, IconButton } from "../kit";
import { useEditing } from "./editing";

export type Tab = { id: string; label: string; Panel: ComponentType };
/** In a narrow window the side is a sheet under the graph, and only there can it be shut. */
export type Place = { tab: string; open: boolean };
type Props = {
  tabs: Tab[];
  place: Place;
  go: (place: Place) => void;
  /** Changes when the panel comes to show another thing, such as another run. */
  showing?: string;
};

export function SidePanel({ tabs, place, go, showing }: Props) {
  const id = useId();
  const { selected } = useEditing();
  const at = tabs.findIndex((each) => each.id === place.tab);
  const { Panel } = tabs[at];
  const panel = useRef<HTMLDivElement>(null);
  // The button that led here has gone, and would take the focus with it.
  useEffect(() => {
    if (showing && document.activeElement === document.body) panel.current?.focus();
  }, [showing]);

  function step(event: KeyboardEvent) {
    const by = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[event.key];
    if (!by) return;
    const next = tabs[(at + by) % tabs.length].id;
    go({ tab: next, open: true });
    document.getElementById(`${id}${next}`)?.focus();
  }

  return (
    <aside className="wf-side" aria-label="Details" data-open={place.open}>
      <div className="wf-bar">
        <div className="wf-tabs" role="tablist" onKeyDown={step}>
          {tabs.map((tab) => (
            <Button
              key={tab.id}
              id={`${id}${tab.id}`}
              role="tab"
              variant="ghost"
              aria-selected={tab.id === place.tab}
              tabIndex={tab.id === place.tab ? 0 : -1}
              onClick={() => go({ tab: tab.id, open: true })}
            >
              {tab.label}
            </Button>
          ))}
        </div>
        <IconButton
          className="wf-fold"
          icon={place.open ? ChevronDown : ChevronUp}
          label={place.open ? "Hide the details" : "Show the details"}
          onClick={() => go({ ...place, open: !place.open })}
        />
      </div>
      <div
        key={at === 0 ? selected : place.tab}
        ref={panel}
        className="wf-panel"
        role="tabpanel"
        aria-labelledby={`${id}${place.tab}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
      >
        <Panel />
      </div>
    </aside>
  );
}

export function Section({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <section className="wf-section" aria-label={title}>
      {title && <h2>{title}</h2>}
      {children}
    </section>
  );
}
