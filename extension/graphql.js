// Tells a GraphQL query from a change. The body is read here for that one fact, and never kept.

import rule from "./rules/graphql.json";

const READ_ONLY = new RegExp(rule.read_only);

/**
 * A request's body as text. Empty if it is too large to look at.
 * @param {chrome.webRequest.OnBeforeRequestDetails["requestBody"]} body
 */
export function bodyText(body) {
  const parts = body?.raw ?? [];
  const size = parts.reduce((sum, { bytes }) => sum + (bytes?.byteLength ?? 0), 0);
  if (size > rule.max_body_bytes) return "";
  const decoder = new TextDecoder();
  return parts.map(({ bytes }) => decoder.decode(bytes, { stream: true })).join("");
}

/**
 * Whether a request's body only reads. In doubt, as with an operation that has no text, it does not.
 * @param {chrome.webRequest.OnBeforeRequestDetails["requestBody"]} body
 */
export function isGraphqlQuery(body) {
  try {
    const texts = [JSON.parse(bodyText(body))].flat().map((operation) => operation.query);
    return texts.length > 0 && texts.every((it) => typeof it === "string" && READ_ONLY.test(it));
  } catch {
    return false;
  }
}
