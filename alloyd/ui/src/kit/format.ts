// Formats times, counts and names, and saves files. Times are seconds since 1970.

const UNITS = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

/** "3 minutes ago", or for a time to come, "in 2 hours". */
export function ago(time: number) {
  const seconds = time - Date.now() / 1000;
  const unit = UNITS.find(([, size]) => Math.abs(seconds) >= size);
  return unit ? relative.format(Math.trunc(seconds / unit[1]), unit[0]) : "just now";
}

function written(options: Intl.DateTimeFormatOptions) {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (time: number) => format.format(time * 1000);
}

export const clock = written({ timeStyle: "short" });
export const day = written({ dateStyle: "full" });
export const moment = written({ dateStyle: "medium", timeStyle: "short" });

export const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;

export function saveFile(name: string, contents: BlobPart) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** An origin as people say it. */
export const hostOf = (origin: string) => origin.replace(/^\w+:\/\//, "");

/** A name as a label: "due_date" becomes "Due date". */
export function label(name: string) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
