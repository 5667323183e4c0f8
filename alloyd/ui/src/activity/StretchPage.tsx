// The page that makes a workflow from a stretch of always-on capture.

import { ArrowLeft, Check as Done, History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { post, usePreview, useQuery, useStatus } from "../api";
import type { StretchSummary } from "../api/generated/answers";
import {
  Button,
  Check,
  clock,
  count,
  day,
  Empty,
  Failure,
  FormDialog,
  IconLink,
  LinkButton,
  Notice,
  Page,
  Select,
  TextField,
  Waiting,
} from "../kit";
import { href, navigate } from "../shell/router";
import { workflowHref } from "../workflow/address";
import { Outline } from "./Outline";
import { StretchEnds } from "./StretchEnds";

/** How far past a chosen moment its task may go on. */
const AFTER_SECONDS = 15 * 60;

/** Makes a workflow afterwards: of the stretch around the time `at`, or else of the latest. */
export function StretchPage({ at }: { at?: number }) {
  const { capture } = useStatus();
  const before = at && at + AFTER_SECONDS;
  const { data, error, reload } = useQuery("/hindsight", { before }, { topics: [] });
  if (data?.length) return <Picker stretches={data} at={at} />;
  const settings = !capture && <LinkButton href={href("settings")}>Capture settings</LinkButton>;
  return (
    <Frame>
      {data && (
        <Empty icon={History} title="Nothing is captured" action={settings}>
          With always-on capture on, do the task once and come back here.
        </Empty>
      )}
      {!data && (error ? <Failure error={error} retry={reload} /> : <Waiting />)}
    </Frame>
  );
}

function Frame({ actions, children }: { actions?: ReactNode; children: ReactNode }) {
  const back = <IconLink icon={ArrowLeft} href={href("activity")} label="Back to Activity" />;
  return (
    <Page title="Make a workflow" lead={back} actions={actions}>
      {children}
    </Page>
  );
}

function Picker({ stretches, at }: { stretches: StretchSummary[]; at?: number }) {
  const [{ since, until }, setEnds] = useState<Pick<StretchSummary, "since" | "until">>(
    stretches.find((each) => (at ? each.since <= at : each.does_something)) ?? stretches[0],
  );
  const [dropped, setDropped] = useState<number[]>([]);
  const [naming, setNaming] = useState(false);
  const entries = stretches.toReversed().flatMap((each) => each.deeds);
  const used = new Set(entries.filter((d) => since <= d.at && d.at <= until).map((d) => d.tab));
  const which = { since, until, without: dropped.filter((tab) => used.has(tab)) };
  const { data: draft, error, current } = usePreview("/hindsight/draft", which);
  const chosen = stretches.findIndex((each) => each.since === since && each.until === until);
  const tabs = draft?.tabs.filter(({ tab }) => used.has(tab)) ?? [];

  const toggle = (tab: number) =>
    setDropped(dropped.includes(tab) ? dropped.filter((each) => each !== tab) : [...dropped, tab]);
  async function make(form: FormData) {
    const made = await post("/hindsight", { ...which, name: String(form.get("name")) });
    navigate(workflowHref(made.name, { guided: true }), { replace: true });
  }
  const action = (
    <Button
      variant="primary"
      icon={Done}
      disabled={!draft?.nodes.length}
      onClick={() => setNaming(true)}
    >
      Make
    </Button>
  );
  return (
    <Frame actions={action}>
      <div className="stretch">
        <div className="stack">
          <Select
            label="Stretch"
            hint={`${day(since)}. Move either end with the arrows beside an action.`}
            value={chosen}
            onChange={(event) => setEnds(stretches[Number(event.target.value)])}
          >
            {chosen < 0 && (
              <option value={chosen}>
                Your own, from {clock(since)} to {clock(until)}
              </option>
            )}
            {stretches.map((each, place) => (
              <option key={each.deeds[0].id} value={place}>
                {[clock(each.since), count(each.deeds.length, "action"), ...each.sites].join(" · ")}
              </option>
            ))}
          </Select>
          <StretchEnds entries={entries} {...which} onMove={setEnds} />
          {tabs.length > 1 && (
            <fieldset>
              <legend>Tabs to keep</legend>
              {tabs.map(({ tab, title, site }) => (
                <Check key={tab} checked={!dropped.includes(tab)} onChange={() => toggle(tab)}>
                  {title} <span className="muted">{site}</span>
                </Check>
              ))}
            </fieldset>
          )}
        </div>
        <section className="card stack" aria-label="Preview" aria-busy={!current}>
          <h2>Preview</h2>
          {error && <Notice tone="danger">{error}</Notice>}
          {!error && !draft && <Waiting />}
          {draft?.nodes.length === 0 && (
            <p className="muted">Nothing is done in this stretch. Widen it, or keep another tab.</p>
          )}
          {draft && <Outline workflow={draft} />}
        </section>
      </div>
      {naming && (
        <FormDialog
          title="Name the workflow"
          action="Make the workflow"
          onSubmit={make}
          onClose={() => setNaming(false)}
        >
          <TextField
            label="What is the task called?"
            name="name"
            placeholder="Send the weekly invoice"
            required
          />
        </FormDialog>
      )}
    </Frame>
  );
}
