// The root component: the navigation and the current page, or a blocking screen.

import "./shell.css";
import { Compass } from "lucide-react";
import { StatusContext, useConnection, useQuery } from "../api";
import { Empty, Failure, LinkButton, Page, Toasts, Waiting } from "../kit";
import { Banners } from "./Banners";
import { BlockingScreen, SignedOut, Stopped, Unlock } from "./BlockingScreens";
import { ErrorBoundary } from "./ErrorBoundary";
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
    return (
      <BlockingScreen>
        {failed ? <Failure error={error} retry={reload} /> : <Waiting />}
      </BlockingScreen>
    );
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
    if (parts) return <ErrorBoundary key={hash.split("?")[0]}>{show(parts)}</ErrorBoundary>;
  }
  const back = <LinkButton href={href()}>Go to your workflows</LinkButton>;
  return (
    <Page title="Not found">
      <Empty icon={Compass} title="There is no such page" action={back} />
    </Page>
  );
}
