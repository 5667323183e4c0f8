// A hook that keeps unchanged nodes and edges from being drawn again.

import { useEffect, useMemo, useRef } from "react";

/** The items, each as the same object for as long as it is equal, so that it is not drawn again. */
export function useStableItems<T>(items: T[]): T[] {
  const known = useRef(new Map<string, T>());
  const steady = useMemo(() => {
    const keyed = items.map((item) => [JSON.stringify(item), item] as const);
    return new Map(keyed.map(([key, item]) => [key, known.current.get(key) ?? item]));
  }, [items]);
  useEffect(() => {
    known.current = steady;
  }, [steady]);
  return useMemo(() => [...steady.values()], [steady]);
}
