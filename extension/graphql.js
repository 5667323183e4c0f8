// GraphQL reads by POST. The body is looked at here, for that one fact, and never kept.

const MAX_BODY_BYTES = 256 * 1024;
const STRINGS_AND_COMMENTS = /"""[\s\S]*?"""|"(?:\\.|[^"\\])*"|#.*/g;
const OPENS_A_READ = /^\s*(\{\s*[A-Za-z_.]|(query|fragment)\b[^{]*\{)/;
const HOLDS_A_MUTATION = /(^|\})[\s,]*mutation\b/;

/**
 * In doubt, as with a persisted operation that has no text, the answer is no.
 * @param {chrome.webRequest.OnBeforeRequestDetails["requestBody"]} body
 */
export function isGraphqlQuery(body) {
  const documents = body?.formData?.query ?? documentsIn(textOf(body?.raw ?? []));
  return documents.length > 0 && documents.every(onlyReads);
}

/** @param {chrome.webRequest.UploadData[]} parts */
function textOf(parts) {
  const size = parts.reduce((sum, { bytes }) => sum + (bytes?.byteLength ?? 0), 0);
  if (size > MAX_BODY_BYTES) return "";
  const decoder = new TextDecoder();
  return parts.map(({ bytes }) => decoder.decode(bytes, { stream: true })).join("");
}

/**
 * @param {string} text one operation or a batch in JSON, or a bare document
 * @returns {unknown[]}
 */
function documentsIn(text) {
  try {
    return [JSON.parse(text)].flat().map((operation) => operation?.query);
  } catch {
    return /^\s*query\b/.test(text) ? [text] : [];
  }
}

/** @param {unknown} source */
function onlyReads(source) {
  if (typeof source !== "string") return false;
  const code = source.replace(STRINGS_AND_COMMENTS, " ");
  return OPENS_A_READ.test(code) && !HOLDS_A_MUTATION.test(code);
}
