// The screens shown in place of the studio while Alloy is stopped, locked or signed out.

import { KeyRound, Lock, PowerOff } from "lucide-react";
import type { ReactNode } from "react";
import { post, useAction } from "../api";
import { Button, Empty, TextField } from "../kit";

export function BlockingScreen({ children }: { children: ReactNode }) {
  return (
    <main className="gate">
      <h1 className="unseen">Alloy</h1>
      <div>{children}</div>
    </main>
  );
}

export function Stopped() {
  return (
    <BlockingScreen>
      <Empty icon={PowerOff} title="Alloy is not running">
        Your workflows are safe. Start Alloy again, from its tray icon or as you did before.
      </Empty>
    </BlockingScreen>
  );
}

export function SignedOut() {
  return (
    <BlockingScreen>
      <Empty icon={KeyRound} title="Open the studio from Alloy">
        Click Alloy’s button in the browser’s toolbar, or choose “Open the studio” in the tray.
        Either signs you in.
      </Empty>
    </BlockingScreen>
  );
}

export function Unlock() {
  const unlock = useAction((form: FormData) =>
    post("/unlock", { passphrase: String(form.get("passphrase")) || null }),
  );
  return (
    <BlockingScreen>
      <Empty icon={Lock} title="Alloy is locked">
        Everything it keeps is encrypted. Nothing is captured or run until you unlock it.
      </Empty>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          unlock.run(new FormData(event.currentTarget));
        }}
      >
        <TextField
          label="Passphrase or recovery key"
          name="passphrase"
          type="password"
          hint="Leave it empty to try the keychain again."
          error={unlock.error}
          autoFocus
        />
        <Button type="submit" variant="primary" busy={unlock.busy}>
          Unlock
        </Button>
      </form>
    </BlockingScreen>
  );
}
