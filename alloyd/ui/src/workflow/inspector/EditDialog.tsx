// A form dialog whose fields become edits of the workflow.

import { type ReactNode, useState } from "react";
import { FormDialog } from "../../kit";
import { type Edit, useEditing } from "../editing";

type Props = {
  title: string;
  action: string;
  /** `field` gives what was entered under a name. */
  asEdits: (field: (name: string) => string) => Edit[];
  onDone?: () => void;
  onClose: () => void;
  children: ReactNode;
};

export function EditDialog({ asEdits, onDone, ...rest }: Props) {
  const { edit, version } = useEditing();
  const [base, setBase] = useState(version);
  async function submit(form: FormData) {
    const edits = asEdits((name) => String(form.get(name) ?? ""));
    setBase(undefined);
    if (edits.length) await edit(edits, base);
    onDone?.();
  }
  return <FormDialog {...rest} onSubmit={submit} />;
}
