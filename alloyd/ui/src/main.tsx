// The studio's entry point: signs in, follows changes and renders the app.

import "./kit/tokens.css";
import "./kit/controls.css";
import "./kit/surfaces.css";
import "./kit/layers.css";
import { createRoot } from "react-dom/client";
import { watch } from "./api/changes";
import { signIn } from "./api/session";
import { App } from "./shell/App";

await signIn();
watch();
createRoot(document.getElementById("studio") as HTMLElement).render(<App />);
