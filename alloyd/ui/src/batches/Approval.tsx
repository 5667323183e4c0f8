// The approval step of a batch: its columns, and what each row will change.

import type { BatchPreview } from "../api/generated/answers";
import { InMyBrowser } from "../browser/MyBrowser";
import { ago, Check, count, Notice } from "../kit";
import { Changes, Pairs } from "../workflow/runs/Changes";
import { counts } from "./BatchBadge";

type Props = { plan: BatchPreview; again: boolean; onAgain: (again: boolean) => void };

/** How the sheet was understood, and what its rows will do. */
export function Approval({ plan, again, onAgain }: Props) {
  const { columns, fixed, commits, browsers, same, done, total } = plan;
  return (
    <>
      {(same || done > 0) && (
        <Notice tone="warning">
          {same
            ? `These rows were given ${ago(same.started)}: ${counts(same)}.`
            : `Earlier batches sent ${count(done, "row")} of this sheet, now left out.`}
        </Notice>
      )}
      {(same?.status === "finished" || done > 0) && (
        <Check checked={again} onChange={(event) => onAgain(event.target.checked)}>
          Run every row again, even if that doubles it
        </Check>
      )}
      <table className="batch-columns">
        <caption>{count(total, "row")}</caption>
        <thead>
          <tr>
            <th>Column</th>
            <th>Fills</th>
            <th>First row</th>
          </tr>
        </thead>
        <tbody>
          {columns.map(({ heading, parameter, example }, place) => (
            <tr key={place}>
              <td>{heading}</td>
              <td className={parameter ? undefined : "muted"}>
                {parameter ? <var className="wf-name">{parameter}</var> : "Not used"}
              </td>
              <td>{example ?? "•••"}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {Object.keys(fixed).length > 0 && <h3>With no column, every row gets</h3>}
      <Pairs values={fixed} />
      <h3>{commits.length ? "Each row will change" : "The rows only read"}</h3>
      {commits.length > 0 && <Changes commits={commits} />}
      <InMyBrowser is={plan.my_browser} />
      {browsers.length > 0 && (
        <Notice tone="warning">
          The browsers at {browsers.join(", ")} see every login, secret and value that they use.
        </Notice>
      )}
    </>
  );
}
