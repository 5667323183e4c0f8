// Settings: turning always-on capture on, off or to pause.

import { Pause, Play } from "lucide-react";
import { post, useStatus } from "../api";
import type { Consent } from "../api/generated/answers";
import { attempt, Button, Menu, moment, Switch } from "../kit";
import { href } from "../shell/router";
import { Section } from "./Section";

const PAUSES = { "For 15 minutes": 15, "For an hour": 60, "For a day": 24 * 60 };

export function Capture({ consent }: { consent: Consent }) {
  const { paused_until, extension_connected } = useStatus();
  const turn = (on: boolean) => attempt(post("/capture", { on }));
  const pauses = Object.entries(PAUSES).map(([label, minutes]) => ({
    label,
    onSelect: () => attempt(post("/capture/pause", { minutes })),
  }));
  return (
    <Section title="Capture" about="What Alloy sees stays on this computer, encrypted.">
      <Switch
        label="Always-on capture"
        hint="Keeps what you do in the browser between recordings too. Passwords and card numbers are left out."
        checked={consent.on}
        onChange={turn}
      />
      {consent.on && (
        <div className="row">
          <p className="grow">
            {paused_until ? (
              `Paused until ${moment(paused_until)}`
            ) : extension_connected ? (
              "Capturing now"
            ) : (
              <a href={href("start")}>Connect a browser to begin</a>
            )}
          </p>
          {paused_until ? (
            <Button icon={Play} onClick={() => turn(true)}>
              Resume
            </Button>
          ) : (
            <Menu label="Pause" icon={Pause} showLabel items={pauses} />
          )}
        </div>
      )}
    </Section>
  );
}
