// A node of the graph.

import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { Bot, Brain, Flag, KeyRound, MousePointerClick, PenLine } from "lucide-react";
import { memo } from "react";
import { count } from "../../kit";
import { SUMMARY } from "../editing";
import { ParameterText } from "../ParameterText";
import { StatusMark } from "../StatusMark";
import type { Card } from "./cards";

export type TaskNodeType = Node<Card, "task">;

function kindOf(card: Card) {
  if (card.id === SUMMARY) return { Icon: Flag, words: "Result" };
  if (card.mode === "agent") return { Icon: Bot, words: "Done by a model" };
  if (card.mode === "think") return { Icon: Brain, words: "A model thinks" };
  const Icon = card.commits ? PenLine : card.signsIn ? KeyRound : MousePointerClick;
  const steps = count(card.steps, "step");
  return { Icon, words: card.done === undefined ? steps : `${card.done} of ${steps}` };
}

function TaskNodeView({ data: card, selected, isConnectable }: NodeProps<TaskNodeType>) {
  const { Icon, words } = kindOf(card);
  return (
    <>
      <Handle type="target" position={Position.Top} isConnectable={isConnectable} />
      <button
        type="button"
        className="wf-node"
        title={card.purpose}
        aria-pressed={selected}
        data-node={card.id}
        data-status={card.status}
        data-changed={card.changed || undefined}
      >
        <span className="wf-node-icon" data-commits={card.commits || undefined}>
          <Icon aria-hidden />
        </span>
        <strong className="clip">
          <ParameterText>{card.name}</ParameterText>
        </strong>
        {card.status && <StatusMark status={card.status} />}
        {(card.when || card.line) && (
          <span className={`wf-node-line ${card.when ? "wf-node-flow" : ""}`}>
            <ParameterText>{card.when || card.line || ""}</ParameterText>
          </span>
        )}
        <span className="wf-node-facts">
          <span className="clip">{[words, card.site].filter(Boolean).join(" · ")}</span>
          {card.commits && <span className="wf-commits">Changes</span>}
        </span>
      </button>
      {card.id !== SUMMARY && (
        <Handle type="source" position={Position.Bottom} isConnectable={isConnectable} />
      )}
    </>
  );
}

export const TaskNode = memo(TaskNodeView);
