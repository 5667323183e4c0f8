// Settings: the user's own patterns of text to mask.

import { EntryList } from "./EntryList";
import { Section } from "./Section";

export function Patterns({ patterns }: { patterns: string[] }) {
  return (
    <Section
      title="Patterns"
      about="Alloy masks the secrets that it recognizes. Add shapes of your own, such as a case number."
    >
      <EntryList
        list="patterns"
        entries={patterns}
        label="Mask text that matches"
        example="CASE-\d{6}"
        hint="A regular expression. It applies to what is captured from now on."
      />
    </Section>
  );
}
