// What the user gave the browser itself, outside any page, and a run must be given too: a password
// for HTTP authentication, or leave for a site to call the local network. Only the origin is told.

import * as consent from "./consent.js";
import * as tabs from "./tabs.js";

const PASSWORD_SCHEME = /(^|,)\s*(basic|digest|ntlm)\b/i;
const PRIVATE_ADDRESS =
  /^(127|10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.|^(::1$|f[cd]..:|fe[89ab].:)/;

/** The address that last asked for a password. */
let challenged = "";

/**
 * Reports a challenge only once it is passed, since the user may have had no use for that page.
 * @param {chrome.webRequest.OnHeadersReceivedDetails} details
 */
export function answered({ tabId: tab, url, statusCode, responseHeaders = [], timeStamp }) {
  if (statusCode === 401) {
    const asks = responseHeaders.some(
      ({ name, value = "" }) => /^www-authenticate$/i.test(name) && PASSWORD_SCHEME.test(value),
    );
    if (asks && consent.watching() && consent.coversAddress(url)) challenged = url;
  } else if (url === challenged) {
    challenged = "";
    const followed = { http_auth: new URL(url).origin };
    tabs.report({
      kind: "effect",
      tab,
      at: timeStamp / 1000,
      url: tabs.addressOf(tab) || url,
      followed,
    });
  }
}

/**
 * Reports a page that has called a private address, with the user's permission. The address alone
 * would not do: behind a proxy, it is always the proxy's.
 * @param {{tabId: number, url: string, type: string, ip?: string, timeStamp: number}} details
 */
export async function ended({ tabId: tab, url, type, ip = "", timeStamp }) {
  if (type === "main_frame" || !consent.watching() || !PRIVATE_ADDRESS.test(ip)) return;
  const page = tabs.addressOf(tab);
  if (!page || new URL(page).origin === new URL(url).origin) return;
  const asked = chrome.scripting.executeScript({ target: { tabId: tab }, func: permittedOrigin });
  const [{ result }] = await asked.catch(() => [{ result: null }]);
  if (result !== new URL(page).origin) return;
  const followed = { local_network: result };
  tabs.report({ kind: "effect", tab, at: timeStamp / 1000, url: page, followed });
}

/** Runs in the page. Chrome has had one permission for this, and then two. */
async function permittedOrigin() {
  for (const name of ["local-network", "loopback-network", "local-network-access"]) {
    const asked = navigator.permissions.query({ name: /** @type {PermissionName} */ (name) });
    if ((await asked.catch(() => null))?.state === "granted") return location.origin;
  }
  return null;
}
