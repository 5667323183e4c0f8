// The Activity page: captured actions by visit, with search and forgetting.

import { useDebounced } from "../kit";
import "./activity.css";
import { Eraser, History, SearchX, WandSparkles } from "lucide-react";
import { Fragment, useEffect, useState } from "react";
import { useQuery, useStatus } from "../api";
import type { ForgetScope } from "../api/generated/requests";
import { Button, day, Empty, LinkButton, Loaded, Menu, Page, SearchField } from "../kit";
import { href } from "../shell/router";
import { ForgetDialog } from "./ForgetDialog";
import { Suggestions } from "./Suggestions";
import { VisitCard } from "./VisitCard";

const REFRESH_MS = 3000;
const TYPING_MS = 200;
const RANGES: Record<string, ForgetScope> = {
  "The last 15 minutes": { last_minutes: 15 },
  "The last hour": { last_minutes: 60 },
  "The last 24 hours": { last_minutes: 24 * 60 },
  "All activity": { since: 0 },
};

export function ActivityPage() {
  const [typed, setTyped] = useState("");
  const search = useDebounced(typed.trim(), TYPING_MS);
  const [range, setRange] = useState<string>();
  // Forgetting can touch every page that is shown, so all of them are read again.
  const [round, setRound] = useState(0);
  const again = () => setRound((last) => last + 1);

  const items = Object.keys(RANGES).map((label) => ({ label, onSelect: () => setRange(label) }));
  const actions = (
    <>
      <Menu label="Forget" icon={Eraser} showLabel items={items} />
      <LinkButton variant="primary" icon={WandSparkles} href={href("activity", "stretch")}>
        Make a workflow
      </LinkButton>
    </>
  );
  return (
    <Page title="Activity" actions={actions}>
      <div className="row">
        <SearchField label="Search what was captured" value={typed} onChange={setTyped} />
      </div>
      {!search && <Suggestions key={round} />}
      <Visits key={`${round} ${search}`} search={search} onForgotten={again} />
      {range && (
        <ForgetDialog
          title={`Forget ${range.toLowerCase()}?`}
          scope={RANGES[range]}
          onClose={() => setRange(undefined)}
          onDone={again}
        >
          What was captured in that time becomes unreadable. Your workflows stay.
        </ForgetDialog>
      )}
    </Page>
  );
}

type Props = { search: string; before?: number; lastDay?: string; onForgotten: () => void };

/** One page, and after it the next, once that is asked for. */
function Visits({ search, before, lastDay, onForgotten }: Props) {
  const { capture, recording } = useStatus();
  const [more, setMore] = useState(false);
  const query = useQuery("/activity", { search, before }, { topics: [] });
  // The feed does not announce single actions.
  const live = (capture || !!recording) && !search && !before && !more;
  useEffect(() => {
    if (!live) return;
    const timer = setInterval(() => document.hidden || query.reload(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [live, query.reload]);

  return (
    <Loaded query={query}>
      {({ visits, earlier }) => {
        const days = [lastDay, ...visits.map((visit) => day(visit.since))];
        if (!visits.length && !earlier && !lastDay) return <Nothing search={search} />;
        return (
          <>
            {visits.map((visit, index) => (
              <Fragment key={`${visit.since} ${visit.site}`}>
                {days[index + 1] !== days[index] && <h2 className="shelf">{days[index + 1]}</h2>}
                <VisitCard visit={visit} onForgotten={onForgotten} />
              </Fragment>
            ))}
            {earlier && more && (
              <Visits before={earlier} lastDay={days.at(-1)} {...{ search, onForgotten }} />
            )}
            {earlier && !more && (
              <Button onClick={() => setMore(true)}>
                {search ? "Search further back" : "Show earlier"}
              </Button>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Nothing({ search }: { search: string }) {
  const { capture } = useStatus();
  if (search) {
    return (
      <Empty icon={SearchX} title="Nothing matches">
        Search looks in what you typed and clicked, and in the titles and addresses of pages.
      </Empty>
    );
  }
  const settings = !capture && <LinkButton href={href("settings")}>Capture settings</LinkButton>;
  return (
    <Empty icon={History} title="Nothing is captured" action={settings}>
      {capture
        ? "What you do in the connected browser appears here."
        : "Alloy sees only what you record, unless you turn on always-on capture."}
    </Empty>
  );
}
