// Signing in: a one-time ticket in the address is traded for a token, which lasts until the daemon
// stops. It is kept in the origin's storage, since a cookie would go to every port of this host.

const KEY = "alloy.session";
const TICKET = "#ticket=";

export const token = () => localStorage.getItem(KEY) ?? "";

export async function signIn() {
  if (!location.hash.startsWith(TICKET)) return;
  const [ticket, page = "/"] = location.hash.slice(TICKET.length).split("&page=");
  history.replaceState(null, "", `#${page}`);
  // With no answer, or a spent ticket, the feed of changes finds out how things stand.
  const answer = await fetch("sign-in", { method: "POST", body: ticket }).catch(() => null);
  if (answer?.ok) localStorage.setItem(KEY, (await answer.json()).token);
}

// A ticket for a studio that is already open loads no new document.
addEventListener("hashchange", () => location.hash.startsWith(TICKET) && location.reload());

export const inPanel = window.parent !== window;

/** The side panel answers by loading the studio afresh, with a new ticket. */
export function askPanelForTicket() {
  if (inPanel) window.parent.postMessage({ signIn: location.hash.slice(1) }, "*");
}
