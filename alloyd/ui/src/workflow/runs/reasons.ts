import { withoutCommands } from "../Words";

/** A run's reason, less the options of the command. The buttons beside it do their work. */
export const forStudio = (reason: string) =>
  withoutCommands(reason.replace(/;[^;]* --(yes|set|made)\b[^;]*$/, "."));
