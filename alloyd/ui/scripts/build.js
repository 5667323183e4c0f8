// Bundles the studio, the extension and the script that a run puts in each page. They go into
// the `alloyd` package, or into the copy of it that is given.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { replace } from "./replace.js";

const ui = fileURLToPath(new URL("..", import.meta.url));
const extension = (name) => `../../extension/${name}`;

async function bundle(folder, entryPoints, options) {
  const { outputFiles } = await build({
    absWorkingDir: ui,
    nodePaths: [join(ui, "node_modules")],
    entryPoints,
    outdir: join(process.argv[2] ?? "..", folder),
    entryNames: "[name]",
    bundle: true,
    target: "chrome120",
    write: false,
    ...options,
  }).catch(() => process.exit(1)); // esbuild has printed the faults
  for (const { path, contents } of outputFiles) await replace(path, contents);
}

await Promise.all([
  bundle(
    "web/static",
    { studio: "src/main.tsx", index: "src/index.html", icon: "src/icon.svg" },
    { loader: { ".html": "copy", ".svg": "copy" }, minify: true, format: "esm" },
  ),
  bundle("bundles", ["../browser/page/probe.js"], { minify: true }),
  bundle("bundles", [extension("page/storage.js")], { globalName: "storage" }),
  bundle("bundles/extension", ["worker.js", "panel.js"].map(extension), { format: "esm" }),
  bundle("bundles/extension", ["manifest.json", "panel.html", "panel.css"].map(extension), {
    loader: { ".json": "copy", ".html": "copy" },
  }),
  bundle("bundles/extension", [extension("icons/*.png")], { loader: { ".png": "copy" } }),
  // A page that loads while the extension starts can be given the script twice.
  bundle("bundles/extension", [extension("page/recorder.js")], {
    banner: { js: 'globalThis[Symbol.for("alloy.recorder")] ??= (() => {' },
    footer: { js: "return true;\n})();" },
  }),
]);
