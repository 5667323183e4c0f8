// Everything a page is made of. Icons come from "lucide-react"; colours and sizes from tokens.css.

export { ApprovalDialog } from "./ApprovalDialog";
export { Button, IconButton, IconLink, LinkButton } from "./Button";
export { Dialog, FormDialog } from "./Dialog";
export { Check, NamedOptions, SearchField, Select, Switch, TextArea, TextField } from "./Field";
export { ago, clock, count, day, hostOf, label, moment, saveFile } from "./format";
export { useDebounced, useKey } from "./keys";
export { Menu, type MenuItem } from "./Menu";
export { Page } from "./Page";
export { RemedyButton } from "./RemedyButton";
export { SecretInput, secretIn } from "./SecretInput";
export {
  Badge,
  Empty,
  Failure,
  Loaded,
  Notice,
  Outcome,
  outcomeWords,
  Spinner,
  Waiting,
} from "./States";
export { attempt, Toasts, toast } from "./Toast";
