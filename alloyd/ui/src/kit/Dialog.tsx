// Modal dialogs, plain or with a form.

import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { useAction } from "../api";
import { Button, IconButton } from "./Button";
import { Notice } from "./States";

type Props = { title: string; onClose: () => void; wide?: boolean; children?: ReactNode };

/** Open for as long as it is rendered. The focus starts in its first field and goes back after. */
export function Dialog({ title, onClose, wide, children, footer }: Props & { footer?: ReactNode }) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    const first = dialog?.querySelector<HTMLElement>("input, textarea, select");
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={wide ? "dialog wide" : "dialog"}
      aria-labelledby={id}
      onClose={(event) => event.target === event.currentTarget && onClose()}
    >
      <header>
        <h2 id={id}>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      <div className="stack">{children}</div>
      {footer && <footer>{footer}</footer>}
    </dialog>
  );
}

type FormProps = Props & {
  /** The words on the button. */
  action: string;
  danger?: boolean;
  disabled?: boolean;
  onSubmit: (form: FormData) => Promise<unknown>;
};

/** A question or a form. It closes once `onSubmit` is done, or shows why that was refused. */
export function FormDialog({ action, danger, disabled, onSubmit, children, ...rest }: FormProps) {
  const id = useId();
  const { run, busy, error } = useAction(async (form: FormData) => {
    await onSubmit(form);
    rest.onClose();
  });
  const variant = danger ? "danger" : "primary";
  const footer = (
    <>
      <Button onClick={rest.onClose}>Cancel</Button>
      <Button type="submit" form={id} {...{ variant, busy, disabled }}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...rest} footer={footer}>
      <form
        id={id}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          run(new FormData(event.currentTarget));
        }}
      >
        {children}
        {error && <Notice tone="danger">{error}</Notice>}
      </form>
    </Dialog>
  );
}
