// An editable list of sites or patterns in the settings.

import { X } from "lucide-react";
import { useState } from "react";
import { post, useAction } from "../api";
import type { ListEntryRequest } from "../api/generated/requests";
import { attempt, Button, TextField, toast } from "../kit";

type Props = {
  list: ListEntryRequest["list"];
  entries: string[];
  label: string;
  example: string;
  hint: string;
};

/** One of the lists of the preferences, with a field that adds to it. */
export function EntryList({ list, entries, label, example, hint }: Props) {
  const [typed, setTyped] = useState("");
  const put = (entry: string) => post("/preferences/{list}/add", { list, entry });
  const add = useAction(async () => {
    await put(typed);
    setTyped("");
  });
  async function remove(entry: string) {
    if (!(await attempt(post("/preferences/{list}/remove", { list, entry })))) return;
    toast(`Removed ${entry}.`, { action: { label: "Undo", onSelect: () => attempt(put(entry)) } });
  }
  return (
    <div className="stack">
      <form
        className="adder"
        onSubmit={(event) => {
          event.preventDefault();
          add.run();
        }}
      >
        <TextField
          {...{ label, hint }}
          placeholder={example}
          error={add.error}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          required
        />
        <Button type="submit" busy={add.busy} aria-label={`Add to “${label}”`}>
          Add
        </Button>
      </form>
      {entries.length > 0 && (
        <ul className="chips">
          {entries.map((entry) => (
            <li key={entry}>
              {entry}
              <button type="button" aria-label={`Remove ${entry}`} onClick={() => remove(entry)}>
                <X aria-hidden />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
