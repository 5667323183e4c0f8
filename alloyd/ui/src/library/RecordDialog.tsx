// The dialog that names and starts a recording.

import { post, useStatus } from "../api";
import { FormDialog, Notice, TextField } from "../kit";
import { href, navigate } from "../shell/router";

/** With `practice`, the practice site opens as the recording starts. */
export function RecordDialog({ practice, onClose }: { practice?: boolean; onClose: () => void }) {
  const { extension_connected, practice_url } = useStatus();
  async function start(form: FormData) {
    await post("/recording/start", { name: String(form.get("name")) });
    navigate(href("recording"));
    if (practice) window.open(practice_url, "_blank", "noopener");
  }
  return (
    <FormDialog
      title="Record a task"
      action="Start recording"
      disabled={!extension_connected}
      onSubmit={start}
      onClose={onClose}
    >
      <TextField
        label="What is the task called?"
        name="name"
        placeholder="Send the weekly invoice"
        defaultValue={practice ? "Add a customer" : ""}
        hint={
          practice
            ? "The practice site opens in a new tab. Sign in, add a customer, then come back and choose Finish."
            : "Do the task once, as you always do. Select any text that you want as its result. To collect a whole list, select the text of one cell."
        }
        required
      />
      {!extension_connected && (
        <Notice tone="warning">
          No browser is connected, so nothing would be seen.{" "}
          <a href={href("start")} onClick={onClose}>
            Connect one
          </a>
        </Notice>
      )}
    </FormDialog>
  );
}
