// A node as an earlier version had it, to read and not to edit.

import { X } from "lucide-react";
import { useQuery } from "../../api";
import { Badge, IconButton, Loaded } from "../../kit";
import { useEditing } from "../editing";
import { ParameterText } from "../ParameterText";
import { usePageState } from "../pageState";
import { Section } from "../SidePanel";

export function PastNode({ version, id }: { version: number; id: string }) {
  const { workflow } = usePageState();
  const { select } = useEditing();
  const old = useQuery(
    "/workflows/{name}",
    { name: workflow.id, version },
    { topics: [], keep: true },
  );
  const node = old.data?.nodes.find((each) => each.id === id);
  return (
    <Loaded query={old}>
      {({ words, flow }) =>
        node && (
          <Section>
            <div className="row">
              <h3 className="grow">
                <ParameterText>{node.name}</ParameterText>
              </h3>
              <IconButton icon={X} label="Close the node" onClick={() => select(undefined)} />
            </div>
            {[...flow[id], ...(node.mode === "replay" ? [] : [node.prompt.purpose])].map((line) => (
              <p key={line} className="muted">
                <ParameterText>{line}</ParameterText>
              </p>
            ))}
            <ol className="wf-steps">
              {node.steps.map((step, place) => (
                <li key={step.id} className="wf-step">
                  <span className="wf-number">{place + 1}</span>
                  <p className="grow">
                    <ParameterText>{words[id][place]}</ParameterText>
                    {step.commits && <Badge tone="warning">Changes the site</Badge>}
                  </p>
                </li>
              ))}
            </ol>
          </Section>
        )
      }
    </Loaded>
  );
}
