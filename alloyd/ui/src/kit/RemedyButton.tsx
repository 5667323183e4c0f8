// The button that leads from a message to the place where its remedy is.

import { buttonFor } from "../api/remedies";
import { href, useHash } from "../shell/router";

const settings = (section: string) => `${href("settings")}?${new URLSearchParams({ section })}`;

/** By the name that `remedies.json` gives it. */
export const BUTTONS: Record<string, [label: string, address: string]> = {
  activity: ["Go to Activity", href("activity")],
  browser: ["Connect a browser", href("start")],
  capture: ["Go to Capture", settings("Capture")],
  logins: ["Go to Shared logins", settings("Shared logins")],
  model: ["Set up the model", settings("Model")],
  my_browser: ["Go to My browser", settings("My browser")],
  recording: ["Show the recording", href("recording")],
  schedules: ["Go to your schedules", href("schedules")],
  secrets: ["Go to Secrets", settings("Secrets")],
  workflows: ["Go to your workflows", href()],
};

/** Nothing, if the message has no such remedy or the user is on that page already. */
export function RemedyButton({ message }: { message: unknown }) {
  const page = useHash().split("?")[0] || href();
  const name = typeof message === "string" && buttonFor(message);
  if (!name) return null;
  const [label, address] = BUTTONS[name];
  if (address.split("?")[0] === page) return null;
  return (
    <a className="button secondary remedy" href={address}>
      {label}
    </a>
  );
}
