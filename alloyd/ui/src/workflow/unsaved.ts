// Text that was typed and not yet saved. A run or a finished recording must not go without it.

import { useEffect, useEffectEvent, useRef, useState } from "react";
import { errorMessage } from "../api";
import { toast } from "../kit";

type Settle = () => boolean | Promise<boolean>;

const fields = new Set<Settle>();
/** Includes the saves of fields that have since left the page. */
const saves = new Set<Promise<boolean>>();

/** Saves every field. False if one still needs the user, and then that field says why. */
export async function saveAll() {
  return (await Promise.all([...saves, ...[...fields].map((settle) => settle())])).every(Boolean);
}

/** Has `saveAll` call `settle`, which gives whether nothing is left unsaved. */
export function useUnsaved(settle: Settle) {
  const latest = useEffectEvent(settle);
  useEffect(() => {
    const field = () => latest();
    fields.add(field);
    return () => void fields.delete(field);
  }, []);
}

/** Saves a field's text. After a refusal only `save` tries again, until `reset` is called. */
export function useSave(act: () => Promise<unknown>) {
  const [error, setError] = useState<string>();
  const going = useRef<Promise<boolean>>(undefined);
  const shown = useRef(true);
  useEffect(() => {
    shown.current = true;
    return () => {
      shown.current = false;
    };
  }, []);

  function refused(caught: unknown) {
    setError(errorMessage(caught));
    if (!shown.current) toast(`Not saved: ${errorMessage(caught)}`, { tone: "danger" });
    return false;
  }
  function save() {
    if (going.current) return going.current;
    setError(undefined);
    const saving: Promise<boolean> = act()
      .then(() => true, refused)
      .finally(() => {
        saves.delete(saving);
        going.current = undefined;
      });
    saves.add(saving);
    going.current = saving;
    return saving;
  }
  const settle = () => going.current ?? (!error && save());
  useUnsaved(settle);
  return { error, save, settle, reset: () => setError(undefined) };
}
