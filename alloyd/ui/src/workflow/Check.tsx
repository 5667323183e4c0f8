import type { ComponentProps } from "react";

export function Check({ children, ...rest }: ComponentProps<"input">) {
  return (
    <label className="wf-check">
      <input type="checkbox" {...rest} />
      <span>{children}</span>
    </label>
  );
}
