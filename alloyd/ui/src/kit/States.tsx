// How a page says that something is empty, on its way, wrong or done.

import { CircleAlert, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Query } from "../api";
import { label } from "./format";
import { RemedyButton } from "./RemedyButton";

type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

export const Spinner = () => <LoaderCircle className="spinner" aria-hidden />;

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

const OUTCOMES: Record<string, Tone> = {
  running: "accent",
  succeeded: "success",
  failed: "danger",
  needs_you: "warning",
  unknown: "warning",
  interrupted: "warning",
};

type Ended = { status: string; rehearsal?: boolean };

export const outcomeWords = ({ status, rehearsal }: Ended) =>
  rehearsal && status !== "rehearsed" ? `Rehearsal: ${label(status).toLowerCase()}` : label(status);

/** The status of a run or a node. */
export function Outcome(ended: Ended) {
  return <Badge tone={OUTCOMES[ended.status]}>{outcomeWords(ended)}</Badge>;
}

type NoticeProps = { tone?: Tone; action?: ReactNode; children: ReactNode };

/** With no `action`, not even null, it offers the button of the remedy in its text. */
export function Notice({ tone = "neutral", action, children }: NoticeProps) {
  const Icon = tone === "danger" ? CircleAlert : tone === "warning" ? TriangleAlert : Info;
  return (
    <div className={`notice ${tone}`} role={tone === "danger" ? "alert" : undefined}>
      <Icon aria-hidden />
      <div>
        {children}
        {action === undefined && <RemedyButton message={children} />}
      </div>
      {action}
    </div>
  );
}

type EmptyProps = { icon: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className="empty">
      <span className="emblem">
        <Icon aria-hidden />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}

/** It fades in late, so that a quick answer shows no flicker. */
export function Waiting({ children = "Loading…" }: { children?: ReactNode }) {
  return (
    <div className="waiting" role="status">
      <Spinner />
      {children}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry?: () => void }) {
  const again = retry && (
    <button type="button" className="button secondary" onClick={retry}>
      Try again
    </button>
  );
  return (
    <Empty
      icon={CircleAlert}
      title="This could not be shown"
      action={
        <>
          {again}
          <RemedyButton message={error.message} />
        </>
      }
    >
      {error.message}
    </Empty>
  );
}

/** A query's answer, or its waiting or error state. */
export function Loaded<T>(props: { query: Query<T>; children: (data: T) => ReactNode }) {
  const { data, error, reload } = props.query;
  if (data !== undefined) return props.children(data);
  return error ? <Failure error={error} retry={reload} /> : <Waiting />;
}
