// The dialog that shares the browser's login to a site with runs.

import { useEffect, useState } from "react";
import { post } from "../../api";
import { attempt, Check, FormDialog, toast, Waiting } from "../../kit";

export function ShareLogin({ host, onClose }: { host: string; onClose: () => void }) {
  const [chain, setChain] = useState<string[]>();
  useEffect(() => {
    attempt(post("/logins/chain", { host })).then((found) => setChain(found?.hosts ?? []));
  }, [host]);

  async function submit(form: FormData) {
    await post("/logins/share", { host, chain: form.getAll("chain").map(String) });
    toast(`Runs now use your login to ${host}.`);
  }

  return (
    <FormDialog
      title={`Share your login to ${host}?`}
      action="Share"
      disabled={!chain}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>
        Sign in there in this browser first. Runs then act as you on that site. The login is kept
        encrypted on this computer, and you can take it back in Settings.
      </p>
      {!chain && <Waiting>Looking at how the site signs in…</Waiting>}
      {chain?.map((other) => (
        <Check key={other} name="chain" value={other}>
          Also share {other}, which its sign-in goes through
        </Check>
      ))}
    </FormDialog>
  );
}
