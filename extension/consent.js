// What may be captured, and when. It is kept in session storage, so it outlasts a sleeping worker,
// while a browser that has just started watches nothing until the daemon says so.

import { readPairing } from "./pairing.js";
import { configureRedaction } from "./redaction/redact.js";

const LOOPBACK = new Set(["127.0.0.1", "localhost", "[::1]"]);

/** @typedef {{key: string, patterns: string[]}} Redaction */
/**
 * @typedef {{excluded: string[], only: string[], starts_recording?: boolean,
 *   redaction: Redaction}} Rules
 */

/**
 * The latest period of watching, in seconds since 1970.
 * @type {{since: number, until: number | null}}
 */
let period = { since: 0, until: 0 };
/** @type {Rules | null} */
let rules = null;
let daemonPort = "";

export async function restore() {
  /** @type {{period?: typeof period, rules?: Rules}} */
  const saved = await chrome.storage.session.get(["period", "rules"]);
  period = saved.period ?? period;
  useRules(saved.rules ?? null);
  await learnDaemonPort();
}

/** @param {Rules | null} given */
function useRules(given) {
  if (given && serialised(given) !== serialised(rules)) configureRedaction(given.redaction);
  rules = given;
}

async function learnDaemonPort() {
  const pairing = await readPairing().catch(() => null);
  if (pairing) daemonPort = String(pairing.port);
}

export function watching() {
  return period.until === null;
}

export function everWatched() {
  return period.since > 0;
}

/** Whether a recording is going that has not been paused. */
export function startsRecording() {
  return rules?.starts_recording === true;
}

export function redaction() {
  return rules?.redaction;
}

/**
 * @param {boolean} on
 * @param {Rules | null} given
 * @returns {Promise<boolean>} whether that was a change
 */
export async function set(on, given = rules) {
  const switched = on !== watching();
  const changed = switched || (on && serialised(given) !== serialised(rules));
  const now = Date.now() / 1000;
  if (switched) period = on ? { since: now, until: null } : { ...period, until: now };
  useRules(given);
  await Promise.all([chrome.storage.session.set({ period, rules }), learnDaemonPort()]);
  return changed;
}

/** Storage does not keep the order of an object's keys. @param {Rules | null} some */
function serialised(some) {
  return JSON.stringify([
    some?.excluded,
    some?.only,
    some?.starts_recording,
    some?.redaction.key,
    some?.redaction.patterns,
  ]);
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
  if (!rules || !address || !URL.canParse(address)) return false;
  const { protocol, hostname, port } = new URL(address);
  if (protocol !== "http:" && protocol !== "https:") return false;
  if (LOOPBACK.has(hostname) && port === daemonPort) return false;
  /** @param {string} site */
  const holds = (site) => isWithin(hostname, site);
  return !rules.excluded.some(holds) && (!rules.only.length || rules.only.some(holds));
}

/**
 * @param {string} hostname as in a URL
 * @param {string} site as `canonical` in alloyd/domain/consent.py spells it
 */
export function isWithin(hostname, site) {
  return `.${canonical(hostname)}`.endsWith(`.${site}`);
}

/** @param {string} hostname */
export function canonical(hostname) {
  return hostname.replace(/^[.[]+|[.\]]+$/g, "");
}
