// The History tab: a slider through the versions, and their list.

import {
  Bot,
  CircleDot,
  GitCompare,
  GitFork,
  Pause,
  Play,
  RotateCcw,
  User,
  Wrench,
} from "lucide-react";
import { useEffect, useState } from "react";
import { post, useQuery } from "../../api";
import type { Version } from "../../api/generated/answers";
import {
  ago,
  attempt,
  Button,
  FormDialog,
  IconButton,
  Loaded,
  Menu,
  moment,
  TextField,
} from "../../kit";
import { href, navigate } from "../../shell/router";
import { useEditing } from "../editing";
import { ParameterText } from "../ParameterText";
import { usePageState } from "../pageState";
import { CompareDialog } from "./CompareDialog";
import { PastNode } from "./PastNode";

const AUTHORS = {
  user: [User, "You"],
  demonstration: [CircleDot, "Your recording"],
  model: [Bot, "A model"],
  repair: [Wrench, "A repair"],
} as const;
const PAGE = 25;
const PACE_MS = { slowest: 700, fastest: 30, whole: 20_000 };

export function HistoryPanel() {
  const { workflow, past } = usePageState();
  const { selected } = useEditing();
  const history = useQuery(
    "/workflows/{name}/history",
    { name: workflow.id },
    { topics: ["workflow"] },
  );
  return (
    <>
      <Timeline />
      {past && selected ? (
        <PastNode version={past} id={selected} />
      ) : (
        <Loaded query={history}>{(versions) => <Versions versions={versions} />}</Loaded>
      )}
    </>
  );
}

function Timeline() {
  const { workflow, past, drawn, showPast, askToRun, showChanged } = usePageState();
  const [playing, play] = useState(false);
  const [asking, ask] = useState<"compare" | "fork">();
  const last = workflow.version;
  const at = past ?? last;

  useEffect(() => {
    if (playing && at >= last) play(false);
    if (!playing || at >= last || drawn !== at) return;
    const pace = Math.max(PACE_MS.fastest, Math.min(PACE_MS.slowest, PACE_MS.whole / last));
    const timer = setTimeout(() => showPast(at + 1 < last ? at + 1 : undefined, "sliding"), pace);
    return () => clearTimeout(timer);
  }, [playing, at, drawn, last, showPast]);

  function toggle() {
    if (!playing && at === last) showPast(1, "sliding");
    play(!playing);
  }
  function stopAnd(act: () => void) {
    return () => {
      play(false);
      act();
    };
  }
  async function rewind() {
    const asked = post("/workflows/{name}/rewind", { name: workflow.id, version: at });
    const changed = await attempt(asked, `It is as in version ${at} again.`);
    if (changed) showChanged(changed);
  }
  async function fork(form: FormData) {
    const to = String(form.get("to"));
    const copy = await post("/workflows/{name}/duplicate", { name: workflow.id, version: at, to });
    navigate(href("workflows", copy.name));
  }

  return (
    <div className="wf-section wf-timeline">
      <div className="row">
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? "Pause" : "Play the history"}
          disabled={last < 2}
          onClick={toggle}
        />
        <input
          type="range"
          aria-label="Version"
          min={1}
          max={last}
          value={at}
          disabled={last < 2}
          onChange={({ target: { valueAsNumber: version } }) => {
            play(false);
            showPast(version < last ? version : undefined, "sliding");
          }}
        />
        <output
          className="muted"
          aria-live="off"
          style={{ minWidth: `${2 * `${last}`.length + 3}ch` }}
        >
          {at} of {last}
        </output>
      </div>
      <div className="row">
        <Button icon={RotateCcw} disabled={at === last} onClick={stopAnd(rewind)}>
          Rewind to here
        </Button>
        <Button icon={GitCompare} disabled={last < 2} onClick={stopAnd(() => ask("compare"))}>
          Compare
        </Button>
        <span className="grow" />
        <Menu
          label="More for this version"
          items={[
            {
              label: "Run this version",
              icon: Play,
              onSelect: stopAnd(() => askToRun({ version: at })),
            },
            { label: "Fork from here", icon: GitFork, onSelect: stopAnd(() => ask("fork")) },
          ]}
        />
      </div>
      {asking === "compare" && (
        <CompareDialog from={Math.min(at, last - 1)} onClose={() => ask(undefined)} />
      )}
      {asking === "fork" && (
        <FormDialog
          title={`Fork from version ${at}`}
          action="Fork"
          onSubmit={fork}
          onClose={() => ask(undefined)}
        >
          <TextField
            label="Name of the new workflow"
            hint="It begins without this one’s runs and secrets."
            name="to"
            defaultValue={`${workflow.name}, version ${at}`}
            required
          />
        </FormDialog>
      )}
    </div>
  );
}

/** The page of versions that holds the one shown, newest first. */
function Versions({ versions }: { versions: Version[] }) {
  const { workflow, past, showPast } = usePageState();
  const at = past ?? workflow.version;
  const top = workflow.version - Math.floor((workflow.version - at) / PAGE) * PAGE;
  const bottom = Math.max(0, top - PAGE);
  const show = (version: number) => showPast(version < workflow.version ? version : undefined);
  return (
    <div className="wf-entries">
      {top < workflow.version && (
        <Button variant="ghost" onClick={() => show(top + 1)}>
          Newer versions
        </Button>
      )}
      <ol aria-label="Versions">
        {versions
          .slice(bottom, top)
          .reverse()
          .map(({ version, author, summary, at: time }) => {
            const [Icon, who] = AUTHORS[author];
            return (
              <li key={version}>
                <button
                  type="button"
                  className="wf-entry"
                  aria-current={version === at}
                  onClick={() => show(version)}
                >
                  <Icon className="muted" aria-hidden />
                  <span className="grow">
                    <span className="wf-summary">
                      <ParameterText>{summary}</ParameterText>
                    </span>
                    <span className="hint" title={moment(time)}>
                      {who} · {ago(time)}
                    </span>
                  </span>
                  <span className="hint">v{version}</span>
                </button>
              </li>
            );
          })}
      </ol>
      {bottom > 0 && (
        <Button variant="ghost" onClick={() => show(bottom)}>
          Older versions
        </Button>
      )}
    </div>
  );
}
