// The fields for a schedule's times and zone, with a preview of the next times.

import { useId, useState } from "react";
import { useQuery } from "../api";
import { TextField, useDebounced } from "../kit";
import { inZone, seconds } from "./times";

const TYPING_MS = 350;
const HERE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone").filter((each) => each !== "UTC")];

/** The times that the words name are shown as they are typed. */
export function WhenFields(props: { when?: string; zone?: string | null }) {
  const list = useId();
  const [typed, setTyped] = useState({ when: props.when ?? "", zone: props.zone ?? HERE });
  const asked = useDebounced(typed, TYPING_MS);
  const fields = asked.when.trim() ? { ...asked, count: 3 } : null;
  const { data, error } = useQuery("/schedule-preview", fields, { topics: [] });
  return (
    <>
      <TextField
        label="When"
        name="when"
        required
        placeholder="every weekday at 8:30am"
        hint="In plain English, or as five-field cron."
        value={typed.when}
        onChange={(event) => setTyped({ ...typed, when: event.target.value })}
      />
      <TextField
        label="Time zone"
        name="zone"
        required
        list={list}
        value={typed.zone}
        onChange={(event) => setTyped({ ...typed, zone: event.target.value })}
      />
      <datalist id={list}>
        {ZONES.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      <div className="schedule-preview hint" role="status">
        {error && <p className="fault">{error.message}</p>}
        {!fields && <p>The next times appear here.</p>}
        {data && <Coming times={data} />}
      </div>
    </>
  );
}

/** Each ISO string already bears its zone's clock time, which is kept as it stands. */
export function Coming({ times }: { times: string[] }) {
  return (
    <ol aria-label="Next times">
      {times.map((each) => (
        <li key={each}>{inZone(seconds(`${each.slice(0, 19)}Z`), "UTC")}</li>
      ))}
    </ol>
  );
}
