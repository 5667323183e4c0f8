// Bundles the studio into alloyd/web/static, or into the folder that is given.

import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { replace } from "./replace.js";

const { outputFiles } = await build({
  absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
  entryPoints: { studio: "src/main.tsx", index: "src/index.html", icon: "src/icon.svg" },
  outdir: process.argv[2] ?? "../web/static",
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "chrome120",
  write: false,
}).catch(() => process.exit(1)); // esbuild has printed the faults

for (const { path, contents } of outputFiles) await replace(path, contents);
