import { useEffect, useState } from "react";
import { useQuery } from "../../api";
import { toast } from "../../kit";

/** The graph at a version. While one is on its way, only the newest wish waits behind it. */
export function usePastGraph(name: string, wanted: number | undefined) {
  const [version, ask] = useState(wanted);
  const fields = version === undefined ? null : { name, version };
  const { data, error } = useQuery("/workflows/{name}/graph", fields, { topics: [], keep: true });
  const isFree = version === undefined || data?.version === version || error;
  if (wanted !== undefined && wanted !== version && isFree) ask(wanted);
  useEffect(() => {
    if (error) toast(error.message, { tone: "danger" });
  }, [error]);
  return wanted === undefined ? undefined : data;
}
