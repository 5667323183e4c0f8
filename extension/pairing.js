/**
 * Read afresh each time, because the daemon rewrites the file when its port changes.
 * @returns {Promise<{port: number, token: string}>}
 */
export async function readPairing() {
  const response = await fetch(chrome.runtime.getURL("pairing.json"), { cache: "no-store" });
  return response.json();
}
