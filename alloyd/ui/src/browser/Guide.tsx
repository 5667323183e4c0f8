// The dialog that leads through letting Alloy into the user's own browser.

import "./browser.css";
import { useState } from "react";
import { post, useQuery } from "../api";
import { FormDialog, Notice, Select, TextField, toast } from "../kit";

export const useMyBrowser = () => useQuery("/my-browser", {}, { topics: ["status", "workflow"] });

const BROWSERS: Record<string, { name: string; scheme: string }> = {
  chrome: { name: "Chrome", scheme: "chrome" },
  msedge: { name: "Edge", scheme: "edge" },
};

export const browserName = (address: string) => BROWSERS[address]?.name ?? address;

/** Connects, and then has the workflow, if one is given, run there. */
export function Guide({ workflow, onClose }: { workflow?: string; onClose: () => void }) {
  const [choice, choose] = useState("chrome");
  const known = BROWSERS[choice];

  async function submit(form: FormData) {
    await post("/my-browser", { address: known ? choice : String(form.get("address")) });
    await post("/my-browser/connect", {});
    if (workflow) await post("/workflows/{name}/browser", { name: workflow, my_browser: true });
    toast(workflow ? "This workflow now runs in your browser." : "Your browser is connected.");
  }

  return (
    <FormDialog title="Run in my browser" action="Connect" onSubmit={submit} {...{ onClose }}>
      <Notice tone="warning">
        This turns on remote debugging. A program that you then allow can see and do all that you
        can in that browser: every tab, cookie and signed-in site. Allow only a request that you
        expect.
      </Notice>
      <p>
        Alloy uses it only for the workflows that you choose. A run acts as whoever is signed in
        there, in tabs that it opens and closes, and leaves your other tabs alone.
      </p>
      <Select label="Browser" value={choice} onChange={(event) => choose(event.target.value)}>
        {Object.entries(BROWSERS).map(([value, { name }]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
        <option value="other">One with a debugging port</option>
      </Select>
      {known ? (
        <ol className="browser-steps">
          <li>
            In a new tab of {known.name}, open{" "}
            <strong>{known.scheme}://inspect/#remote-debugging</strong>
          </li>
          <li>Tick the box that allows remote debugging. Untick it there to end all of this.</li>
          <li>
            Choose Connect below, then Allow when {known.name} asks. It asks again after it or Alloy
            has restarted.
          </li>
        </ol>
      ) : (
        <TextField
          label="Address"
          name="address"
          placeholder="http://127.0.0.1:9222"
          hint="A browser that was started with a debugging port lets in any program that reaches the port, without asking."
          required
        />
      )}
    </FormDialog>
  );
}
