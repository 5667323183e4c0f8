// The Settings page, which lists its sections.

import "./settings.css";
import { useQuery } from "../api";
import { MyBrowser } from "../browser/MyBrowser";
import { Loaded, Page } from "../kit";
import { Assistants } from "../outputs/Assistants";
import { Banks } from "./Banks";
import { Capture } from "./Capture";
import { Exclusions } from "./Exclusions";
import { Logins } from "./Logins";
import { Model } from "./Model";
import { Notifications } from "./Notifications";
import { Patterns } from "./Patterns";
import { Retention } from "./Retention";
import { Secrets } from "./Secrets";
import { Space } from "./Space";

export function SettingsPage() {
  const preferences = useQuery("/preferences", {}, { topics: ["status"] });
  return (
    <Page title="Settings">
      <Loaded query={preferences}>
        {({ consent, retention_days }) => (
          <div className="settings">
            <Capture consent={consent} />
            <Exclusions consent={consent} />
            <Banks />
            <Retention days={retention_days} />
            <Space />
            <Patterns patterns={consent.patterns} />
            <Secrets />
            <Logins />
            <MyBrowser />
            <Notifications />
            <Assistants />
            <Model />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
