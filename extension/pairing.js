// Finding the daemon that this copy of the extension belongs to.

export const SOCKET_PATH = "/api/v1/extension/socket";
const PROBE_MS = 5000;
// The status with which the daemon says that it needs the user.
const LOCKED = 428;

/** @typedef {{port: number, token: string, version: string}} Pairing */

/**
 * Read afresh each time, because the daemon rewrites the file when its port changes.
 * @returns {Promise<Pairing>}
 */
export async function readPairing() {
  const response = await fetch(chrome.runtime.getURL("pairing.json"), { cache: "no-store" });
  return response.json();
}

/**
 * Whatever holds the port must show that it knows the token before it is told anything. Asking
 * this way also avoids failed WebSockets, after a few of which Chrome delays the next by seconds.
 * @returns {Promise<Pairing | "locked" | "down">}
 */
export async function findDaemon() {
  try {
    const pairing = await readPairing();
    const challenge = crypto.randomUUID();
    const answer = await fetch(
      `http://127.0.0.1:${pairing.port}${SOCKET_PATH}?challenge=${challenge}`,
      { credentials: "omit", redirect: "error", signal: AbortSignal.timeout(PROBE_MS) },
    );
    if (answer.status === LOCKED) return "locked";
    const proven = answer.headers.get("Alloy-Proof") === (await sign(pairing.token, challenge));
    return proven ? pairing : "down";
  } catch {
    return "down";
  }
}

/** @param {string} token @param {string} text */
export async function sign(token, text) {
  const utf8 = new TextEncoder();
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", utf8.encode(token), hmac, false, ["sign"]);
  const digest = new Uint8Array(await crypto.subtle.sign(hmac, key, utf8.encode(text)));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
