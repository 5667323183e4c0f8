// What a workflow's page has open, kept in its address so that reload and Back work.

import { useCallback, useEffect, useRef, useState } from "react";
import { href, navigate, pageOf } from "../shell/router";

export type Address = {
  tab: string;
  /** An empty one opens the form of a new run. */
  run?: string;
  batch?: string;
  /** The earlier version that the History tab shows. */
  version?: number;
  /** It was just recorded, so the page says what to do next. */
  guided?: boolean;
};

/** A browser ignores a page that changes its address as fast as a slider moves. */
const SLIDING_MS = 150;

function query({ tab, run, batch, version, guided }: Partial<Address>) {
  const isPlain = tab === "edit" && !run && !batch;
  const parts = {
    tab: isPlain ? undefined : tab,
    run,
    batch,
    version,
    guided: guided ? 1 : undefined,
  };
  const given = Object.entries(parts).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const workflowHref = (name: string, open: Partial<Address> = {}) =>
  href("workflows", name) + query(open);

export function addressIn(hash: string): Address {
  const given = new URLSearchParams(hash.split("?")[1]);
  const [run, batch] = [given.get("run") ?? undefined, given.get("batch") || undefined];
  const version = Number(given.get("version")?.match(/^[1-9]\d*$/)) || undefined;
  const tab = given.get("tab") ?? (run ? "runs" : batch ? "batches" : version ? "history" : "edit");
  return { tab, run, batch, version, guided: given.has("guided") };
}

/** `go` makes an entry for Back, unless it is to `replace` one or comes from `sliding`. */
export function useAddress() {
  const [address, setAddress] = useState(() => addressIn(location.hash));
  const latest = useRef({ address, hash: location.hash as string | undefined, timer: 0 });

  useEffect(() => {
    const now = latest.current;
    function follow() {
      if (now.hash === location.hash) return;
      clearTimeout(now.timer);
      now.hash = location.hash;
      now.address = addressIn(now.hash);
      setAddress(now.address);
    }
    addEventListener("hashchange", follow);
    return () => {
      removeEventListener("hashchange", follow);
      now.hash = undefined;
    };
  }, []);

  const go = useCallback((change: Partial<Address>, how?: "replace" | "sliding") => {
    const now = latest.current;
    now.address = { ...now.address, ...change };
    if (now.address.tab !== "history") now.address.version = undefined;
    setAddress(now.address);
    function write() {
      const next = pageOf(location.hash) + query(now.address);
      // An answer may come after the user has gone elsewhere.
      if (now.hash !== location.hash || next === now.hash) return;
      navigate(next, { replace: !!how });
      now.hash = location.hash;
    }
    clearTimeout(now.timer);
    if (how === "sliding") now.timer = window.setTimeout(write, SLIDING_MS);
    else write();
  }, []);

  return [address, go] as const;
}
