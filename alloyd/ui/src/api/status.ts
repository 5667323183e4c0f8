// The daemon's status, as a React context.

import { createContext, use } from "react";
import type { Status } from "./generated/answers";

export const StatusContext = createContext<Status | null>(null);

/** What the daemon is doing now. Pages are shown only once that is known. */
export const useStatus = () => use(StatusContext) as Status;
