// Uploads and downloads. Files travel in base64 parts, since a body is at most 1 MB.

import { get, post } from "../../api";
import type { FilePart, Parameter, Upload } from "../../api/generated/answers";
import { saveFile } from "../../kit";

const PART_BYTES = 512 * 1024;

export async function upload(file: File): Promise<Upload> {
  let sent: Upload | undefined;
  do {
    const offset = sent?.size ?? 0;
    const bytes = new Uint8Array(await file.slice(offset, offset + PART_BYTES).arrayBuffer());
    const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    sent = await post("/uploads", { name: file.name, content, offset, id: sent?.id });
  } while (sent.size < file.size);
  return sent;
}

/** Saves a file that a route streams in parts. */
export async function download(name: string, streamed: AsyncIterable<FilePart> | FilePart[]) {
  const parts = [];
  for await (const { content } of streamed) {
    parts.push(Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0)));
  }
  saveFile(name, new Blob(parts));
}

/** A run's values, with each file by its name alone. */
export function withFileNames(values: Record<string, string>, parameters: Parameter[]) {
  const files = parameters.filter(({ kind, name }) => kind === "file" && name in values);
  const named = files.map(({ name }) => [name, values[name].replace(/^.*[/\\]/gm, "")]);
  return { ...values, ...Object.fromEntries(named) } as Record<string, string>;
}

/** Saves a workflow's export. */
export async function exportFile(name: string) {
  const { filename, text } = await get("/workflows/{name}/export", { name });
  saveFile(filename, text);
}
