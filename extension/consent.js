// What may be captured, and when. It is kept in session storage, so it outlasts a sleeping worker,
// while a browser that has just started watches nothing until the daemon says so.

import { readPairing } from "./pairing.js";

const LOOPBACK = new Set(["127.0.0.1", "localhost", "[::1]"]);

/**
 * The latest period of watching, in seconds since 1970.
 * @type {{since: number, until: number | null}}
 */
let period = { since: 0, until: 0 };
let daemonPort = "";

export async function restore() {
  const saved = await chrome.storage.session.get("period");
  period = /** @type {typeof period | undefined} */ (saved.period) ?? period;
  await learnDaemonPort();
}

async function learnDaemonPort() {
  const pairing = await readPairing().catch(() => null);
  if (pairing) daemonPort = String(pairing.port);
}

export function watching() {
  return period.until === null;
}

/**
 * @param {boolean} on
 * @returns {Promise<boolean>} whether that was a change
 */
export async function set(on) {
  const changed = on !== watching();
  const now = Date.now() / 1000;
  if (changed) period = on ? { since: now, until: null } : { ...period, until: now };
  await Promise.all([chrome.storage.session.set({ period }), learnDaemonPort()]);
  return changed;
}

/**
 * An action can be reported just after watching ends, so its own time decides.
 * @param {number} at
 */
export function coversTime(at) {
  return at >= period.since && (period.until === null || at <= period.until);
}

/** @param {string | undefined} address */
export function coversAddress(address) {
  if (!address || !URL.canParse(address)) return false;
  const { protocol, hostname, port } = new URL(address);
  const own = LOOPBACK.has(hostname) && port === daemonPort;
  return (protocol === "http:" || protocol === "https:") && !own;
}
