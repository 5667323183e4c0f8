// Hooks for the keyboard: shortcuts, and waiting until typing stops.

import { useEffect, useEffectEvent, useState } from "react";

/**
 * A shortcut such as "/", "Delete" or "mod+shift+z", where mod is Ctrl or ⌘.
 * It is silent while the user types, and while a dialog or a menu is open.
 */
export function useKey(keys: string, act: () => void) {
  const pressed = useEffectEvent((event: KeyboardEvent) => {
    const parts = keys.toLowerCase().split("+");
    if (event.key?.toLowerCase() !== parts.at(-1) || event.altKey) return;
    if (parts.includes("mod") !== (event.ctrlKey || event.metaKey)) return;
    // Whether a sign needs Shift depends on the keyboard.
    if (/[a-z]/i.test(event.key) && parts.includes("shift") !== event.shiftKey) return;
    if ((event.target as Element).closest?.("input, textarea, select")) return;
    if (document.querySelector("dialog[open], [role=menu]:popover-open")) return;
    event.preventDefault();
    act();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => pressed(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

/** The value, once it has stayed the same for `ms`. */
export function useDebounced<T>(value: T, ms: number) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}
