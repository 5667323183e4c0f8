// A button that opens a menu of actions.

import { Ellipsis, type LucideIcon } from "lucide-react";
import { type KeyboardEvent, type ToggleEvent, useEffect, useId, useRef, useState } from "react";
import { Button, IconButton } from "./Button";

export type MenuItem = {
  label: string;
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  onSelect: () => void;
};
type Props = { label: string; items: MenuItem[]; icon?: LucideIcon; showLabel?: boolean };

const GAP = 4;

export function Menu({ label, items, icon = Ellipsis, showLabel }: Props) {
  const id = useId();
  const opener = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const choices = () => [...(list.current?.querySelectorAll<HTMLElement>(":enabled") ?? [])];

  // It is placed once, so it closes when what it hangs from moves.
  useEffect(() => {
    if (!open) return;
    const shown = new AbortController();
    for (const kind of ["resize", "wheel"]) {
      addEventListener(kind, () => list.current?.hidePopover(), { signal: shown.signal });
    }
    return () => shown.abort();
  }, [open]);

  function toggled({ newState, currentTarget: menu }: ToggleEvent<HTMLDivElement>) {
    setOpen(newState === "open");
    if (newState !== "open" || !opener.current) return;
    const { right, top, bottom } = opener.current.getBoundingClientRect();
    const fits = bottom + GAP + menu.offsetHeight < innerHeight;
    menu.style.left = `${Math.max(GAP, right - menu.offsetWidth)}px`;
    menu.style.top = `${Math.max(GAP, fits ? bottom + GAP : top - GAP - menu.offsetHeight)}px`;
    choices()[0]?.focus();
  }

  function move(event: KeyboardEvent) {
    if (event.key === "Tab") return list.current?.hidePopover();
    const all = choices();
    const at = all.indexOf(document.activeElement as HTMLElement);
    const to = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    all.at(to)?.focus();
  }

  const wiring = { ref: opener, icon, popoverTarget: id, "aria-haspopup": "menu" } as const;
  return (
    <>
      {showLabel ? <Button {...wiring}>{label}</Button> : <IconButton label={label} {...wiring} />}
      <div
        ref={list}
        id={id}
        className="menu"
        popover="auto"
        role="menu"
        aria-label={label}
        data-placed={open}
        onToggle={toggled}
        onKeyDown={move}
      >
        {items.map(({ label, icon: Icon, danger, disabled, onSelect }) => (
          <button
            key={label}
            type="button"
            role="menuitem"
            tabIndex={-1}
            className={danger ? "fault" : undefined}
            disabled={disabled}
            onClick={() => {
              list.current?.hidePopover();
              onSelect();
            }}
          >
            {Icon && <Icon aria-hidden />}
            {label}
          </button>
        ))}
      </div>
    </>
  );
}
