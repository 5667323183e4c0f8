// The Steps and Tabs panels of a recording in progress.

import { AppWindow, ListOrdered } from "lucide-react";
import { post } from "../api";
import type { Draft } from "../api/generated/answers";
import { attempt, Button, Empty, hostOf, Notice } from "../kit";
import { SUMMARY, useEditing } from "./editing";
import { Inspector } from "./inspector/Inspector";
import { StepList } from "./inspector/Steps";
import { Section } from "./SidePanel";

/** Every step so far, or the selected node. */
export function DraftSteps() {
  const { workflow, selected } = useEditing();
  const node = workflow.nodes.find((each) => each.id === selected);
  if (node) return <Inspector node={node} />;
  const tasks = workflow.nodes.filter((each) => each.id !== SUMMARY && each.steps.length);
  if (!tasks.length && !workflow.warnings.length) {
    return (
      <Empty icon={ListOrdered} title="No steps yet">
        They are listed here, where you can drop a stray one.
      </Empty>
    );
  }
  return (
    <>
      {workflow.warnings.map((warning) => (
        <Section key={warning}>
          <Notice tone="warning">{warning}</Notice>
        </Section>
      ))}
      {tasks.map((task) => (
        <Section key={task.id} title={task.name}>
          <StepList node={task} />
        </Section>
      ))}
    </>
  );
}

export function DraftTabs() {
  const { tabs } = useEditing().workflow as Draft;
  if (!tabs.length) {
    return (
      <Empty icon={AppWindow} title="No tabs yet">
        Each tab that you use is listed here, where you can leave it out.
      </Empty>
    );
  }
  return (
    <Section title="Tabs in this recording">
      <ul className="wf-list">
        {tabs.map(({ tab, title, site, dropped }) => (
          <li key={tab} className="row">
            <div className="grow">
              <p className="clip">
                {dropped ? <s>{title || hostOf(site)}</s> : title || hostOf(site)}
              </p>
              <p className="hint clip">{dropped ? "Left out" : hostOf(site)}</p>
            </div>
            <Button
              onClick={() => attempt(post("/recording/drop-tab", { tab, dropped: !dropped }))}
            >
              {dropped ? "Take back" : "Leave out"}
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
