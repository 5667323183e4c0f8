// Everything a page is made of. Icons come from "lucide-react"; colours and sizes from tokens.css.

export { ApprovalDialog } from "./ApprovalDialog";
export { Button, IconButton, LinkButton } from "./Button";
export { Dialog, FormDialog } from "./Dialog";
export { SearchField, Select, Switch, TextArea, TextField } from "./Field";
export { ago, clock, count, day, hostOf, moment, saveFile } from "./format";
export { useKey } from "./keys";
export { Menu, type MenuItem } from "./Menu";
export { Page } from "./Page";
export { Badge, Empty, Failure, Loaded, Notice, Outcome, Spinner, Waiting } from "./States";
export { attempt, Toasts, toast } from "./Toast";
