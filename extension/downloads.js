// Chrome's downloads API does not say which tab a file came from, so the response is judged here.

const SAVED_TYPES =
  /^(text\/(csv|tab-separated-values|calendar|vcard)|application\/(octet-stream|zip|gzip|x-(tar|gzip|zip|7z)|msword|vnd\.(ms-|openxmlformats|oasis)))/i;

/**
 * The name of the file, if a browser saves this answer to a navigation instead of showing it.
 * @param {string} url
 * @param {number} status
 * @param {{name: string, value?: string}[]} headers
 */
export function downloadName(url, status, headers) {
  /** @param {string} wanted */
  const header = (wanted) => headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";
  const disposition = header("content-disposition");
  const saved = /^\s*attachment/i.test(disposition) || SAVED_TYPES.test(header("content-type"));
  if (!saved || status >= 300 || status === 204) return null;

  const encoded = /filename\*\s*=\s*[\w-]+'[\w-]*'([^;\s]+)/i.exec(disposition)?.[1];
  const [, quoted, bare] = /filename\s*=\s*(?:"([^"]*)"|([^;]*))/i.exec(disposition) ?? [];
  const name = decoded(encoded) || quoted || bare?.trim() || decoded(new URL(url).pathname);
  return name.split(/[/\\]/).pop() || "download";
}

function decoded(text = "") {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
