// The instructions for adding the extension to a browser.

import { Copy } from "lucide-react";
import { useQuery } from "../api";
import { attempt, IconButton, Spinner } from "../kit";

export function Connect() {
  const folder = useQuery("/extension", {}, { topics: [] }).data?.path;
  return (
    <div className="stack">
      <p>
        Choose “Open the studio” in Alloy’s tray menu for a browser that is ready. Or add the
        extension to your own Chrome or Edge:
      </p>
      <ol className="directions">
        <li>
          Open this address, and turn on Developer mode.
          <Copyable what="address" text="chrome://extensions" />
        </li>
        <li>
          Choose “Load unpacked”, and pick this folder.
          {folder && <Copyable what="folder" text={folder} />}
        </li>
      </ol>
      <p className="row hint" role="status">
        <Spinner /> Waiting for the extension…
      </p>
    </div>
  );
}

function Copyable({ what, text }: { what: string; text: string }) {
  const copy = () => attempt(navigator.clipboard.writeText(text), "Copied.");
  return (
    <span className="row">
      <code>{text}</code>
      <IconButton icon={Copy} label={`Copy the ${what}`} onClick={copy} />
    </span>
  );
}
