// Follows the daemon's feed of changes, which also tells whether it is running.

import { useSyncExternalStore } from "react";
import { ApiError, stream } from "./client";
import type { Change } from "./generated/answers";
import { askPanelForTicket, loadToken } from "./session";

export type Connection = "connecting" | "open" | "stopped" | "signed_out";
/** Null stands for anything: the feed was away, and may have missed it. */
type Listener = (change: Change | null) => void;

const RETRY_MS = 1000;
const listeners = new Set<Listener>();
const watchers = new Set<() => void>();
let connection: Connection = "connecting";

/** Gives the function that stops listening. */
export function onChange(listener: Listener) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

function subscribe(watcher: () => void) {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

export const useConnection = () => useSyncExternalStore(subscribe, () => connection);

function become(next: Connection) {
  connection = next;
  for (const watcher of watchers) watcher();
}

async function follow(signal: AbortSignal) {
  while (!signal.aborted) {
    let ending: Connection = "stopped";
    let first = true;
    try {
      await loadToken();
      for await (const change of stream("/changes", {}, signal)) {
        if (first) become("open");
        for (const listener of listeners) listener(first ? null : change);
        first = false;
      }
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) ending = "signed_out";
    }
    if (signal.aborted) return;
    // A feed that was working gets a second try at once, so that a hiccup closes no form.
    if (!first) continue;
    become(ending);
    if (ending === "signed_out") askPanelForTicket();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** A hidden tab lets go, because a browser gives all tabs of one origin only six connections. */
export function watch() {
  let following = new AbortController();
  const update = () => {
    following.abort();
    following = new AbortController();
    if (!document.hidden) follow(following.signal);
  };
  document.addEventListener("visibilitychange", update);
  update();
}
