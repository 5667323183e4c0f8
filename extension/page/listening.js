// Whether this page is being captured, for the scripts that must not import the recorder.

/** Aborting it removes the recorder's listeners. @type {AbortController | null} */
export let listening = null;

/** @param {AbortController | null} controller */
export function setListening(controller) {
  listening = controller;
}
