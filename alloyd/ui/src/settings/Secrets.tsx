// Settings: storing and removing the workflows' secrets.

import { Trash2 } from "lucide-react";
import { useState } from "react";
import { post, useQuery } from "../api";
import type { WantedSecret } from "../api/generated/answers";
import {
  Badge,
  Button,
  FormDialog,
  hostOf,
  IconButton,
  Loaded,
  SecretInput,
  secretIn,
} from "../kit";
import { Section } from "./Section";

export function Secrets() {
  const secrets = useQuery("/studio/secrets", {}, { topics: ["workflow"] });
  return (
    <Section
      title="Secrets"
      about="A secret is filled in only on its own site, and is never shown again or exported."
    >
      <Loaded query={secrets}>
        {(all) =>
          all.length ? (
            all.map((each) => <Row key={`${each.workflow} ${each.parameter}`} secret={each} />)
          ) : (
            <p className="muted">No workflow needs one yet.</p>
          )
        }
      </Loaded>
    </Section>
  );
}

function Row({ secret: { workflow, parameter, site, stored } }: { secret: WantedSecret }) {
  const [open, setOpen] = useState<"set" | "remove">();
  const close = () => setOpen(undefined);
  const which = { name: workflow, parameter };
  const called = `“${parameter}” of “${workflow}”`;
  const verb = stored ? "Replace" : "Set";
  return (
    <div className="row">
      <div className="grow">
        <p className="row">
          <span className="clip">{parameter}</span>
          <Badge tone={stored ? "success" : "warning"}>{stored ? "Stored" : "Not set"}</Badge>
        </p>
        <p className="hint clip">
          {workflow} · {hostOf(site)}
        </p>
      </div>
      <Button aria-label={`${verb} ${called}`} onClick={() => setOpen("set")}>
        {verb}
      </Button>
      {stored && (
        <IconButton icon={Trash2} label={`Remove ${called}`} onClick={() => setOpen("remove")} />
      )}
      {open === "set" && (
        <FormDialog
          title={`${verb} ${called}`}
          action="Store"
          onClose={close}
          onSubmit={(form) =>
            post("/workflows/{name}/secrets", { ...which, value: secretIn(form, "value") })
          }
        >
          <SecretInput
            label="Value"
            name="value"
            {...{ parameter, site }}
            hint={`Filled in only on ${hostOf(site)}.`}
            required
          />
        </FormDialog>
      )}
      {open === "remove" && (
        <FormDialog
          title={`Remove ${called}?`}
          action="Remove"
          danger
          onClose={close}
          onSubmit={() => post("/workflows/{name}/secrets/remove", which)}
        >
          <p>The next run asks for it again.</p>
        </FormDialog>
      )}
    </div>
  );
}
