// The one WebSocket to the daemon. alloyd/web/extension_socket.py describes the protocol.

import * as outbox from "./outbox.js";
import { findDaemon, SOCKET_PATH } from "./pairing.js";
import * as update from "./update.js";

const BATCH_MS = 20;
// Chrome stops a worker after 30 s without a message.
const KEEP_ALIVE_MS = 20_000;
const FIRST_RETRY_MS = 100;
const SLOWEST_RETRY_MS = 1000;
// Long enough for the daemon to restart; after that, nobody is there to turn watching off.
const ABANDONED_MS = 10 * 60_000;

/**
 * @typedef {object} Handlers
 * @property {(order: any) => Promise<unknown>} onOrder gives the order's result
 * @property {(why: "locked" | "down", abandoned: boolean) => Promise<void>} onDisconnected
 */

/**
 * Stays connected for as long as the worker lives.
 * @param {Handlers} handlers
 */
export async function open(handlers) {
  let pause = FIRST_RETRY_MS;
  for (;;) {
    const found = await findDaemon();
    if (typeof found === "object") await update.check(found.version);
    const accepted = typeof found === "object" && (await connect(found, handlers));
    await handlers.onDisconnected(
      found === "locked" ? found : "down",
      (await disconnectedMs()) > ABANDONED_MS,
    );
    pause = accepted ? FIRST_RETRY_MS : Math.min(pause * 2, SLOWEST_RETRY_MS);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

async function disconnectedMs() {
  const { awaySince } = await chrome.storage.session.get("awaySince");
  if (typeof awaySince === "number") return Date.now() - awaySince;
  await chrome.storage.session.set({ awaySince: Date.now() });
  return 0;
}

/**
 * @param {{port: number, token: string}} pairing
 * @param {Handlers} handlers
 * @returns {Promise<boolean>} once the socket has closed: whether the daemon had accepted it
 */
function connect({ port, token }, handlers) {
  const query = new URLSearchParams({ version: update.VERSION });
  const socket = new WebSocket(`ws://127.0.0.1:${port}${SOCKET_PATH}?${query}`);
  let accepted = false;
  // One batch travels at a time, which keeps the order and stays under the daemon's rate limit.
  let sending = false;

  /** @param {string} text */
  function send(text) {
    if (socket.readyState === WebSocket.OPEN) socket.send(text);
  }

  function sendSoon() {
    if (sending) return;
    sending = true;
    setTimeout(() => {
      const batch = outbox.nextBatch().map((entry) => entry.json);
      sending = batch.length > 0;
      if (sending) send(`{"type":"actions","actions":[${batch.join(",")}]}`);
    }, BATCH_MS);
  }

  const keepAlive = setInterval(() => send('{"type":"ping"}'), KEEP_ALIVE_MS);
  socket.onopen = () => send(JSON.stringify({ type: "hello", token }));
  socket.onmessage = async ({ data }) => {
    const message = JSON.parse(data);
    if (!accepted) {
      accepted = true;
      chrome.storage.session.remove("awaySince");
      outbox.setListener(sendSoon);
      sendSoon();
    }
    if (message.type === "stored") {
      outbox.remove(message.ids);
      sending = false;
      sendSoon();
    } else {
      const outcome = await handlers.onOrder(message).then(
        (result) => ({ result }),
        (error) => {
          console.warn(`The order "${message.type}" failed.`, error);
          return { failed: true };
        },
      );
      send(JSON.stringify({ type: "done", id: message.id, ...outcome }));
    }
  };
  return new Promise((resolve) => {
    socket.onclose = ({ reason }) => {
      if (reason) console.warn(reason);
      clearInterval(keepAlive);
      outbox.setListener(null);
      resolve(accepted);
    };
  });
}
