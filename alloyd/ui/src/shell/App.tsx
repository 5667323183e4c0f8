import "./shell.css";
import { Compass } from "lucide-react";
import { StatusContext, useConnection, useQuery } from "../api";
import { Empty, Failure, LinkButton, Page, Toasts, Waiting } from "../kit";
import { Banners } from "./Banners";
import { Boundary } from "./Boundary";
import { Gate, SignedOut, Stopped, Unlock } from "./Gates";
import { Navigation } from "./Navigation";
import { PAGES } from "./pages";
import { href, match, useHash } from "./router";

export function App() {
  const connection = useConnection();
  const { data: status, error, reload } = useQuery("/status", {});
  if (connection === "signed_out") return <SignedOut />;
  if (connection === "stopped") return <Stopped />;
  if (!status) {
    const failed = connection === "open" && error;
    return <Gate>{failed ? <Failure error={error} retry={reload} /> : <Waiting />}</Gate>;
  }
  if (status.state === "locked") return <Unlock />;
  return (
    <StatusContext value={status}>
      <div className="shell">
        <Navigation />
        <main>
          <Banners />
          <Current />
        </main>
      </div>
      <Toasts />
    </StatusContext>
  );
}

function Current() {
  const hash = useHash();
  for (const { path, show } of PAGES) {
    const parts = match(path, hash);
    if (parts) return <Boundary key={hash.split("?")[0]}>{show(parts)}</Boundary>;
  }
  const back = <LinkButton href={href()}>Go to your workflows</LinkButton>;
  return (
    <Page title="Not found">
      <Empty icon={Compass} title="There is no such page" action={back} />
    </Page>
  );
}
