// Form fields, each with its label, hint and error.

import { Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useId, useRef } from "react";
import { useKey } from "./keys";
import { RemedyButton } from "./RemedyButton";

type Labels = { label: string; hint?: ReactNode; error?: string; hideLabel?: boolean };
type Wiring = { id: string; className: string; "aria-describedby"?: string };

function Field(props: Labels & { children: (wiring: Wiring) => ReactNode }) {
  const { label, hint, error, hideLabel, children } = props;
  const id = useId();
  const note = error || hint ? `${id}-note` : undefined;
  const wiring = { id, className: "input", "aria-describedby": note, "aria-invalid": !!error };
  return (
    <div className="field">
      <label htmlFor={id} className={hideLabel ? "unseen" : undefined}>
        {label}
      </label>
      {children(wiring)}
      {note && (
        <p id={note} className={error ? "fault" : "hint"} role={error ? "alert" : undefined}>
          {error || hint}
        </p>
      )}
      {error && <RemedyButton message={error} />}
    </div>
  );
}

// Spell checking is off because some browsers send the text to a server for it.
export function TextField(props: Labels & ComponentProps<"input">) {
  const { label, hint, error, hideLabel, ...rest } = props;
  // "off" does not stop the browser from offering to save a password as the studio's own.
  const filling = rest.type === "password" ? "one-time-code" : "off";
  return (
    <Field {...{ label, hint, error, hideLabel }}>
      {(wiring) => <input autoComplete={filling} spellCheck={false} {...wiring} {...rest} />}
    </Field>
  );
}

export function TextArea(props: Labels & ComponentProps<"textarea">) {
  const { label, hint, error, hideLabel, ...rest } = props;
  return (
    <Field {...{ label, hint, error, hideLabel }}>
      {(wiring) => <textarea rows={4} spellCheck={false} {...wiring} {...rest} />}
    </Field>
  );
}

export function Select(props: Labels & ComponentProps<"select">) {
  const { label, hint, error, hideLabel, ...rest } = props;
  return (
    <Field {...{ label, hint, error, hideLabel }}>
      {(wiring) => <select {...wiring} {...rest} />}
    </Field>
  );
}

type SwitchProps = Labels & { checked: boolean; onChange: (on: boolean) => void };

export function Switch({ label, hint, checked, onChange }: SwitchProps) {
  const id = useId();
  return (
    <div className="switch">
      <div>
        <label htmlFor={id}>{label}</label>
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      </div>
      <input
        id={id}
        type="checkbox"
        role="switch"
        checked={checked}
        aria-checked={checked}
        aria-describedby={`${id}-hint`}
        onChange={(event) => onChange(event.target.checked)}
      />
    </div>
  );
}

type SearchProps = { label: string; value: string; onChange: (value: string) => void };

/** The key “/” goes to it. */
export function SearchField({ label, value, onChange }: SearchProps) {
  const input = useRef<HTMLInputElement>(null);
  useKey("/", () => input.current?.focus());
  return (
    <div className="search">
      <Search aria-hidden />
      <input
        ref={input}
        className="input"
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        maxLength={200}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      {!value && <kbd aria-hidden>/</kbd>}
    </div>
  );
}

export function Check({ children, ...rest }: ComponentProps<"input">) {
  return (
    <label className="wf-check">
      <input type="checkbox" {...rest} />
      <span>{children}</span>
    </label>
  );
}

/** The options of a `Select`, one for each thing with an id and a name. */
export const NamedOptions = ({ items }: { items: { id: string; name: string }[] }) =>
  items.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
