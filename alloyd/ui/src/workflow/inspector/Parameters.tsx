// The editable list of a workflow's parameters and secrets.

import { KeyRound, Pencil, Pin, Trash2 } from "lucide-react";
import { useState } from "react";
import { post } from "../../api";
import type { Parameter } from "../../api/generated/answers";
import {
  attempt,
  FormDialog,
  label,
  Menu,
  type MenuItem,
  SecretInput,
  secretIn,
  TextField,
} from "../../kit";
import { useEditing } from "../editing";
import { usePageState } from "../pageState";
import { Section } from "../SidePanel";
import { EditDialog } from "./EditDialog";
import { SavedText } from "./SavedText";

export function Parameters() {
  const { parameters } = usePageState().workflow;
  return (
    <Section title="Parameters">
      {!parameters.length && (
        <p className="muted">None yet. A step’s menu makes one of any value that should vary.</p>
      )}
      {parameters.map((each) => (
        <Row key={each.name} {...each} />
      ))}
    </Section>
  );
}

function Row({ name: parameter, kind, secret, site, default: value }: Parameter) {
  const { workflow } = usePageState();
  const { edit } = useEditing();
  const [asking, ask] = useState<"name" | "secret">();
  const close = () => ask(undefined);
  const stored = workflow.secrets_set.includes(parameter);
  const which = { name: workflow.id, parameter };
  const forget = () => attempt(post("/workflows/{name}/secrets/remove", which), "It is removed.");
  const store = () => secret !== "code" && ask("secret");
  const fix = () => attempt(edit([{ op: "fix_parameter", parameter }]));
  const items: MenuItem[] =
    kind === "secret"
      ? [
          {
            label: "Store it",
            icon: KeyRound,
            disabled: secret === "code",
            onSelect: store,
          },
          { label: "Remove it", icon: Trash2, disabled: !stored, onSelect: forget },
        ]
      : [{ label: "Fix this value", icon: Pin, onSelect: fix }];
  return (
    <div className="wf-value">
      {kind === "secret" ? (
        <TextField
          label={label(parameter)}
          readOnly
          onClick={store}
          onKeyUp={({ key }) => key.length === 1 && store()}
          value=""
          placeholder={stored ? "Stored, encrypted" : "Asked for at each run"}
        />
      ) : (
        <SavedText
          label={label(parameter)}
          value={value ?? ""}
          lines={value?.includes("\n")}
          placeholder={value === null ? "Asked for at each run" : undefined}
          asEdit={(text) => ({ op: "set_default", parameter, default: text })}
        />
      )}
      <Menu
        label={`Change parameter ${parameter}`}
        items={[
          {
            label: "Rename",
            icon: Pencil,
            disabled: parameter === site,
            onSelect: () => ask("name"),
          },
          ...items,
        ]}
      />
      {asking === "name" && (
        <EditDialog
          title="Rename the parameter"
          action="Rename"
          asEdits={(field) => [{ op: "rename_parameter", parameter, name: field("name") }]}
          onClose={close}
        >
          <TextField label="Name" name="name" defaultValue={parameter} required maxLength={100} />
        </EditDialog>
      )}
      {asking === "secret" && (
        <FormDialog
          title="Store a secret"
          action="Store"
          onSubmit={(form) =>
            post("/workflows/{name}/secrets", { ...which, value: secretIn(form, "value") })
          }
          onClose={close}
        >
          <SecretInput
            label={label(parameter)}
            hint="It is kept encrypted on this computer, and never shown again."
            name="value"
            {...{ parameter, site }}
            required
          />
        </FormDialog>
      )}
    </div>
  );
}
