// The daemon's API, typed by its routes: `get("/workflows/{name}", { name })`.

import type { Answers } from "./generated/answers";
import type { Requests } from "./generated/requests";
import { parseAnswer } from "./remedies";
import { token } from "./session";

type Paths<M extends string, K = keyof Answers> = K extends `${M} ${infer P}` ? P : never;
export type GetPath = Paths<"GET">;
export type PostPath = Paths<"POST">;
export type Fields<K> = K extends keyof Requests ? Requests[K] : never;
export type Answer<K> = K extends keyof Answers ? Answers[K] : never;
type Given<K> = Record<never, never> extends Fields<K> ? [fields?: Fields<K>] : [fields: Fields<K>];

const STOPPED = "Alloy did not answer; check that it is running, then try again.";

export class ApiError extends Error {
  /** The HTTP status, or 0 if there was no answer. */
  status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export const errorMessage = (error: unknown) =>
  error instanceof Error ? error.message : `${error}`;

/** The raw answer. A field that the path names goes there; the rest is the query or the body. */
export async function request(
  method: "GET" | "POST",
  path: string,
  fields: object = {},
  signal?: AbortSignal,
): Promise<Response> {
  const rest: Record<string, unknown> = { ...fields };
  let address = `/api/v1${path}`.replace(/\{(\w+)\}/g, (_, name) => {
    const part = encodeURIComponent(String(rest[name]).toWellFormed());
    delete rest[name];
    return part;
  });
  const given = Object.entries(rest).filter(([, value]) => value != null);
  if (method === "GET" && given.length) {
    address += `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
  }
  const response = await fetch(address, {
    method,
    signal,
    headers: { Authorization: `Bearer ${token()}` },
    body: method === "POST" ? JSON.stringify(rest) : undefined,
  }).catch(() => {
    throw new ApiError(STOPPED, 0);
  });
  if (response.ok) return response;
  const refusal = await answerOf(response).catch(() => ({}));
  throw new ApiError(refusal.error ?? STOPPED, response.status);
}

export const answerOf = async (response: Response) => parseAnswer(await response.text());

export async function get<P extends GetPath>(
  path: P,
  ...[fields]: Given<`GET ${P}`>
): Promise<Answer<`GET ${P}`>> {
  return answerOf(await request("GET", path, fields as object));
}

export async function post<P extends PostPath>(
  path: P,
  ...[fields]: Given<`POST ${P}`>
): Promise<Answer<`POST ${P}`>> {
  return answerOf(await request("POST", path, fields as object));
}

/** Each line of a route that streams, as it arrives. Aborting ends it quietly. */
export async function* stream<P extends GetPath>(
  path: P,
  fields: Fields<`GET ${P}`>,
  signal?: AbortSignal,
): AsyncGenerator<Answer<`GET ${P}`>> {
  try {
    const { body } = await request("GET", path, fields as object, signal);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      for (const item of lines.map(parseAnswer)) {
        if ("error" in item) throw new ApiError(item.error, 409);
        yield item;
      }
    }
  } catch (error) {
    if (!signal?.aborted) throw error instanceof ApiError ? error : new ApiError(STOPPED, 0);
  }
}
