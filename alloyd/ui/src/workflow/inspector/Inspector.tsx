// The inspector: the name, menu and sections of the selected node.

import { CircleDot, Merge, Trash2, X } from "lucide-react";
import { useState } from "react";
import type { Node } from "../../api/generated/answers";
import { attempt, IconButton, Menu, type MenuItem, NamedOptions, Select } from "../../kit";
import { SUMMARY, useEditing } from "../editing";
import { recordInto } from "../recordInto";
import { Section } from "../SidePanel";
import { EditDialog } from "./EditDialog";
import { SavedText } from "./SavedText";
import { SECTIONS } from "./sections";

export function Inspector({ node }: { node: Node }) {
  const { workflow, edit, select } = useEditing();
  const [merging, setMerging] = useState(false);
  const others = workflow.nodes.filter((each) => each.id !== node.id && each.id !== SUMMARY);
  const next = others.find((each) => each.after.includes(node.id));
  const remove = () => attempt(edit([{ op: "delete_node", node: node.id }]));
  const items: MenuItem[] = [
    {
      label: "Record it again",
      icon: CircleDot,
      disabled: !("id" in workflow),
      onSelect: () => "id" in workflow && recordInto(workflow.id, node.id),
    },
    {
      label: "Merge with…",
      icon: Merge,
      disabled: !others.length,
      onSelect: () => setMerging(true),
    },
    { label: "Delete", icon: Trash2, danger: true, onSelect: remove },
  ];
  return (
    <>
      <Section>
        <div className="row">
          <div className="grow wf-title">
            <SavedText
              label="Name of the node"
              hideLabel
              value={node.name}
              asEdit={(name) => ({ op: "rename_node", node: node.id, name })}
            />
          </div>
          {node.id !== SUMMARY && <Menu label="Change this node" items={items} />}
          <IconButton icon={X} label="Close the node" onClick={() => select(undefined)} />
        </div>
      </Section>
      {Object.entries(SECTIONS).map(([key, Part]) => (
        <Part key={key} node={node} />
      ))}
      {merging && (
        <EditDialog
          title={`Merge “${node.name}”`}
          action="Merge"
          asEdits={(field) => [{ op: "merge_nodes", node: node.id, other: field("other") }]}
          onClose={() => setMerging(false)}
        >
          <Select
            label="With"
            name="other"
            hint="If you have named the one that runs first, that name stays."
            defaultValue={next?.id ?? node.after[0]}
          >
            <NamedOptions items={others} />
          </Select>
        </EditDialog>
      )}
    </>
  );
}
