// Writes the API's TypeScript types from its OpenAPI document. Only the type check reads them.
// openapi-typescript cannot do this: it needs a compiler API that TypeScript 7 does not have.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { compile } from "json-schema-to-typescript";
import { replace } from "./replace.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const python = process.env.ALLOY_PYTHON ?? here("../../../.venv/bin/python");
const text = execFileSync(python, ["-m", "alloyd.web.openapi"], { maxBuffer: 1e8 });

// The generator copies a model that has words beside its reference, and cannot read `prefixItems`.
const SIMPLE = { string: "string", integer: "number", number: "number", boolean: "boolean" };
const { paths, components } = JSON.parse(text, (_, schema) => {
  if (schema?.$ref) return { $ref: schema.$ref.replace("components/schemas", "$defs") };
  const items = schema?.prefixItems?.map(({ type }) => SIMPLE[type] ?? "unknown");
  return items ? { tsType: `[${items}]` } : schema;
});

const FILES = {
  requests: (operation) => operation["x-request"],
  answers: (operation) => Object.values(operation.responses[200].content)[0].schema,
};
for (const [name, schemaOf] of Object.entries(FILES)) {
  const properties = {};
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(methods)) {
      properties[`${method.toUpperCase()} ${path}`] = schemaOf(operation);
    }
  }
  const schema = { properties, required: Object.keys(properties), $defs: components.schemas };
  const options = { additionalProperties: false, ignoreMinAndMaxItems: true, format: false };
  await replace(here(`../src/api/generated/${name}.ts`), await compile(schema, name, options));
}
