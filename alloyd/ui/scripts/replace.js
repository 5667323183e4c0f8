import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

/** Whoever reads the file, or builds it at the same time, never meets half of it. */
export async function replace(path, contents) {
  const draft = `${path}.${process.pid}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, contents);
  await rename(draft, path);
}
