// The button and dialog that add a node.

import { Plus } from "lucide-react";
import { useState } from "react";
import { IconButton, NamedOptions, Select, TextArea, TextField, useKey } from "../../kit";
import { type Edit, SUMMARY, useEditing } from "../editing";
import { EditDialog } from "./EditDialog";

export function AddNode() {
  const { workflow, selected, select } = useEditing();
  const [id, setId] = useState<string>();
  const open = () => setId(crypto.randomUUID());
  useKey("n", open);
  const tasks = workflow.nodes.filter((each) => each.id !== SUMMARY);

  function asEdits(field: (name: string) => string): Edit[] {
    const mode = field("mode") === "think" ? "think" : "agent";
    const after = [field("after")].filter(Boolean);
    const prompt = { purpose: field("purpose") || field("name") };
    return [{ op: "add_node", id, name: field("name"), mode, after, prompt }];
  }

  return (
    <>
      <IconButton icon={Plus} label="Add a node (N)" onClick={open} />
      {id && (
        <EditDialog
          title="Add a node"
          action="Add"
          asEdits={asEdits}
          onDone={() => select(id)}
          onClose={() => setId(undefined)}
        >
          <TextField label="Name" name="name" required maxLength={100} />
          <TextArea
            label="What it should do"
            name="purpose"
            rows={3}
            hint="A model does this, until you record steps for the node."
          />
          <Select label="Where it works" name="mode">
            <option value="agent">In the browser</option>
            <option value="think">Only on what other nodes found</option>
          </Select>
          <Select
            label="Waits for"
            name="after"
            defaultValue={(tasks.find((each) => each.id === selected) ?? tasks.at(-1))?.id}
          >
            <option value="">Nothing</option>
            <NamedOptions items={tasks} />
          </Select>
        </EditDialog>
      )}
    </>
  );
}
