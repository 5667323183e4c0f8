// The field for a secret's value: two fields, if it is for a site's HTTP authentication.

import type { ComponentProps } from "react";
import { TextField } from "./Field";
import { hostOf } from "./format";

type Props = ComponentProps<typeof TextField> & { parameter: string; site?: string | null };

export function SecretInput({ parameter, site, ...field }: Props) {
  if (parameter !== site) return <TextField {...field} type="password" />;
  const { name, required } = field;
  return (
    <div className="stack">
      <TextField {...{ name, required }} label={`User name for ${hostOf(site)}`} />
      <TextField
        {...field}
        label={`Password for ${hostOf(site)}`}
        type="password"
        required={false}
      />
    </div>
  );
}

/** What was typed into the SecretInput of that name. */
export function secretIn(form: FormData, name: string) {
  const parts = form.getAll(name).map(String);
  return parts.some(Boolean) ? parts.join(":") : "";
}
