// Settings: the sites that are never captured, or the only ones that are.

import type { Consent } from "../api/generated/answers";
import { EntryList } from "./EntryList";
import { Section } from "./Section";

export function Exclusions({ consent }: { consent: Consent }) {
  return (
    <Section title="Sites" about="These rules hold for recordings too, and cover subdomains.">
      <EntryList
        list="excluded"
        entries={consent.excluded}
        label="Never capture"
        example="example.com"
        hint="What was captured there before stays until you forget it, under Activity."
      />
      <EntryList
        list="only"
        entries={consent.only}
        label="Capture only"
        example="work.example.com"
        hint={
          consent.only.length
            ? "No other site is captured."
            : "While this is empty, every other site may be captured."
        }
      />
    </Section>
  );
}
