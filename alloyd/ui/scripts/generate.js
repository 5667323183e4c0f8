// Writes the API's TypeScript types from the daemon's routes. Only the type check reads them.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { compile } from "json-schema-to-typescript";
import { replace } from "./replace.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const python = process.env.ALLOY_PYTHON ?? here("../../../.venv/bin/python");
const schemas = JSON.parse(execFileSync(python, ["-m", "alloyd.web.schema"], { maxBuffer: 1e8 }));

for (const [name, schema] of Object.entries(schemas)) {
  const options = { additionalProperties: false, ignoreMinAndMaxItems: true, format: false };
  await replace(here(`../src/api/generated/${name}.ts`), await compile(schema, name, options));
}
