// The navigation bar, with the status of capture.

import { type LucideIcon, Maximize2 } from "lucide-react";
import { useStatus } from "../api";
import { inPanel } from "../api/session";
import { count, IconLink, useKey } from "../kit";
import { PAGES } from "./pages";
import { href, navigate, useHash } from "./router";

const PLACES = PAGES.flatMap(({ path, nav }) => (nav ? [{ path, nav }] : []));

export function Navigation() {
  const hash = useHash();
  // A page with no place of its own, such as one workflow, belongs to the first.
  const current = PLACES.findLast(({ path }) => hash.startsWith(`#${path}`)) ?? PLACES[0];
  return (
    <nav className="navigation" aria-label="Studio">
      <span className="brand">
        <img src="icon.svg" alt="" width={20} height={20} />
        <span>Alloy</span>
      </span>
      {PLACES.map((place, index) => (
        <Place key={place.path} {...place} digit={index + 1} current={place === current} />
      ))}
      <CaptureStatus />
      {inPanel && (
        <IconLink icon={Maximize2} href={hash || href()} target="_blank" label="Open in a tab" />
      )}
    </nav>
  );
}

type PlaceProps = { path: string; nav: [string, LucideIcon]; digit: number; current: boolean };

function Place({ path, nav: [label, Icon], digit, current }: PlaceProps) {
  useKey(String(digit), () => navigate(`#${path}`));
  const { suggestions } = useStatus();
  return (
    <a
      className="place"
      href={`#${path}`}
      title={`${label} (${digit})`}
      aria-current={current ? "page" : undefined}
    >
      <Icon aria-hidden />
      <span>{label}</span>
      {path === "/activity" && suggestions > 0 && (
        <small className="badge accent" role="img" aria-label={count(suggestions, "suggestion")}>
          {suggestions}
        </small>
      )}
    </a>
  );
}

/** Whether Alloy is watching, always in view. */
function CaptureStatus() {
  const [tone, words, address] = presence(useStatus());
  return (
    <a className={`presence ${tone}`} href={address} title={words}>
      <span>{words}</span>
    </a>
  );
}

function presence(status: ReturnType<typeof useStatus>) {
  if (!status.extension_connected) return ["away", "No browser", href("start")];
  if (status.recording) return ["recording", "Recording", href("recording")];
  if (status.capture) return ["capturing", "Capturing", href("settings")];
  return ["idle", status.paused_until ? "Capture paused" : "Not watching", href("settings")];
}
