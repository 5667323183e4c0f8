// Short messages that show for a few seconds, or until their page is left.

import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useSyncExternalStore } from "react";
import { errorMessage } from "../api";
import { pageOf } from "../shell/router";
import { Button, IconButton } from "./Button";
import { RemedyButton } from "./RemedyButton";

type Options = { tone?: "success" | "danger"; action?: { label: string; onSelect: () => void } };
type Shown = Options & { text: string; page: string };

const SHOWN_MS = { success: 5000, danger: 12_000 };
const MAX_COUNT = 3;
let shown: Shown[] = [];
let changed = () => {};

function show(next: Shown[]) {
  shown = next;
  changed();
}

const dismiss = (one: Shown) => show(shown.filter((each) => each !== one));

addEventListener("hashchange", () =>
  show(shown.filter((each) => each.page === pageOf(location.hash))),
);

export function toast(text: string, options: Options = {}) {
  const one = { text, page: pageOf(location.hash), ...options };
  show([...shown.filter((each) => each.text !== text), one].slice(-MAX_COUNT));
  setTimeout(() => dismiss(one), SHOWN_MS[options.tone ?? "success"]);
}

/** Waits for the work, and shows its refusal, or else `done`, as a toast. */
export async function attempt<T>(work: Promise<T>, done?: string): Promise<T | undefined> {
  try {
    const result = await work;
    if (done) toast(done);
    return result;
  } catch (error) {
    toast(errorMessage(error), { tone: "danger" });
  }
}

function subscribe(listener: () => void) {
  changed = listener;
  return () => {};
}

export function Toasts() {
  return (
    <div className="toasts" role="status">
      {useSyncExternalStore(subscribe, () => shown).map((one) => (
        <div key={one.text} className={`toast ${one.tone ?? "success"}`}>
          {one.tone === "danger" ? <CircleAlert aria-hidden /> : <CircleCheck aria-hidden />}
          <p>
            {one.text}
            <RemedyButton message={one.text} />
          </p>
          {one.action && (
            <Button
              onClick={() => {
                dismiss(one);
                one.action?.onSelect();
              }}
            >
              {one.action.label}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(one)} />
        </div>
      ))}
    </div>
  );
}
