// Signing in: a one-time ticket in the address is traded for a token, which lasts until the daemon
// stops. The answer is kept in the origin's cache storage: a cookie would go to every port of this
// host, and sharing the login of another local site would hand local storage to runs.

const SIGN_IN_PATH = "sign-in";
const TICKET = "#ticket=";
const kept = () => caches.open("session");
let current = "";

export const token = () => current;

/** Another tab, or the panel, may have signed in since. */
export async function loadToken() {
  current = (await (await (await kept()).match(SIGN_IN_PATH))?.json())?.token ?? "";
}

export async function signIn() {
  if (location.hash.startsWith(TICKET)) await redeem();
  await loadToken();
}

async function redeem() {
  const [ticket, page = "/"] = location.hash.slice(TICKET.length).split("&page=");
  history.replaceState(null, "", `#${page}`);
  // With no answer, or a spent ticket, the feed of changes finds out how things stand.
  const answer = await fetch(SIGN_IN_PATH, { method: "POST", body: ticket }).catch(() => null);
  if (answer?.ok) await (await kept()).put(SIGN_IN_PATH, answer);
}

// A ticket for a studio that is already open loads no new document.
addEventListener("hashchange", () => location.hash.startsWith(TICKET) && location.reload());

export const inPanel = window.parent !== window;

/** The side panel answers by loading the studio afresh, with a new ticket. */
export function askPanelForTicket() {
  if (inPanel) window.parent.postMessage({ signIn: location.hash.slice(1) }, "*");
}
