import { useCallback, useEffect, useRef, useState } from "react";
import { onChange } from "./changes";
import {
  type Answer,
  type ApiError,
  type Fields,
  type GetPath,
  type PostPath,
  request,
  sentence,
} from "./client";
import type { Change } from "./generated/answers";

export type Query<T> = { data?: T; error?: ApiError; reload: () => void };

type Options = {
  /** The changes after which to ask again. All of them, unless given. */
  topics?: Change["topic"][];
  /** Goes on showing the last answer while the one for other fields is on its way. */
  keep?: boolean;
};

/** A GET that stays current. With null for its fields, nothing is asked. */
export function useQuery<P extends GetPath>(
  path: P,
  fields: Fields<`GET ${P}`> | null,
  { topics, keep }: Options = {},
): Query<Answer<`GET ${P}`>> {
  const key = JSON.stringify([path, fields, topics]);
  const [got, setGot] = useState<{ key: string; data?: Answer<`GET ${P}`>; error?: ApiError }>();
  const again = useRef(() => {});

  useEffect(() => {
    const [path, fields, topics] = JSON.parse(key);
    if (!fields) return;
    const wanted = new AbortController();
    let asking = false;
    let stale = false;
    // One request at a time, so a burst of changes costs two and answers keep their order.
    async function ask() {
      stale = true;
      if (asking) return;
      asking = true;
      while (stale && !wanted.signal.aborted) {
        stale = false;
        try {
          const data = await (await request("GET", path, fields, wanted.signal)).json();
          if (!wanted.signal.aborted) setGot({ key, data });
        } catch (caught) {
          const error = caught as ApiError;
          const kept = (last: typeof got) => (last?.key === key ? last.data : undefined);
          if (wanted.signal.aborted) break;
          setGot((last) => ({ key, error, data: error.status === 404 ? undefined : kept(last) }));
        }
      }
      asking = false;
    }
    again.current = ask;
    ask();
    const stop = onChange((change) => {
      if (!change || !topics || topics.includes(change.topic)) ask();
    });
    return () => {
      stop();
      wanted.abort();
    };
  }, [key]);

  const reload = useCallback(() => again.current(), []);
  const current = got?.key === key;
  return {
    data: current || keep ? got?.data : undefined,
    error: current ? got.error : undefined,
    reload,
  };
}

/** A POST that changes nothing. The last answer stays until the next has come, but not `current`. */
export function usePreview<P extends PostPath>(path: P, fields: Fields<`POST ${P}`>) {
  const key = JSON.stringify([path, fields]);
  const [got, setGot] = useState<{ key: string; data?: Answer<`POST ${P}`>; error?: string }>();
  useEffect(() => {
    const [path, fields] = JSON.parse(key);
    let wanted = true;
    request("POST", path, fields)
      .then((answer) => answer.json())
      .then(
        (data) => wanted && setGot({ key, data }),
        (error) => wanted && setGot({ key, error: sentence(error) }),
      );
    return () => {
      wanted = false;
    };
  }, [key]);
  return { data: got?.data, error: got?.error, current: got?.key === key };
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
      setState({ busy: false, error: sentence(error) });
    }
    going.current = false;
  }
  return { ...state, run };
}
