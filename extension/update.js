// Reloads the extension when the daemon has written other code into its folder.
// Chrome keeps the old worker until then, even over a restart of the browser.

/** Filled in by alloyd/services/capture/pairing.py. The manifest can be newer than the worker. */
export const VERSION = "__ALLOY_VERSION__";

/** The version to reload for, if any. @type {string | null} */
export let due = null;

/** One reload is tried for each version, so that one which fails starts no loop. @param {string} offered */
export async function check(offered) {
  const { reloadedFor } = await chrome.storage.local.get("reloadedFor");
  due = offered === VERSION || offered === reloadedFor ? null : offered;
  if (reloadedFor === VERSION) await chrome.storage.local.remove("reloadedFor");
}

export async function reload() {
  await chrome.storage.local.set({ reloadedFor: due });
  chrome.runtime.reload();
}
