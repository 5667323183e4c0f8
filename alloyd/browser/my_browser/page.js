// Runs first in every page that a run opens in the user's browser.

(() => {
  const page = /** @type {Record<string, any>} */ (window);

  // A link that is opened with Ctrl or Shift names no opener, so its tab would pass for the user's.
  addEventListener("click", (event) => {
    const link = event.composedPath().find((each) => each instanceof HTMLAnchorElement);
    const isForNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!isForNewTab || event.defaultPrevented || !link?.protocol.startsWith("http")) return;
    event.preventDefault();
    open(link.href, "_blank", "noopener");
  });

  /**
   * Makes a call that hands work to a shared worker or another tab ask the run first.
   * The name to ask by exists only once the run holds changes back: see worker_messages.py.
   * @param {any} owner
   * @param {string} name
   * @param {(self: any) => string | null} recipient its address, "" if none, or null not to ask
   */
  function askFirst(owner, name, recipient) {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply(call, self, args) {
        const address = page.alloyMayHandOn ? recipient(self) : null;
        if (address === null) return Reflect.apply(call, self, args);
        return page
          .alloyMayHandOn(address)
          .then((/** @type {boolean} */ may) => may && Reflect.apply(call, self, args));
      },
    });
  }

  /** @type {WeakMap<MessagePort, string>} */
  const workerPorts = new WeakMap();
  page.SharedWorker &&= new Proxy(page.SharedWorker, {
    construct(made, args, kind) {
      const worker = Reflect.construct(made, args, kind);
      workerPorts.set(worker.port, new URL(args[0], document.baseURI).href);
      return worker;
    },
  });
  askFirst(page.ServiceWorker?.prototype, "postMessage", (worker) => worker.scriptURL);
  askFirst(page.SyncManager?.prototype, "register", () => location.href);
  askFirst(page.BackgroundFetchManager?.prototype, "fetch", () => location.href);
  askFirst(MessagePort.prototype, "postMessage", (port) => workerPorts.get(port) ?? null);
  askFirst(BroadcastChannel.prototype, "postMessage", () => "");
})();
