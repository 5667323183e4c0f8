// The side panel frames the studio and signs it in. Its key is read from a file that no content
// script can fetch, and never passes through the worker, a message or the extension's storage.

import { readPairing, sign } from "./pairing.js";

const RETRY_MS = 1000;
const PROBE_MS = 5000;
const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));
const notRunning = /** @type {HTMLElement} */ (document.querySelector("main"));
let signingIn = false;

/** @param {string} address @param {RequestInit} [options] */
async function fetchJson(address, options) {
  const signal = AbortSignal.timeout(PROBE_MS);
  const careful = /** @type {const} */ ({
    cache: "no-store",
    credentials: "omit",
    redirect: "error",
  });
  const answer = await fetch(address, { ...careful, signal, ...options });
  if (!answer.ok) throw new Error("Alloy refused the panel.");
  return answer.json();
}

/** Both files are read afresh, because each start of the daemon writes a new key. */
async function signInAddress() {
  const [{ port }, { key }] = await Promise.all([readPairing(), fetchJson("panel.json")]);
  const endpoint = `http://127.0.0.1:${port}/alloy-studio/panel`;
  const challenge = crypto.randomUUID();
  const { proof } = await fetchJson(`${endpoint}?challenge=${challenge}`);
  if (proof !== (await sign(key, challenge))) throw new Error("Another program has the port.");
  const { path } = await fetchJson(endpoint, {
    method: "POST",
    headers: { Authorization: `Bearer ${key}` },
  });
  return new URL(path, endpoint).href;
}

/** @param {string} page */
async function signIn(page) {
  if (signingIn) return;
  signingIn = true;
  for (;;) {
    const address = await signInAddress().catch(() => null);
    notRunning.hidden = !!address;
    frame.hidden = !address;
    if (address) {
      frame.src = `${address}&page=${page}`;
      break;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  signingIn = false;
}

// The studio asks when its session has ended, as it does when the daemon restarts.
addEventListener("message", ({ source, data }) => {
  if (source === frame.contentWindow && typeof data?.signIn === "string") signIn(data.signIn);
});
signIn("/");
