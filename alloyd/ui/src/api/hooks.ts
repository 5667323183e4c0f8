// React hooks that read from the API and keep the answer current, or send to it.

import {
  keepPreviousData,
  QueryClient,
  type QueryKey,
  useQuery as useCached,
} from "@tanstack/react-query";
import { useCallback, useRef, useState } from "react";
import { onChange } from "./changes";
import {
  type Answer,
  type ApiError,
  answerOf,
  errorMessage,
  type Fields,
  type GetPath,
  type PostPath,
  request,
} from "./client";
import type { Change } from "./generated/answers";

export type Query<T> = { data?: T; error?: ApiError; reload: () => void };

/** How to ask only for what is new since the last answer, and to join the two. */
export type Sequel<T> = { fields: (last: T) => object; join: (last: T, next: T) => T };

type Options<T = never> = {
  /** The changes after which to ask again. All of them, unless given. */
  topics?: Change["topic"][];
  /** Goes on showing the last answer while the one for other fields is on its way. */
  keep?: boolean;
  sequel?: Sequel<T>;
};

// The feed says when to ask again, nothing unused is kept, and the daemon is there when offline too.
const client = new QueryClient({
  defaultOptions: {
    queries: { gcTime: 0, retry: false, networkMode: "always", structuralSharing: false },
  },
});

/** Asks again, after any request in flight: its answer may be older than the change. */
async function refresh(queryKey: QueryKey) {
  const which = { queryKey, exact: true, type: "active" } as const;
  if (client.isFetching(which)) await client.refetchQueries(which, { cancelRefetch: false });
  await client.refetchQueries(which, { cancelRefetch: false });
}

onChange((change) => {
  for (const { queryKey } of client.getQueryCache().getAll()) {
    const topics = queryKey.at(-1) as Options["topics"];
    if (queryKey[0] === "GET" && (!change || !topics || topics.includes(change.topic)))
      refresh(queryKey);
  }
});

/** A refusal is held as part of the answer, so that it stays on show while the route is asked again. */
function useAnswer<T>(
  method: "GET" | "POST",
  path: string,
  fields: unknown,
  topics?: string[],
  sequel?: Sequel<T>,
) {
  type Result = { data?: T; error?: ApiError };
  const queryKey = [method, path, fields, topics];
  async function queryFn({ signal }: { signal: AbortSignal }): Promise<Result> {
    const last = client.getQueryData<Result>(queryKey)?.data;
    try {
      const asked = { ...(fields as object), ...(last && sequel?.fields(last)) };
      const next = await answerOf(await request(method, path, asked, signal));
      return { data: last && sequel ? sequel.join(last, next) : next };
    } catch (caught) {
      const error = caught as ApiError;
      return {
        error,
        data: error.status === 404 ? undefined : last,
      };
    }
  }
  const options = { queryKey, queryFn, enabled: !!fields, placeholderData: keepPreviousData };
  const { data, isFetchedAfterMount } = useCached<Result>(options, client);
  return { ...data, current: isFetchedAfterMount, queryKey };
}

/** A GET that stays current. With null for its fields, nothing is asked. */
export function useQuery<P extends GetPath>(
  path: P,
  fields: Fields<`GET ${P}`> | null,
  { topics, keep, sequel }: Options<Answer<`GET ${P}`>> = {},
): Query<Answer<`GET ${P}`>> {
  const { data, error, current, queryKey } = useAnswer<Answer<`GET ${P}`>>(
    "GET",
    path,
    fields,
    topics,
    sequel,
  );
  const key = JSON.stringify(queryKey);
  const reload = useCallback(() => void refresh(JSON.parse(key)), [key]);
  return { data: current || keep ? data : undefined, error: current ? error : undefined, reload };
}

/** A POST that changes nothing. The last answer stays until the next has come, but not `current`. */
export function usePreview<P extends PostPath>(path: P, fields: Fields<`POST ${P}`>) {
  const { data, error, current } = useAnswer<Answer<`POST ${P}`>>("POST", path, fields);
  return { data, error: error && errorMessage(error), current };
}

/** Something the user sets off, one at a time. `run` never throws: a refusal lands in `error`. */
export function useAction<A extends unknown[]>(act: (...given: A) => Promise<unknown>) {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const going = useRef(false);
  async function run(...given: A) {
    if (going.current) return;
    going.current = true;
    setState({ busy: true });
    try {
      await act(...given);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: errorMessage(error) });
    }
    going.current = false;
  }
  return { ...state, run };
}
