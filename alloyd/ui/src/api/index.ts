// Models are imported with `import type` from "./generated/answers" and "./generated/requests",
// which `npm run generate` writes. The bundle is built without them.

export { useConnection } from "./changes";
export { ApiError, errorMessage, get, post, request, stream } from "./client";
export { type Query, type Sequel, useAction, usePreview, useQuery } from "./hooks";
export { StatusContext, useStatus } from "./status";
