// The tabs of Alloy's own runs in this browser. What happens in them is not the user's doing.

/** As in alloyd/browser/my_browser/relay.py. */
const FIRST_ADDRESS = "about:blank#alloy-run";
/** A closed tab stays listed, since its last events can come after its end. */
const MAX_TABS = 1000;

/** @type {number[]} */
let tabs = [];

export async function restore() {
  const saved = await chrome.storage.session.get("runTabs");
  tabs = /** @type {number[] | undefined} */ (saved.runTabs) ?? [];
}

/** @param {number | undefined} tab */
export function owns(tab) {
  return tab !== undefined && tabs.includes(tab);
}

/** @param {{tabId: number, frameId: number, url: string}} navigation */
export function noteNavigation({ tabId, frameId, url }) {
  if (frameId === 0 && url === FIRST_ADDRESS) add(tabId);
}

/** @param {{sourceTabId: number, tabId: number}} opening */
export function noteOpening({ sourceTabId, tabId }) {
  if (owns(sourceTabId)) add(tabId);
}

/** @param {number} tab */
function add(tab) {
  if (owns(tab)) return;
  tabs = [...tabs, tab].slice(-MAX_TABS);
  chrome.storage.session.set({ runTabs: tabs });
}
