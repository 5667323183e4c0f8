// The router. Pages are named after the “#”, so the daemon never sees a name.

import { useSyncExternalStore } from "react";

function subscribe(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

/** `href("workflows", name)` is the address of that workflow's page. */
export const href = (...parts: string[]) => `#/${parts.map(encodeURIComponent).join("/")}`;

/** The address of a page, without what follows its “?”. */
export const pageOf = (hash: string) => hash.split("?")[0] || href();

export function navigate(address: string, { replace = false } = {}) {
  if (replace) location.replace(address);
  else location.assign(address);
}

export const useHash = () => useSyncExternalStore(subscribe, () => location.hash);

/** The `:parts` of the pattern, if the address fits it. What follows a “?” is the page's own. */
export function match(pattern: string, hash: string): Record<string, string> | null {
  const wanted = pattern.split("/").filter(Boolean);
  const given = hash.slice(1).split("?")[0].split("/").filter(Boolean);
  if (wanted.length !== given.length) return null;
  const parts: Record<string, string> = {};
  for (const [index, part] of wanted.entries()) {
    if (part.startsWith(":")) parts[part.slice(1)] = decoded(given[index]);
    else if (part !== given[index]) return null;
  }
  return parts;
}

function decoded(part: string) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
