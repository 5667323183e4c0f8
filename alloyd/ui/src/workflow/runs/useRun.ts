// One run in detail, kept current. Each answer brings only the rows that are new.

import { type Sequel, useQuery } from "../../api";
import type { RunDetail } from "../../api/generated/answers";

const newRows: Sequel<RunDetail> = {
  fields: (last) => ({ rows_after: last.events }),
  join(last, next) {
    const known = new Map(last.nodes.map((node) => [node.id, node.rows]));
    const nodes = next.nodes.map((node) => ({
      ...node,
      rows: [...(known.get(node.id) ?? []), ...node.rows],
    }));
    return { ...next, nodes };
  },
};

export const useRun = (id: string | undefined) =>
  useQuery("/runs/{id}/detail", id ? { id } : null, { topics: ["run"], sequel: newRows });
