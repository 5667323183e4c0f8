// The dialog that compares two versions of a workflow.

import { useState } from "react";
import { useQuery } from "../../api";
import { Dialog, Loaded, TextField } from "../../kit";
import { Differences } from "../Differences";
import { usePageState } from "../pageState";

export function CompareDialog({ from, onClose }: { from: number; onClose: () => void }) {
  const { workflow } = usePageState();
  const [ends, setEnds] = useState({ old: `${from}`, new: `${workflow.version}` });
  const exists = (text: string) => /^[1-9]\d*$/.test(text) && Number(text) <= workflow.version;
  const valid = exists(ends.old) && exists(ends.new);
  const fields = { name: workflow.id, old: Number(ends.old), new: Number(ends.new) };
  const query = useQuery("/workflows/{name}/compare", valid ? fields : null, { topics: [] });
  const end = (side: keyof typeof ends, words: string) => (
    <div className="grow">
      <TextField
        label={words}
        type="number"
        min={1}
        max={workflow.version}
        value={ends[side]}
        onChange={({ target }) => setEnds({ ...ends, [side]: target.value })}
      />
    </div>
  );
  return (
    <Dialog title="Compare two versions" wide onClose={onClose}>
      <div className="row">
        {end("old", "From version")}
        {end("new", "To version")}
      </div>
      {valid ? (
        <Loaded query={query}>{(found) => <Differences found={found} />}</Loaded>
      ) : (
        <p className="muted">Choose versions from 1 to {workflow.version}.</p>
      )}
    </Dialog>
  );
}
