// Runs in the user's own browser: the setting, each workflow's choice, and the offer after a stop.

import { AppWindow, Trash2 } from "lucide-react";
import { useState } from "react";
import { post, useAction } from "../api";
import { attempt, Button, IconButton, Loaded, Notice, Switch } from "../kit";
import { Section as SettingsSection } from "../settings/Section";
import { href } from "../shell/router";
import { usePageState } from "../workflow/pageState";
import { Section } from "../workflow/SidePanel";
import { browserName, Guide, useMyBrowser } from "./Guide";

export function MyBrowser() {
  const state = useMyBrowser();
  const [guiding, guide] = useState(false);
  const connecting = useAction(() => post("/my-browser/connect", {}));
  return (
    <SettingsSection
      title="My browser"
      about="For a site whose sign-in cannot be shared, or that keeps automated browsers out. Choose it on a workflow's Edit tab."
    >
      <Loaded query={state}>
        {({ address, connected, workflows }) => (
          <div className="stack">
            <div className="row wrap">
              <p className="grow clip">
                {address
                  ? `${browserName(address)}, ${connected ? "connected" : "not connected"}`
                  : "Not set up"}
              </p>
              {address && !connected && (
                <Button busy={connecting.busy} onClick={() => connecting.run()}>
                  Connect
                </Button>
              )}
              <Button onClick={() => guide(true)}>
                {address ? "Choose another" : "Set it up"}
              </Button>
              {address && (
                <IconButton
                  icon={Trash2}
                  label="Disconnect and forget this browser"
                  onClick={() => attempt(post("/my-browser", { address: null }))}
                />
              )}
            </div>
            {connecting.error && !connected && <Notice tone="danger">{connecting.error}</Notice>}
            {Object.entries(workflows).map(([id, name]) => (
              <p key={id} className="clip">
                <a href={href("workflows", name)}>{name}</a> runs in it.
              </p>
            ))}
          </div>
        )}
      </Loaded>
      {guiding && <Guide onClose={() => guide(false)} />}
    </SettingsSection>
  );
}

/** The open workflow's choice. Turning it on leads through the guide, if no browser is named. */
function useChoice() {
  const { id } = usePageState().workflow;
  const { data } = useMyBrowser();
  const [guiding, guide] = useState(false);
  const turn = (my_browser: boolean) =>
    my_browser && !data?.address
      ? guide(true)
      : attempt(post("/workflows/{name}/browser", { name: id, my_browser }));
  const dialog = guiding && <Guide workflow={id} onClose={() => guide(false)} />;
  return { isOn: !!data && id in data.workflows, turn, dialog };
}

export function BrowserSection() {
  const { isOn, turn, dialog } = useChoice();
  return (
    <Section title="Browser">
      <Switch
        label="Run in my browser"
        hint="Its runs, schedules and batches act as whoever is signed in there. A schedule that changes a site asks for approval again."
        checked={isOn}
        onChange={turn}
      />
      {dialog}
    </Section>
  );
}

export function OfferMyBrowser() {
  const { isOn, turn, dialog } = useChoice();
  return (
    <>
      {isOn ? (
        <p className="hint" role="status">
          It now runs in your browser.
        </p>
      ) : (
        <Button icon={AppWindow} onClick={() => turn(true)}>
          Use my browser for this workflow
        </Button>
      )}
      {dialog}
    </>
  );
}

/** For an approval. */
export const InMyBrowser = ({ is }: { is: boolean }) =>
  is && <Notice>It runs in your own browser, as whoever is signed in there.</Notice>;
