// A dialog in two steps: a form, then the approval of what it will do.

import type { LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";

type Props = {
  title: string;
  fields: ReactNode;
  /** The fields are hidden, and the children say what is about to happen. */
  approving: boolean;
  /** The words on the main button. */
  action: string;
  icon?: LucideIcon;
  /** A button beside it. */
  other?: ReactNode;
  busy: boolean;
  onSubmit: (form: FormData) => void;
  onBack: () => void;
  onClose: () => void;
  children: ReactNode;
};

/** A form, and then its approval. A second click or Enter never approves what was not read. */
export function ApprovalDialog(props: Props) {
  const { title, approving, icon, busy, onClose } = props;
  const id = useId();
  const back = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (approving) back.current?.focus();
  }, [approving]);
  const footer = (
    <>
      <Button ref={back} onClick={approving ? props.onBack : onClose}>
        {approving ? "Back" : "Cancel"}
      </Button>
      {props.other}
      <Button
        type="submit"
        form={id}
        variant="primary"
        {...{ icon, busy }}
        onClick={(event) => event.detail > 1 && event.preventDefault()}
      >
        {props.action}
      </Button>
    </>
  );
  return (
    <Dialog {...{ title, onClose, footer }}>
      <form
        id={id}
        hidden={approving}
        onSubmit={(event) => {
          event.preventDefault();
          props.onSubmit(new FormData(event.currentTarget));
        }}
      >
        {props.fields}
      </form>
      {props.children}
    </Dialog>
  );
}
