// The field in which a run is given a secret, with the choice to remember it.

import { post } from "../../api";
import type { Parameter } from "../../api/generated/answers";
import { attempt, Check, hostOf, label, SecretInput } from "../../kit";

type Props = {
  parameter: Parameter;
  stored: boolean;
  autoFocus?: boolean;
  /** Whether "Remember it" starts ticked. Null leaves it out. */
  remember?: boolean | null;
};

export function SecretField({ parameter, stored, autoFocus, remember = false }: Props) {
  const { name, site } = parameter;
  return (
    <div>
      <SecretInput
        label={label(name)}
        name={`value ${name}`}
        parameter={name}
        site={site}
        required={!stored}
        autoFocus={autoFocus}
        placeholder={stored ? "Stored; type to use another" : undefined}
        hint={site && `Entered only on ${hostOf(site)}.`}
      />
      {remember !== null && (
        <Check name={`keep ${name}`} defaultChecked={remember}>
          Remember it, encrypted
        </Check>
      )}
    </div>
  );
}

/** Stores those of the `kept` secrets that were given a value. */
export async function storeSecrets(name: string, values: Record<string, string>, kept: string[]) {
  for (const parameter of kept.filter((each) => values[each])) {
    await attempt(post("/workflows/{name}/secrets", { name, parameter, value: values[parameter] }));
  }
}
