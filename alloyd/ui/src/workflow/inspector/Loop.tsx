// The inspector's section for a node's loop: the list that it finds, its columns and its limits.

import { Plus, Repeat, Table, X } from "lucide-react";
import { useState } from "react";
import { post, useAction } from "../../api";
import type { Node } from "../../api/generated/answers";
import { Button, Check, IconButton, Notice, toast } from "../../kit";
import { DataTable } from "../DataTable";
import { type Edit, useEditing } from "../editing";
import { ParameterText } from "../ParameterText";
import { useRun } from "../runs/useRun";
import { Section } from "../SidePanel";
import { SavedText } from "./SavedText";

export const onlyReads = (node: Node) => !node.steps.some((step) => step.commits);

/** Offered only for a node that was shown on a row of a list. */
export function Loop({ node }: { node: Node }) {
  const { workflow, version, edit } = useEditing();
  const [rehearsal, setRehearsal] = useState<{ node: string; id: string }>();
  const isSaved = version !== undefined;
  const { name } = workflow;
  const change = useAction((asked: Edit) => edit([asked]));
  const look = useAction(async () => {
    const { id } = await post("/workflows/{name}/runs", { name, rehearse: true });
    setRehearsal({ node: node.id, id });
  });
  const begin = useAction(async () => {
    await edit([{ op: "set_loop", node: node.id }]);
    if (isSaved) look.run();
  });
  const reset = useAction(async () => {
    await post("/workflows/{name}/done-rows/reset", { name, node: node.id });
    toast("Every row is new again.");
  });
  const { loop } = node;
  if (!loop && !workflow.loopable.includes(node.id)) return null;
  const error = begin.error ?? change.error ?? look.error ?? reset.error;
  const op = { op: "set_loop", node: node.id } as const;
  return (
    <Section title="Rows">
      {loop ? (
        <>
          <Found node={node} run={rehearsal?.node === node.id ? rehearsal.id : undefined} />
          {isSaved && (
            <Button icon={Table} busy={look.busy} onClick={() => look.run()}>
              Look at the list
            </Button>
          )}
          <SavedText
            label="The most rows to do"
            value={String(loop.limit)}
            asEdit={(text) => ({ ...op, limit: Number(text) || 0 })}
          />
          <p className="hint">
            <ParameterText>{`A run reads the whole list, or fails. Its columns become ‹${loop.table}›.`}</ParameterText>
          </p>
          <Check
            checked={loop.only_new}
            onChange={({ target }) => change.run({ ...op, only_new: target.checked })}
          >
            Only rows that no earlier run has done
          </Check>
          {loop.only_new && isSaved && (
            <Button busy={reset.busy} onClick={() => reset.run()}>
              Make every row new again
            </Button>
          )}
          <Button busy={change.busy} onClick={() => change.run({ ...op, limit: null })}>
            Do only the row I showed
          </Button>
        </>
      ) : (
        <Button
          icon={onlyReads(node) ? Table : Repeat}
          busy={begin.busy}
          onClick={() => begin.run()}
        >
          {onlyReads(node) ? "Collect this list" : "Do this for every row"}
        </Button>
      )}
      {error && <Notice tone="danger">{error}</Notice>}
    </Section>
  );
}

/** The list as a rehearsal finds it, which changes nothing on the site. */
function Found({ node, run }: { node: Node; run: string | undefined }) {
  const { data } = useRun(run);
  const { found, listed, table } = data?.nodes.find((each) => each.id === node.id) ?? {};
  const renamed = node.loop?.columns ?? {};
  const isOwn = (name: string) => !Object.values(renamed).includes(name);
  const names = [...(found?.columns ?? []), ...(table?.columns.filter(isOwn) ?? [])];
  return (
    <>
      {found && <DataTable table={found} total={listed?.total} />}
      {data?.status === "running" && !found && <p className="hint">Reading the list…</p>}
      {data?.reason && <p className="hint">{data.reason}</p>}
      {names.length > 0 && <p className="hint">Rename or drop its columns:</p>}
      {[...new Set([...names, ...Object.keys(renamed)])].map((column) => (
        <Column key={column} node={node.id} column={column} name={renamed[column] ?? column} />
      ))}
    </>
  );
}

function Column({ node, column, name }: { node: string; column: string; name: string }) {
  const { edit } = useEditing();
  const named = (text: string): Edit => ({ op: "rename_column", node, column, name: text });
  const { run, error } = useAction((text: string) => edit([named(text)]));
  return (
    <>
      <div className="row">
        <div className="grow">
          <SavedText
            label={`Name of the column ${column}`}
            hideLabel
            placeholder={`${column} (dropped)`}
            value={name}
            asEdit={named}
          />
        </div>
        {name ? (
          <IconButton icon={X} label={`Drop ${column}`} onClick={() => run("")} />
        ) : (
          <IconButton icon={Plus} label={`Keep ${column}`} onClick={() => run(column)} />
        )}
      </div>
      {error && <Notice tone="danger">{error}</Notice>}
    </>
  );
}
