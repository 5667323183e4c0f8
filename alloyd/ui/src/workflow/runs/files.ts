// Files travel in parts, in base64, since a request's body is at most 1 MB.

import { post, stream } from "../../api";
import type { Parameter, Upload } from "../../api/generated/answers";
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

export async function download(id: string, name: string) {
  const parts = [];
  for await (const { content } of stream("/runs/{id}/downloads/{name}", { id, name })) {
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
