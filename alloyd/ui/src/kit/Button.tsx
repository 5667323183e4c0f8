// Buttons, and links that look like them.

import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Spinner } from "./States";

type Look = { variant?: "primary" | "secondary" | "ghost" | "danger"; icon?: LucideIcon };
type Props = ComponentProps<"button"> & Look & { busy?: boolean };

/** A busy button ignores clicks but is not disabled, so that it keeps the focus. */
export function Button(props: Props) {
  const { variant = "secondary", icon: Icon, busy, className = "", children, ...rest } = props;
  return (
    <button
      type="button"
      className={`button ${variant} ${className}`}
      aria-busy={busy || undefined}
      {...rest}
      onClick={busy ? (event) => event.preventDefault() : rest.onClick}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, className = "", ...rest }: Props & { label: string }) {
  const look = `icon-only ${className}`;
  return <Button variant="ghost" className={look} aria-label={label} title={label} {...rest} />;
}

export function LinkButton(props: ComponentProps<"a"> & Look) {
  const { variant = "secondary", icon: Icon, className = "", children, ...rest } = props;
  return (
    <a className={`button ${variant} ${className}`} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </a>
  );
}

export const IconLink = ({
  label,
  ...rest
}: ComponentProps<typeof LinkButton> & { label: string }) => (
  <LinkButton variant="ghost" className="icon-only" aria-label={label} title={label} {...rest} />
);
