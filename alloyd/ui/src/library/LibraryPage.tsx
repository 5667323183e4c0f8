// The Workflows page: a card for each workflow and template.

import "./library.css";
import { CircleDot, SearchX, Upload } from "lucide-react";
import { useState } from "react";
import { useQuery } from "../api";
import type { LibraryEntry } from "../api/generated/answers";
import { Button, Empty, Loaded, Page, SearchField, useKey } from "../kit";
import { Guide } from "../start/Guide";
import { useDismissed } from "../start/progress";
import { ImportDialog } from "./ImportDialog";
import { RecordDialog } from "./RecordDialog";
import { WorkflowCard } from "./WorkflowCard";

export function LibraryPage() {
  const [search, setSearch] = useState("");
  const [open, setOpen] = useState<"record" | "import">();
  const [dismissed, dismiss] = useDismissed();
  const cards = useQuery("/library", { search }, { keep: true });
  const count = useQuery("/workflows", {}, { topics: ["workflow"] }).data?.length;
  useKey("n", () => setOpen("record"));

  const actions = (
    <>
      <Button icon={Upload} onClick={() => setOpen("import")}>
        Import
      </Button>
      <Button
        variant="primary"
        icon={CircleDot}
        title="Record (N)"
        onClick={() => setOpen("record")}
      >
        Record
      </Button>
    </>
  );
  return (
    <Page title="Workflows" actions={actions}>
      {count === 0 && <Guide />}
      {!!count && !dismissed && !search && <Guide onDismiss={dismiss} />}
      {!!count && (
        <div className="row">
          <SearchField label="Search workflows" value={search} onChange={setSearch} />
        </div>
      )}
      <Loaded query={cards}>
        {(all) => (
          <>
            <Cards label="Workflows" cards={all.filter((card) => !card.template)} />
            {all.some((card) => card.template) && <h2 className="shelf">Templates</h2>}
            <Cards label="Templates" cards={all.filter((card) => card.template)} />
            {search && !all.length && (
              <Empty icon={SearchX} title="No workflow matches">
                Search looks in names, sites, tasks and parameters.
              </Empty>
            )}
          </>
        )}
      </Loaded>
      {open === "record" && <RecordDialog onClose={() => setOpen(undefined)} />}
      {open === "import" && <ImportDialog onClose={() => setOpen(undefined)} />}
    </Page>
  );
}

function Cards({ label, cards }: { label: string; cards: LibraryEntry[] }) {
  if (!cards.length) return null;
  return (
    <ul className="cards" aria-label={label}>
      {cards.map((card) => (
        <WorkflowCard key={card.id} card={card} />
      ))}
    </ul>
  );
}
